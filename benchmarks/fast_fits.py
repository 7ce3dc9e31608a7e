"""Time the fits that preset=fast changes, at ADIMA's size, without extracting that much audio.

    python benchmarks/fast_fits.py RESULTS

Each row is the mean of six same-class rows of a study's feature tables, as if their clips were
joined, and a fifth of the labels are wrong. One fit of each size stands for all of that size.
"""

import sys
import time
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from build_corpus import LABEL_NOISE
from joblib import Parallel, delayed
from measuring import CORES

from abuse_acoustics.models.model import fit_model
from abuse_acoustics.settings.loading import load_settings

# Training rows, and how many of the 21 conditions have about as many.
_SIZES = {7_315: 11, 813: 10}
_TEST_ROWS, _JOINED = 1_000, 6


def joined(table: Path, count: int) -> tuple[np.ndarray, np.ndarray]:
    found, random = pd.read_parquet(table), np.random.default_rng(0)
    by_class = [
        found[found["label"] == label].select_dtypes("float32").to_numpy()
        for label in ("No", "Yes")
    ]
    heard = random.integers(2, size=count)
    rows = np.array([random.choice(by_class[one], _JOINED).mean(axis=0) for one in heard])
    return rows, (heard == 1) != (random.random(count) < LABEL_NOISE)


def timed(table: Path, name: str, size: int, preset: str) -> dict[str, object]:
    settings = load_settings({"preset": preset})
    classifier, (rows, abusive) = settings.classifier(name), joined(table, size + _TEST_ROWS)
    fit_model(classifier, 0, {"L": rows[:20, :2]}, abusive[:20])  # Imports its library.
    started = time.process_time()
    model = fit_model(classifier, 0, {"L": rows[:size]}, abusive[:size])
    predicted, truth = model.predict(rows[size:])[1], abusive[size:]
    fits = _SIZES[size] * (1 if classifier.ignores_seed else len(settings.seeds))
    return {"features": table.name, "classifier": name, "preset": preset} | {
        "CPU min": fits * (time.process_time() - started) / 60,
        "UAR": (predicted[truth].mean() + 1 - predicted[~truth].mean()) / 2,
    }


if __name__ == "__main__":
    tables = [Path(sys.argv[1], "features", name) for name in ("compare", "egemaps")]
    calls = product(tables, ("xgboost", "rf"), _SIZES, ("exact", "fast"))
    found = pd.DataFrame(Parallel(CORES)(delayed(timed)(*call) for call in calls))
    how = {"CPU min": "sum", "UAR": "mean"}
    print(found.pivot_table([*how], ["features", "classifier"], "preset", how).round(3))
