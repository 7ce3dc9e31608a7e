"""Time the eGeMAPS and SVM matrix in the workflow and in Nkululeko's multidb, both from nothing.

    python benchmarks/against_nkululeko.py CORPUS PYTHON

PYTHON is that of a separate environment with Nkululeko 1.14.1.
"""

import configparser
import re
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import CORES, check_agreement, measure, run_workflow, usable_clips

from abuse_acoustics.common.tables import read_csv
from abuse_acoustics.corpus.clips import LABELS


def main(corpus: Path, python: Path, folder: Path) -> None:
    settings = [f"corpus={corpus}", "feature_sets=egemaps", "classifiers=svm"]
    ours = run_workflow("scores", folder, *settings).wall
    clips = usable_clips(corpus, folder / "results")
    languages = sorted(set(clips["language"]))
    _write_experiment(clips, languages, folder)
    theirs = measure(python, "-m", "nkululeko.multidb", "--config", "exp.ini", folder=folder).wall
    print(f"Workflow {ours:.1f} s, Nkululeko {theirs:.1f} s: {theirs / ours:.2f} times as fast.")

    scores = read_csv(folder / "results/tables/scores.csv")
    matrix = scores.pivot_table("uar", "condition", "test")
    matrix = matrix.loc[[f"only-{language}" for language in languages], languages].to_numpy()
    check_agreement(pd.Series(matrix.ravel() - _their_matrix(folder)))


def _write_experiment(clips: pd.DataFrame, languages: list[str], folder: Path) -> None:
    """To Nkululeko, each language is a database."""
    names = [f"language{number}" for number in range(len(languages))]
    data = {"target": "label", "labels": sorted(LABELS.values())}
    for name, language in zip(names, languages, strict=True):
        rows = clips.loc[clips["language"] == language, ["file", "label", "split"]]
        rows.to_csv(folder / f"{name}.csv", index=False)
        data |= {
            name: f"{name}.csv",
            f"{name}.type": "csv",
            f"{name}.split_strategy": "column",
            f"{name}.split_column": "split",
            f"{name}.train_vals": ["train"],
            f"{name}.test_vals": ["test"],
        }
    experiment = configparser.ConfigParser()
    experiment["EXP"] = {"root": "./multidb/", "databases": names, "use_splits": True}
    experiment["DATA"] = data
    experiment["FEATS"] = {"type": ["os"], "set": "eGeMAPSv02", "scale": "standard"}
    experiment["MODEL"] = {"type": "svm", "n_jobs": CORES}
    with (folder / "exp.ini").open("w") as file:
        experiment.write(file)


def _their_matrix(folder: Path) -> np.ndarray:
    printed = (folder / "multidb/results.txt").read_text().partition("all results")[2]
    return np.array(re.findall(r"\d\.\d*", printed), dtype=float)


if __name__ == "__main__":
    corpus, python = (Path(argument).absolute() for argument in sys.argv[1:])
    with tempfile.TemporaryDirectory() as folder:
        main(corpus, python, Path(folder))
