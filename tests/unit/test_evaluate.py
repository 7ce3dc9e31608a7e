"""A saved model on a labelled corpus."""

import errno
import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedGroupKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from abuse_acoustics import Detector, InputError
from abuse_acoustics.features.extractors import make_extractor
from abuse_acoustics.inference import storage
from abuse_acoustics.runtime.provenance import Provenance

from detectors import EGEMAPS, features_of, labelled_corpus, relabel, train, utterance
from recordings import RATE, write, write_table
from studies import command

FORMAT_1 = Path(__file__).parents[1] / "data/format_1"


class Place:
    """A model, a corpus and a store that the tests share."""

    def __init__(self, folder):
        self.folder, self.corpus, self.store = folder, folder / "corpus", folder / "store"
        self.model, self.rows = train(folder), labelled_corpus(self.corpus)

    def evaluate(self, corpus=None, results=None, model=None, **settings):
        settings = {"feature_store": self.store, "bootstrap_draws": 200} | settings
        detector = Detector.load(model or self.model, cores=1)
        return detector.evaluate(corpus or self.corpus / "manifest.csv", results, **settings)


@pytest.fixture(scope="module")
def place(tmp_path_factory):
    return Place(tmp_path_factory.mktemp("evaluate"))


@pytest.fixture(scope="module")
def found(place):
    return place.evaluate()


def test_each_clip_gets_what_scoring_gives_it(place, found):
    files = [place.corpus / file for file in found.predictions["file"]]
    scored = pd.DataFrame(Detector.load(place.model, cores=1).score_files(files))
    assert list(found.predictions["prediction"]) == list(scored["label"])
    assert list(found.predictions["label"]) == [row[2] for row in place.rows]
    for name in ("score", "probability"):
        assert list(found.predictions[name]) == pytest.approx(list(scored[name]), abs=1e-5)


def test_the_scores_equal_scikit_learns(found):
    assert list(found.scores["language"]) == ["Odia", "Tamil", "all"]
    for row in found.scores.itertuples():
        own = found.predictions
        own = own if row.language == "all" else own[own["language"] == row.language]
        true, called = own["label"] == "Yes", own["prediction"] == "Yes"
        counts = row.true_negatives, row.false_positives, row.false_negatives, row.true_positives
        assert counts == tuple(metrics.confusion_matrix(true, called).ravel())
        assert row.uar == pytest.approx(metrics.balanced_accuracy_score(true, called))
        assert 0.5 < row.uar < 1 and row.uar_low < row.uar < row.uar_high
        assert row.f1 == pytest.approx(metrics.f1_score(true, called))
        assert row.auc == pytest.approx(metrics.roc_auc_score(true, own["score"]))
        assert row.brier == pytest.approx(metrics.brier_score_loss(true, own["probability"]))
        observed, expected = calibration_curve(true, own["probability"], n_bins=10)
        bins = found.calibration.query("language == @row.language")
        assert list(bins["observed"]) == pytest.approx(list(observed))
        assert list(bins["mean_probability"]) == pytest.approx(list(expected))
        gap = np.average(abs(observed - expected), weights=bins["clips"])
        assert row.calibration_error == pytest.approx(gap)


def test_a_baseline_equals_scikit_learns_cross_validation(place, found):
    extractor, table = make_extractor(EGEMAPS, RATE), found.predictions
    column = extractor.names.index("loudness_sma3_amean")
    loudness = [[features_of(extractor, place.corpus / file)[column]] for file in table["file"]]
    model = make_pipeline(StandardScaler(), LogisticRegression(class_weight="balanced"))
    true, speakers = table["label"] == "Yes", pd.factorize(table["speaker"])[0]
    called = cross_val_predict(model, loudness, true, groups=speakers, cv=StratifiedGroupKFold(5))
    rows = found.baselines.query("language == 'all'").set_index("baseline")
    expected = metrics.balanced_accuracy_score(true, called)
    assert rows.loc["loudness", "baseline_uar"] == pytest.approx(expected)
    assert found.scores["baseline_uar"].iloc[-1] == rows["baseline_uar"].max()
    assert list(rows["lead"]) == pytest.approx(list(rows["uar"] - rows["baseline_uar"]))


def test_clips_that_the_model_learnt_from_are_named_and_count_for_nothing(place, found):
    shutil.copy(place.folder / "train/0.wav", place.corpus / "renamed.wav")
    table = relabel(place.corpus, [*place.rows, ["renamed.wav", "Odia", "Yes", "x"]], "more.csv")
    more = place.evaluate(table)
    assert list(more.predictions.query("learnt")["file"]) == ["renamed.wav"]
    assert list(more.scores["learnt"]) == [1, 0, 1] and "renamed.wav" in "".join(more.notes)
    pd.testing.assert_frame_equal(*(one.scores.drop(columns="learnt") for one in (more, found)))


def test_a_corpus_that_was_learnt_whole_has_no_score(place):
    rows = [[f"{number}.wav", "L", "No" if number % 2 else "Yes", "s"] for number in range(4)]
    scores = place.evaluate(relabel(place.folder / "train", rows)).scores
    assert scores["uar"].isna().all() and list(scores["learnt"]) == [4, 4]


@pytest.mark.filterwarnings("ignore:The model was trained with", "ignore:This model gives no")
def test_a_model_of_format_1_says_that_it_cannot_name_them(place):
    assert "cannot be named" in "".join(place.evaluate(model=FORMAT_1 / "lr").notes)
    with pytest.raises(InputError, match="export it again"):
        place.evaluate(model=FORMAT_1 / "wide_svm")


