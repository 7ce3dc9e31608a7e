"""The results folder vouches for itself, and no job stores what it did not read."""

import fcntl
import os
import shutil

import pytest

from recordings import adima_rows, write_table
from studies import job_counts, replace_in

LABELS = "annotations/Avrelan_train.csv"
BACKWARDS = """
from sklearn.naive_bayes import GaussianNB
import helper

class Own(GaussianNB):
    def fit(self, rows, labels):
        helper.while_fitting()
        return super().fit(rows, helper.taught(labels))
"""
HELPER = """
from pathlib import Path

def taught(labels):
    return labels

def while_fitting():
    pass
"""


def use_own_estimator(study, helper=HELPER):
    (study.folder / "own.py").write_text(BACKWARDS)
    (study.folder / "helper.py").write_text(helper)
    study.settings |= {"classifiers": ["own"], "seeds": [0], "chosen": "paper"}
    study.settings["classifier_settings"] = {"own": {"estimator": "own.Own"}}


def without_snakemakes_records(study):
    shutil.rmtree(study.folder / ".snakemake")


def without_the_cache(study):
    shutil.rmtree(study.results / ".cache")


def copied(study):
    shutil.copytree(study.results, study.folder / "copy", copy_function=shutil.copy)
    study.settings["results"] = "copy"


def through_a_link(study):
    (study.folder / "link").symlink_to(study.results)
    study.settings["results"] = str(study.folder / "link")


def from_another_folder(study):
    study.settings |= {"corpus": "../corpus", "results": "../results"}
    study.folder /= "inner"
    study.folder.mkdir()


@pytest.fixture(scope="module")
def relabelled(finished, tmp_path_factory):
    study = finished.copy(tmp_path_factory.mktemp("relabelled") / "study")
    shutil.rmtree(study.results)
    replace_in(study.corpus / LABELS, "Abuse_0.wav,Yes", "Abuse_0.wav,No")
    study.run("scores")
    assert not study.table("scores").equals(finished.table("scores"))
    return study


@pytest.mark.parametrize(
    "change",
    [without_snakemakes_records, without_the_cache, copied, through_a_link, from_another_folder],
)
def test_a_changed_label_is_noticed(study, relabelled, change):
    change(study)
    replace_in(study.corpus / LABELS, "Abuse_0.wav,Yes", "Abuse_0.wav,No")
    study.run("scores")
    assert study.table("scores").equals(relabelled.table("scores"))
    assert not (study.results / "model").exists()


def test_a_copy_is_current_whatever_its_dates(study):
    without_snakemakes_records(study)
    for age, path in enumerate(sorted(study.results.rglob("*"), reverse=True)):
        os.utime(path, (1e9 - age, 1e9 - age))
    assert not job_counts(study.run("--dry-run"))


def test_an_edit_to_what_an_own_estimator_imports(study):
    use_own_estimator(study)
    study.run("scores")
    before = study.table("scores")["uar"]
    replace_in(study.folder / "helper.py", "return labels", "return 1 - labels")
    study.run("scores")
    assert list(study.table("scores")["uar"]) == pytest.approx(list(1 - before))
    assert before.mean() != pytest.approx(0.5)


@pytest.mark.parametrize("edited", ["helper.py", "values.csv"])
def test_an_edit_during_a_run_stores_nothing(study, edited):
    rows = [[row[0], index % 5] for index, row in enumerate(adima_rows(study.corpus))]
    write_table(study.folder / "values.csv", rows, ["file", "x"])
    study.settings |= {"feature_sets": ["x"], "feature_settings": {"x": {"table": "values.csv"}}}
    use_own_estimator(study, HELPER.replace("pass", f"print(file=Path({edited!r}).open('a'))"))
    assert f"{edited} changed during this run" in study.run("scores", succeeds=False)
    assert not list(study.results.glob(".cache/fits/x/**/*.npz"))


@pytest.mark.parametrize("option", ["--summary", "--dry-run"])
def test_a_look_with_other_settings_writes_nothing(study, option):
    def state():
        return {path: path.read_bytes() for path in study.results.rglob("*") if path.is_file()}

    before = state()
    study.settings["seeds"] = [5]
    study.run(option)
    assert state() == before


def test_a_file_asked_for_by_its_path_is_the_targets(study):
    study.settings["classifiers"] = ["lr", "rf", "adapted"]
    study.run("results/tables/summary.csv")
    assert "adapted" in set(study.table("summary")["classifier"])
    assert not {"fit", "rank_models"} & job_counts(study.run("paper", "--dry-run")).keys()


def test_a_second_run_on_the_same_results_is_refused(study):
    with (study.results / ".provenance/lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "Another run is writing" in study.run(succeeds=False)
