"""Time everything but extraction and long fits, at ADIMA's number of rows and at ten times that.

    python benchmarks/scaling.py

Clips are 70 ms of noise, and features come from a table of 88 random columns.
"""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import COMMAND, measure, run_workflow

from abuse_acoustics.corpus.synthesis import LANGUAGES, write_wav

_ROWS = 11_775
_SETTINGS = (
    *("corpus=m.csv", "classifiers=lr", "feature_sets=table"),
    "feature_settings={table: {table: features.parquet}}",
)


def timings(rows: int, folder: Path) -> dict[str, float]:
    random = np.random.default_rng(0)
    clips = pd.DataFrame({"file": [f"{number}.wav" for number in range(rows)]})
    for file in clips["file"]:
        write_wav(folder / file, random.normal(0, 0.1, 1120))
    features = pd.DataFrame(random.normal(size=(rows, 88)), clips["file"]).add_prefix("x")
    features.to_parquet(folder / "features.parquet")
    clips["language"], clips["label"] = random.choice(LANGUAGES, rows), random.integers(0, 2, rows)
    clips.to_csv(folder / "m.csv", index=False)
    check = measure(COMMAND, "check", "m.csv", "--config", "feature_sets=egemaps", folder=folder)
    first, again = (run_workflow("paper", folder, *_SETTINGS) for _ in range(2))
    return {"check, s": check.wall, "paper, s": first.wall, "nothing to do, s": again.wall} | {
        "paper, peak MB": first.peak_mb
    }


if __name__ == "__main__":
    columns = {}
    for rows in (_ROWS, 10 * _ROWS):
        with tempfile.TemporaryDirectory() as scratch:
            columns[f"{rows:,} rows"] = timings(rows, Path(scratch))
    table = pd.DataFrame(columns)
    print(table.assign(ratio=table.iloc[:, 1] / table.iloc[:, 0]).round(1))