def test_one_class_silence_long_clips_and_segments_get_one_row_each(place, tmp_path):
    write(tmp_path / "long.wav", utterance(True, 0, seconds=3))
    write(tmp_path / "silent.wav", np.zeros(RATE))
    rows = [["long.wav", "Yes", "", ""], ["long.wav", "Yes", 1, 2], ["silent.wav", "Yes", "", ""]]
    found = place.evaluate(write_table(tmp_path / "a.csv", rows, ["file", "label", "start", "end"]))
    assert list(found.predictions["prediction"]) == ["Yes", "Yes", "No"]
    assert list(found.predictions["end"].fillna(0)) == [0, 2, 0]
    row = found.scores.iloc[-1]
    assert (row["recall"], row["no_speech"], row["false_negatives"]) == (2 / 3, 1, 1)
    assert np.isnan(row["uar"]) and "negative class" in row["why"] and found.baselines.empty


def test_adapted_takes_each_language_as_its_own_reference(place, tmp_path):
    model = train(tmp_path, "adapted")
    found, exported = place.evaluate(model=model), storage.load(model)
    for _, own in found.predictions.groupby("language"):
        rows = [features_of(exported.audio.extractor, place.corpus / file) for file in own["file"]]
        inputs = StandardScaler().fit_transform(rows).clip(-3, 3)
        assert list(own["score"]) == pytest.approx(list(exported.model.scores(inputs)), abs=1e-4)
    assert "own clips" in found.scores["reference"][0] and "own clips" in "".join(found.notes)
    assert "adapted:loudness" in set(found.baselines["baseline"])


def test_stored_features_are_used(place, found, tmp_path):
    store = shutil.copytree(place.store, tmp_path / "store")
    for entry in store.glob("v1/*/*/*.npy"):
        np.save(entry, np.ones(88, np.float32))
    assert np.ptp(place.evaluate(feature_store=store).predictions["score"]) < 1e-3
    assert np.ptp(found.predictions["score"]) > 1


@pytest.mark.parametrize("name", ["scores.csv", "evaluation.json"])
def test_only_its_own_unchanged_files_are_replaced(place, tmp_path, name):
    for _ in range(2):
        place.evaluate(results=tmp_path)
    # A study sets aside the files whose key it does not know, and leaves those without one.
    assert [record.key for record in Provenance(tmp_path).records()] == [""] * 5
    (tmp_path / name).write_text("mine")
    before = {path: path.read_bytes() for path in tmp_path.glob("[!.]*")}
    with pytest.raises(InputError, match=name):
        place.evaluate(results=tmp_path, feature_store=tmp_path / "unused")
    assert {path: path.read_bytes() for path in tmp_path.glob("[!.]*")} == before


@pytest.mark.parametrize("results", [".", "out"])
def test_results_inside_the_corpus_do_not_become_its_labels(place, tmp_path, results):
    for file, _, label, _ in place.rows[:4]:
        (tmp_path / label).mkdir(exist_ok=True)
        shutil.copy(place.corpus / file, tmp_path / label)
    place.evaluate(tmp_path, tmp_path / results)
    (tmp_path / "Yes/00.wav").rename(tmp_path / "No/00.wav")
    labels = place.evaluate(tmp_path, tmp_path / results).predictions["label"]
    assert list(labels) == ["No", "No", "No", "Yes"]


def test_a_full_disk_keeps_the_earlier_results(place, tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    place.evaluate(results=tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    monkeypatch.setattr(Path, "write_text", refuse)
    with pytest.raises(InputError, match=f"no room left on the disk for {tmp_path}"):
        place.evaluate(results=tmp_path)
    assert {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == before


def test_wrong_settings_places_and_audio_are_refused(place, tmp_path):
    with pytest.raises(InputError, match="positive_label"):
        place.evaluate(positive_lable="Yes")
    with pytest.raises(InputError, match="is a file"):
        place.evaluate(results=place.model / "model.json")
    (place.corpus / "bad.wav").write_text("not audio")
    table = relabel(place.corpus, [*place.rows[:2], ["bad.wav", "Odia", "No", "x"]], "bad.csv")
    with pytest.raises(InputError, match=r"bad\.wav"):
        place.evaluate(table)
    skipped = place.evaluate(table, skip_unusable=True)
    assert len(skipped.predictions) == 2 and "bad.wav" in "".join(skipped.notes)


def test_the_command_takes_a_studys_settings_and_keeps_text_as_text(place, found, tmp_path):
    names = {"Yes": "anger", "No": "calm"}
    rows = [[*row[:2], names[row[2]], row[3], "=1+1", "7"] for row in place.rows]
    table = relabel(place.corpus, rows, "named.csv", more=["=remark", "score"])
    study = {"corpus": "other", "results": "other", "feature_sets": ["compare"], "folds": 5}
    (tmp_path / "study.yaml").write_text(json.dumps(study | {"feature_store": str(place.store)}))
    options = "--results=out", "--configfile=study.yaml", "--config", "positive_label=anger"
    done = command("evaluate", place.model, table, *options, cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert f"40     {found.scores['uar'].iloc[-1]:.2f} (" in done.stdout
    written = pd.read_csv(tmp_path / "out/predictions.csv")
    assert list(written["score"]) == pytest.approx(list(found.predictions["score"]))
    assert (written["'=remark"][0], written["table_score"][0]) == ("'=1+1", 7)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out", "study.yaml"]
