"""Run the workflow as a user does, and see what it did."""

import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pandas as pd
import yaml

from abuse_acoustics.bundled import ROOT

BIN = Path(sys.executable).parent
LANGUAGES = ("Avrelan", "Borrith")
# A study of a few seconds, which still has a seeded and an unseeded classifier.
SMALL = {
    "corpus": "corpus",
    "results": "results",
    "feature_sets": ["egemaps"],
    "classifiers": ["lr", "rf"],
    "classifier_settings": {"rf": {"params": {"n_estimators": 5}}},
    "seeds": [0, 1],
    "chosen": "egemaps/lr",
    "bootstrap_draws": 200,
    "figures": {"dpi": 50, "top_features": 2},
}


def command(*arguments, **options):
    arguments = [BIN / "abuse-acoustics", *map(str, arguments)]
    return subprocess.run(arguments, capture_output=True, text=True, timeout=300, **options)


class Study:
    """A folder with a corpus, its settings and its results."""

    def __init__(self, folder, **settings):
        self.folder, self.settings, self.environment = folder, SMALL | settings, {}
        folder.mkdir(parents=True, exist_ok=True)

    @property
    def results(self):
        return self.folder / self.settings["results"]

    @property
    def corpus(self):
        return self.folder / self.settings["corpus"]

    def copy(self, folder):
        shutil.copytree(self.folder, folder, symlinks=True)
        return Study(folder, **self.settings)

    def start(self, *arguments, **options):
        (self.folder / "study.yaml").write_text(yaml.safe_dump(self.settings))
        # Each further core costs a worker's imports. A later --cores wins.
        return subprocess.Popen(
            [BIN / "abuse-acoustics", "run", "--cores=1", *arguments, "--configfile", "study.yaml"],
            cwd=self.folder,
            env=os.environ | self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            **options,
        )

    def run(self, *arguments, succeeds=True, **options):
        process = self.start(*arguments, **options)
        output, _ = process.communicate(timeout=900)
        assert (process.returncode == 0) == succeeds, output
        return output

    def rerun(self, *arguments):
        """Run, and return the work done, after checking that a dry run foretold it."""
        foretold = job_counts(self.run("--dry-run", "--quiet=rules", *arguments))
        shutil.rmtree(self.results / "logs", ignore_errors=True)
        self.run(*arguments)
        work = Work(self.results / "logs")
        assert work.jobs == foretold
        return work

    def from_nothing(self):
        """The same study, run again with no results and no stored features."""
        clean = Study(self.folder.with_name("clean"), **self.settings)
        shutil.copytree(self.folder / "corpus", clean.folder / "corpus")
        clean.environment = self.environment
        clean.run()
        return clean

    def use_own_checkout(self, folder):
        """Run from a fresh copy of the code, and return its package for a test to edit."""
        for part in ("src", "workflow", "config", "profiles", "resources"):
            shutil.copytree(ROOT / part, folder / part, copy_function=shutil.copy)
        self.environment["PYTHONPATH"] = str(folder / "src")
        return folder / "src/abuse_acoustics"

    def table(self, name):
        text = dict.fromkeys(("file", "language", "speaker", "test"), str)
        path = self.results / f"tables/{name}.csv"
        return pd.read_csv(path, dtype=text, keep_default_na=False, na_values=[""])

    def contents(self, outdated=False):
        """Every result's bytes."""
        hidden = r"^logs/|(^|/)\." + ("" if outdated else "|^outdated/")
        files = {str(path.relative_to(self.results)): path for path in self.results.rglob("*")}
        return {
            name: path.read_bytes()
            for name, path in files.items()
            if path.is_file() and not re.search(hidden, name)
        }

    def differs_from(self, other):
        mine, theirs = self.contents(), other.contents()
        return {name for name in mine | theirs if mine.get(name) != theirs.get(name)}


class Work:
    """What the logs of one run show."""

    def __init__(self, logs):
        files = [path.relative_to(logs) for path in logs.rglob("*.log")]
        self.jobs = Counter(path.parts[0].removesuffix(".log") for path in files)
        self.fits = {
            (*path.parts[2:4], int(path.name.split(".")[0]))
            for path in files
            if path.parts[0] == "fit"
        }  # classifier, condition, seed
        text = "".join((logs / path).read_text() for path in files)
        self.extracted = sorted(re.findall(r"^extracting .*/SC_audio_(.*)$", text, re.MULTILINE))


def job_counts(output):
    counts = {
        rule: int(count) for rule, count in re.findall(r"^(\w+) +(\d+)$", output, re.MULTILINE)
    }
    without_logs = ("all", "paper", "scores", "features", "audit", "few_shot", "total", "clean")
    return {rule: count for rule, count in counts.items() if rule not in without_logs}


def replace_in(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))
