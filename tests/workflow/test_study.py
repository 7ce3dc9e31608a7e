"""A whole study, held against stock libraries."""

import json
import pickle
import random

import numpy as np
import openpyxl
import opensmile
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from abuse_acoustics.corpus.synthesis import Planted, write_corpus

from recordings import COLUMNS, adima_rows, table_text, voice, write, write_table
from studies import LANGUAGES, Study, job_counts

STOCK = {
    "lr": lambda seed: make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)),
    "rf": lambda seed: RandomForestClassifier(5, random_state=seed),
}
SPY = """
import pickle, uuid
from sklearn.naive_bayes import GaussianNB

class Spy(GaussianNB):
    def fit(self, rows, labels):
        with open(f"{uuid.uuid4()}.seen", "wb") as file:
            pickle.dump(rows, file)
        return super().fit(rows, labels)
"""


def features(study):
    table = pd.read_parquet(study.results / "features/egemaps")
    return table, table.columns.drop(COLUMNS)


@pytest.fixture(scope="module")
def larger(tmp_path_factory):
    study = Study(
        tmp_path_factory.mktemp("larger"), chosen="paper", classifier_settings={}, seeds=[0]
    )
    write_corpus(study.corpus, Planted(gain=3), ("A", "B", "C"), train_clips=24, test_clips=24)
    study.run("paper")
    return study


def test_features_are_stock_and_same_named_files_stay_apart(finished):
    table, names = features(finished)
    smile = opensmile.Smile(opensmile.FeatureSet.eGeMAPSv02)
    namesakes = table[table["file"].str.endswith("/Abuse_9.wav")].set_index("file")[names]
    assert len(namesakes.drop_duplicates()) == 2
    for file, values in namesakes.iterrows():
        assert values.equals(smile.process_file(str(finished.corpus / file)).iloc[0])


def test_scores_equal_a_plain_scripts(finished):
    table, names = features(finished)
    scores = finished.table("scores")
    assert len(scores) == 2 * 2 * (2 * 3 + 2 + 3)
    for row in scores.itertuples():
        kind, _, language = row.condition.partition("-")
        is_named = table["language"] == language
        train = table[(table["split"] == "train") & (is_named if kind == "only" else ~is_named)]
        is_tested = ~is_named if row.test in ("all", "others") else table["language"] == row.test
        test = table[(table["split"] == "test") & is_tested]
        model = STOCK[row.classifier](row.seed).fit(train[names], train["label"] == "Yes")
        truth, predicted = test["label"] == "Yes", model.predict(test[names])
        assert row.n == len(test)
        assert row.uar == pytest.approx(metrics.balanced_accuracy_score(truth, predicted))
        assert row.f1 == pytest.approx(metrics.f1_score(truth, predicted))


def test_table_one_averages_the_scores(finished):
    scores, summary = finished.table("scores"), finished.table("summary")
    cells = {
        "multi-train": scores["condition"].str.startswith("without-"),
        "multi-test": scores["test"] == "others",
        "all": scores["test"] == "all",
    }
    assert len(summary) == 6
    for row in summary.itertuples():
        own = scores[cells[row.condition] & (scores["classifier"] == row.classifier)]
        assert [row.uar, row.f1] == pytest.approx(list(own[["uar", "f1"]].mean()))
        assert row.uar_low <= row.uar <= row.uar_high


def test_the_terminal_shows_progress_and_the_results_say_what_they_are(finished):
    assert "100% |" in finished.output and "Finished jobid" not in finished.output
    assert "Results are in results" in finished.output
    for name in (
        "SYNTHETIC.txt",
        "run.json",
        "report.html",
        "tables/summary.tex",
        "model/MODEL_CARD.md",
    ):
        assert "Synthetic corpus" in (finished.results / name).read_text()
    record = json.loads((finished.results / "run.json").read_text())
    assert record["versions"]["opensmile"] == opensmile.__version__
    assert (record["settings"]["seeds"], record["corpus"]["clips"]) == ([0, 1], 26)


@pytest.mark.parametrize(("share_seeds", "fits"), [(True, 336), (False, 840)])
def test_ten_languages_give_the_papers_grid(tmp_path, share_seeds, fits):
    study = Study(tmp_path)
    study.settings = {"corpus": "corpus", "share_seeds": share_seeds, "batch_size": 1}
    study.settings["classifiers"] = ["lr", "xgboost", "svm", "rf"]
    write_corpus(study.corpus, train_clips=4, test_clips=5)
    jobs = job_counts(study.run("paper", "--dry-run", "--quiet=rules"))
    assert (jobs["fit"], jobs["extract_clips"]) == (fits, 90)


