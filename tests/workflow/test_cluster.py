"""Memory on a workstation, and the cluster profiles."""

import re
import shutil

import pytest

from abuse_acoustics.bundled import read_yaml

from studies import Study

# Holds a file while it fits, and fails if another fit holds it.
ALONE = """
import os, time
from sklearn.naive_bayes import GaussianNB

class Alone(GaussianNB):
    def fit(self, rows, labels):
        os.mkdir("fitting")
        time.sleep(0.3)
        os.rmdir("fitting")
        return super().fit(rows, labels)
"""
# Notes how many threads Snakemake has during each fit.
COUNTING = """
import psutil
from sklearn.naive_bayes import GaussianNB

class Counting(GaussianNB):
    def fit(self, rows, labels):
        with open("threads", "a") as file:
            print(psutil.Process().parent().num_threads(), file=file)
        return super().fit(rows, labels)
"""


def test_the_default_profile_overrides_no_cluster_setting():
    default = read_yaml("profiles/default/profile.yaml")
    assert default.keys() == {
        "force-use-threads",
        "scheduler",
        "rerun-incomplete",
        "rerun-triggers",
    }
    for name in ("slurm", "generic"):
        assert not default.keys() & read_yaml(f"profiles/{name}/profile.yaml").keys()


def test_jobs_together_stay_within_a_small_machines_memory(study, tmp_path):
    memory = study.use_own_checkout(tmp_path / "checkout") / "runtime/resources.py"
    memory.write_text(memory.read_text() + "\ndef machine_mb():\n    return 700\n")
    (study.folder / "alone.py").write_text(ALONE)
    study.settings |= {"classifiers": ["alone"], "seeds": [0], "chosen": "paper"}
    study.settings["classifier_settings"] = {"alone": {"estimator": "alone.Alone"}}
    study.run("scores", "--cores=16", "--jobs=16")
    assert set(study.table("scores")["classifier"]) == {"alone"}


def test_finished_jobs_leave_no_timers_in_the_scheduler(study):
    (study.folder / "counting.py").write_text(COUNTING)
    study.settings |= {"classifiers": ["counting"], "seeds": list(range(12)), "chosen": "paper"}
    study.settings["classifier_settings"] = {"counting": {"estimator": "counting.Counting"}}
    study.run("scores")
    threads = list(map(int, (study.folder / "threads").read_text().split()))
    assert len(threads) >= 60 and max(threads) < 30


@pytest.mark.slurm
@pytest.mark.parametrize(
    ("profile", "arguments"),
    [
        ("slurm", ["--slurm-init-seconds-before-status-checks=2"]),
        (
            "generic",
            [
                "scores",
                "--cluster-generic-submit-cmd",
                "sbatch --parsable -c {threads} --mem {resources.mem_mb} -t {resources.runtime}",
            ],
        ),
    ],
)
def test_a_cluster_gives_the_local_results(finished, tmp_path, profile, arguments):
    study = Study(tmp_path / "study")
    shutil.copytree(finished.corpus, study.corpus)
    study.run(*arguments, "--profile", f"profiles/{profile}", "--seconds-between-status-checks=2")
    assert study.table("scores").equals(finished.table("scores"))
    assert study.contents().items() <= finished.contents().items()
    log = "".join(path.read_text() for path in study.folder.glob(".snakemake/log/*"))
    assert 4 < len(re.findall("SLURM jobid|external jobid", log)) < 25
