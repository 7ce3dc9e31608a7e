"""Calibration, and a model's way to disk and back."""

import json
import os

import numpy as np
import pytest
from abuse_acoustics.inference.trained import Trained
from scipy.special import expit
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.naive_bayes import GaussianNB

from abuse_acoustics import Detector, InputError
from abuse_acoustics.corpus.clips import Audio, Clip
from abuse_acoustics.features.smile.running import feature_names
from abuse_acoustics.features.smile.sets import EGEMAPS
from abuse_acoustics.inference import storage
from abuse_acoustics.inference.calibration import Calibration, calibrate, held_out_scores
from abuse_acoustics.inference.recordings import find_recordings
from abuse_acoustics.inference.windowing import Hearing
from abuse_acoustics.models.classifier import FOREST, Classifier
from abuse_acoustics.models.model import fit_model
from abuse_acoustics.settings.loading import load_settings

from recordings import RATE, voice, write

CLASSIFIERS = {
    name: load_settings({}).classifier(name) for name in load_settings({}).classifiers
} | {
    name: Classifier(f"sklearn.{name}", {})
    for name in (
        "ensemble.ExtraTreesClassifier",
        "ensemble.GradientBoostingClassifier",
        "ensemble.HistGradientBoostingClassifier",
        "naive_bayes.GaussianNB",
        "neighbors.KNeighborsClassifier",
        "neural_network.MLPClassifier",
    )
}


class Homemade(GaussianNB):
    pass


class LikeIntels(ExtraTreesClassifier):
    """Stands in for scikit-learn-intelex, which the tests do not install."""

    __module__ = "sklearnex.ensemble._forest"


def saved(folder, classifier, width=88):
    rows = np.random.default_rng(0).normal(size=(40, width)).astype(np.float32)
    model = fit_model(classifier, 0, {"L": rows}, rows[:, 0] > 0)
    hearing, names = Hearing(EGEMAPS, RATE, 1, 2), feature_names(EGEMAPS)
    trained = Trained(
        model, Calibration(2, -1, 0.4), hearing, names, rows.min(0), rows.max(0), rows[0]
    )
    storage.save(trained, {}, folder)
    return trained, rows


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(("name", "width"), [*((name, 88) for name in CLASSIFIERS), ("svm", 600)])
def test_a_loaded_model_judges_as_the_fitted_one(tmp_path, name, width):
    trained, rows = saved(tmp_path / "model", CLASSIFIERS[name], width)
    loaded = storage.load(tmp_path / "model")
    assert np.array_equal(loaded.judge(rows + 0.5, rows), trained.judge(rows + 0.5, rows))


def test_intels_forest_is_saved_as_a_stock_one(tmp_path):
    trained, rows = saved(tmp_path / "model", Classifier(f"{__name__}.LikeIntels", {}))
    loaded = storage.load(tmp_path / "model")
    assert type(loaded.model.estimator).__module__.startswith("sklearn.")
    assert np.array_equal(loaded.judge(rows + 0.5, rows), trained.judge(rows + 0.5, rows))


def test_a_foreign_class_is_loaded_only_when_trusted(tmp_path):
    name = f"{__name__}.Homemade"
    saved(tmp_path / "model", Classifier(name, {}))
    with pytest.raises(InputError, match=f"--trust {name}"):
        storage.load(tmp_path / "model")
    assert isinstance(storage.load(tmp_path / "model", [name]).model.estimator, Homemade)


def test_a_folder_is_searched_through_links_but_not_in_circles(tmp_path):
    for name in ("given/a.WAV", "given/._a.wav", "given/notes.txt", "elsewhere/b.m4a"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "given/linked").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere/back").symlink_to(tmp_path / "given")
    expected = [f"{tmp_path}/given/{name}" for name in ("a.WAV", "linked/b.m4a")]
    assert find_recordings(tmp_path / "given") == expected


def test_a_locked_subfolder_gets_an_error_and_the_rest_is_scored(tmp_path, monkeypatch):
    saved(tmp_path / "model", CLASSIFIERS["lr"])
    locked = tmp_path / "disk/lost+found"
    locked.mkdir(parents=True)
    write(tmp_path / "disk/z.wav", voice())
    # Root may read anything, so permissions would not do.
    monkeypatch.setattr(os, "access", lambda path, mode: path != locked)
    refused, scored = Detector.load(tmp_path / "model").score_files(tmp_path / "disk")
    assert refused.file == str(locked)
    assert refused.status == "error: is a folder that this user may not read"
    assert scored.probability is not None


def test_a_damaged_or_later_model_says_so(tmp_path):
    saved(tmp_path / "model", CLASSIFIERS["lr"])
    (tmp_path / "model/model.skops").write_bytes(b"")
    with pytest.raises(InputError, match="damaged"):
        storage.load(tmp_path / "model")
    (tmp_path / "model/model.json").write_text(json.dumps({"format_version": 2}))
    with pytest.raises(InputError, match="Upgrade"):
        storage.load(tmp_path / "model")


def test_adapted_standardises_on_the_reference_audio(tmp_path):
    saved(tmp_path / "model", CLASSIFIERS["adapted"])
    with pytest.raises(InputError, match="--reference"):
        Detector.load(tmp_path / "model")
    files = [write(tmp_path / f"audio/{n}.wav", voice(0.3, pitch=100 + 5 * n)) for n in range(20)]
    scores = [
        one.score
        for one in Detector.load(tmp_path / "model", tmp_path / "audio").score_files(files)
    ]
    intercept = storage.load(tmp_path / "model").model.estimator.intercept_[0]
    assert np.mean(scores) == pytest.approx(intercept, abs=0.1 * np.std(scores))


def test_calibration_recovers_true_probabilities_and_meets_a_rate():
    random = np.random.default_rng(0)
    scores = random.normal(size=20_000)
    abusive = random.random(len(scores)) < expit(2 * scores - 1)
    assert calibrate(scores, abusive, None) == pytest.approx((2, -1, abusive.mean()), abs=0.06)
    strict = calibrate(scores, abusive, 0.05)
    assert 0.049 < (strict.probabilities(scores[~abusive]) > strict.threshold).mean() <= 0.05


def test_held_out_scores_do_not_profit_from_knowing_a_speaker():
    random, speaker = np.random.default_rng(0), np.repeat(range(60), 4)
    rows = random.normal(size=(60, 5))[speaker].astype(np.float32)
    clips = [
        Clip("", "L", one % 2 == 0, "train", str(one), Audio(str(n)))
        for n, one in enumerate(speaker)
    ]
    model = fit_model(Classifier(FOREST, {"n_estimators": 20}), 0, {"L": rows}, speaker % 2 == 0)
    assert ((model.scores(rows) > 0.5) == (speaker % 2 == 0)).all()
    assert (
        (held_out_scores(model, 0, {"L": rows}, clips) > 0.5) == (speaker % 2 == 0)
    ).mean() < 0.7
