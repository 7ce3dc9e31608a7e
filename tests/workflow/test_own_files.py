"""The workflow removes and overwrites only files that it wrote, and that are unchanged since."""

import re
import shutil
import tarfile
from pathlib import Path

import pandas as pd

from studies import Study, Work, job_counts

# The results and the store that release 0.1.0 wrote for the small study, with its audit.
FIRST_RELEASE = Path(__file__).parents[1] / "data/study_0.1.0.tar.xz"
NOTES = ["model/notes.txt", "figures/mine.png", "tables/mine.csv", "outdated/mine.txt"]


def leave_notes(folder):
    for name in NOTES:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name)


def has_notes(folder):
    return all((folder / name).read_text() == name for name in NOTES)


def test_results_among_a_users_files(study, finished):
    study.settings["results"] = "."
    leave_notes(study.folder)
    study.run()
    study.run("clean")
    assert has_notes(study.folder) and (study.corpus / "annotations").is_dir()
    assert study.table("scores").equals(finished.table("scores"))


def test_a_foreign_or_edited_file_at_one_of_our_paths_stops_the_run(study):
    (study.results / "figures/shap.png").write_text("retouched")
    (study.results / "figures/heatmap.egemaps.svm.png").write_text("mine")
    study.settings |= {"classifiers": ["lr", "svm"], "shap_clips": 10}
    before = study.contents()
    output = study.run(succeeds=False)
    assert "figures/shap.png" in output and "heatmap.egemaps.svm.png" in output
    assert "Traceback" not in output and study.contents() == before
    study.run("features")
    assert (study.results / "figures/shap.png").read_text() == "retouched"


def test_what_is_outdated_waits_for_its_successor_or_for_clean(study, finished):
    leave_notes(study.results)
    study.settings["classifier_settings"] = {"lr": {"params": {"C": 0.1}}}
    study.settings["classifiers"] = ["lr"]
    study.run("features")
    for name in ("report.html", "model/weights.npz", "tables/scores.csv"):
        assert not (study.results / name).exists()
        assert study.contents(outdated=True)[f"outdated/{name}"] == finished.contents()[name]
    study.run("scores")
    assert not (study.results / "outdated/tables/scores.csv").exists()
    assert (study.results / "outdated/report.html").exists()

    def size():
        files = (path for path in study.results.rglob("*") if path.is_file())
        return sum(path.stat().st_size for path in files if ".provenance" not in path.parts)

    before = size()
    freed = float(re.search(r"Freed ([\d.]+) MB", study.run("clean"))[1])
    assert freed > 0 and abs(freed - (before - size()) / 1e6) < 0.06
    assert [path.name for path in (study.results / "outdated").rglob("*")] == ["mine.txt"]
    assert len(list(study.results.glob(".cache/fits/**/*.npz"))) == 5
    assert has_notes(study.results) and not job_counts(study.run("scores", "--dry-run"))


def test_the_first_releases_store_is_reused_and_its_results_are_kept(finished, tmp_path):
    study = Study(tmp_path)
    shutil.copytree(finished.corpus, study.corpus)
    with tarfile.open(FIRST_RELEASE) as archive:
        archive.extractall(study.folder, filter="data")
    before, scores = study.contents(), study.table("scores")
    leave_notes(study.results)
    study.run("all", "audit")
    assert Work(study.results / "logs").extracted == [] and has_notes(study.results)
    after = study.contents(outdated=True)
    assert {name: after[f"outdated/0.1.0/{name}"] for name in before} == before
    pd.testing.assert_frame_equal(study.table("scores")[scores.columns], scores)
    assert not job_counts(study.run("--dry-run"))