def test_no_test_row_reaches_a_fit_or_a_scaler(study):
    (study.folder / "spy.py").write_text(SPY)
    spy = {"estimator": "spy.Spy", "standardize": "train"}
    study.settings |= {
        "classifiers": ["spy"],
        "classifier_settings": {"spy": spy},
        "chosen": "paper",
    }
    study.run("scores")
    table, names = features(study)
    parts = [[name] for name in LANGUAGES] + [list(LANGUAGES)]
    allowed = [
        StandardScaler().fit_transform(
            table[table["language"].isin(part) & (table["split"] == "train")][names]
        )
        for part in parts
    ]
    seen = [pickle.loads(path.read_bytes()) for path in study.folder.glob("*.seen")]
    assert len(seen) == 5 * 2  # An unknown estimator is fitted for every seed.
    for rows in seen:
        assert any(rows.shape == one.shape and np.allclose(rows, one, atol=1e-4) for one in allowed)


def test_the_planted_features_come_out_of_the_tests_and_of_shap(larger):
    planted = {"loudness_sma3_amean", "equivalentSoundLevel_dBp"}
    important = set(larger.table("important_features")["feature"])
    assert planted <= important and not [name for name in important if name.startswith("F0")]
    top = larger.table("shap_vs_mwu").head(3)
    assert top["important"].all() and (top["shap_direction"] == "higher").all()
    assert larger.table("summary")["uar"].mean() > 0.75
    assert not (larger.results / "report.html").exists()


def test_shuffled_labels_give_chance(larger, tmp_path):
    study, rows = larger.copy(tmp_path / "study"), adima_rows(larger.corpus)
    labels = random.Random(0).sample([row[2] for row in rows], len(rows))
    write_table(
        study.corpus / "m.csv",
        [[*row[:2], label, *row[3:]] for row, label in zip(rows, labels, strict=True)],
    )
    study.settings["corpus"] = "corpus/m.csv"
    study.run("scores")
    assert study.table("summary")["uar"].mean() == pytest.approx(0.5, abs=0.08)


def test_a_shuffled_workbook_and_a_semicolon_table_need_no_new_fit(study):
    rows = adima_rows(study.corpus)
    random.Random(0).shuffle(rows)
    (study.corpus / "m.csv").write_text("Labels\n" + table_text(rows, delimiter=";"))
    book = openpyxl.Workbook()
    for row in [COLUMNS, *rows]:
        book.active.append(row)
    book.save(study.corpus / "m.xlsx")
    for table in ("m.csv", "m.xlsx"):
        study.settings["corpus"] = f"corpus/{table}"
        assert job_counts(study.run("scores", "--dry-run")) == {"record_run": 1}


def test_one_language_without_splits_and_with_bad_clips(study):
    rows = [[*row[:1], "Avrelan", row[2]] for row in adima_rows(study.corpus)]
    write(study.corpus / "silent.wav", 0 * voice())
    (study.corpus / "broken.wav").write_text("not audio")
    rows += [["silent.wav", "Avrelan", "No"], ["broken.wav", "Avrelan", "No"]]
    write_table(study.corpus / "m.csv", rows, COLUMNS[:3])
    study.settings |= {"corpus": "corpus/m.csv", "chosen": "best"}
    assert "broken.wav is not audio" in study.run(succeeds=False)
    study.settings["skip_unusable"] = True
    assert "multi-train and multi-test conditions are left out" in study.run()
    clips = study.table("clips").set_index("file")
    assert list(clips["status"][["silent.wav", "broken.wav"]]) == ["silent", "unusable"]
    assert clips["split"].drop("broken.wav").value_counts().to_dict() == {"train": 19, "test": 8}
    assert "broken.wav" in (study.results / "report.html").read_text().partition("</header>")[0]
    exported = json.loads((study.results / "model/model.json").read_text())["title"]
    assert exported.lower().startswith(study.table("selection")["classifier"][0])


def test_a_table_of_values_and_another_opensmile_set_go_through_the_grid(study):
    rows = adima_rows(study.corpus)
    values = [
        [row[0], (row[2] == "Yes" and 1.0) or 0.0, index % 3] for index, row in enumerate(rows)
    ]
    write_table(study.folder / "embeddings.csv", values[::-1], ["file", "telling[0]", "idle"])
    study.settings |= {
        "feature_sets": ["embeddings", "IS09"],
        "feature_settings": {"embeddings": {"table": "embeddings.csv"}},
        "classifiers": ["svm"],
        "chosen": "paper",
    }
    study.run()
    assert study.table("ranking")[["feature_set", "uar"]].iloc[0].tolist() == ["embeddings", 1.0]
    assert study.table("shap_vs_mwu")["feature"][0] == "telling[0]"
    assert pd.read_parquet(study.results / "features/IS09").shape == (26, 5 + 384)


def test_a_wrong_setting_stops_the_run_without_a_traceback(study):
    output = study.run("--config", "classifier_settings={rf: {params: {trees: 5}}}", succeeds=False)
    assert "classifier_settings.rf.params.trees" in output and "Traceback" not in output


def test_a_name_that_looks_like_a_number_stays_as_typed(study):
    assert "2024_01/run.json" in study.run("--dry-run", "--config", "results=2024_01")
