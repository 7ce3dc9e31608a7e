"""What the benchmarks share."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from abuse_acoustics.common.tables import read_csv
from abuse_acoustics.corpus.labels import read_corpus
from abuse_acoustics.runtime.workers import available_cores

CORES = available_cores()
COMMAND = Path(sys.executable).with_name("abuse-acoustics")
_LARGEST_GAP, _MEAN_GAP = 0.02, 0.003


class Usage(NamedTuple):
    wall: float
    cpu: float
    peak_mb: float  # of the largest process


def measure(*command: object, folder: Path | None = None) -> Usage:
    started = time.monotonic()
    process = subprocess.Popen(list(map(str, command)), cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed.")
    peak_mb = usage.ru_maxrss / 2 ** (20 if sys.platform == "darwin" else 10)
    return Usage(time.monotonic() - started, usage.ru_utime + usage.ru_stime, peak_mb)


def run_workflow(target: str, folder: Path, *settings: str) -> Usage:
    options = ["--cores", CORES, "--quiet=all", "--config", "results=results", *settings]
    return measure(COMMAND, "run", target, *options, folder=folder)


def check_agreement(differences: pd.Series) -> None:
    """Stop unless two programs' UARs agree. A missing one counts as wrong."""
    gaps = differences.abs().fillna(1)
    print(f"{len(gaps):,} UARs differ by {gaps.mean():.6f} on average, {gaps.max():.6f} at most.")
    if gaps.max() > _LARGEST_GAP or gaps.mean() > _MEAN_GAP:
        sys.exit("The scores do not agree.")


def usable_clips(corpus: Path, results: Path) -> pd.DataFrame:
    """The clips that a study used, with full paths, for another program to work on."""
    clips = read_csv(results / "tables/clips.csv")
    clips["file"] = f"{read_corpus(corpus).root}/" + clips["file"]
    return clips.loc[clips["status"] != "unusable", ["file", "language", "label", "split"]]
