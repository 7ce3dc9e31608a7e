"""The lead of `adapted` over the paper's forest when class shares differ as ADIMA's do.

    python benchmarks/uneven_classes.py RESULTS

It thins each language's train rows of a finished study to a share between 30% and 66% abusive,
many times over, and scores on the test rows.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from abuse_acoustics.corpus.clips import TEST, TRAIN
from abuse_acoustics.evaluation.metrics import count
from abuse_acoustics.models.model import fit_model
from abuse_acoustics.settings.loading import load_settings
from abuse_acoustics.splits.conditions import MULTI_TEST, MULTI_TRAIN, conditions, summary_cells

_REPEATS = 10
_DESCRIBING = ["file", "language", "label", "split", "speaker"]
Parts = dict[str, pd.DataFrame]


def main(results: str) -> None:
    table = pd.read_parquet(Path(results, "features/egemaps"))
    train, test = (
        dict(list(table[table["split"] == name].groupby("language"))) for name in (TRAIN, TEST)
    )
    random, rows = np.random.default_rng(0), []
    for seed in range(_REPEATS):
        shares = random.permutation(np.linspace(0.3, 0.66, len(train)))
        thinned = {
            name: _thinned(train[name], share, seed)
            for name, share in zip(train, shares, strict=True)
        }
        rows += [
            {"classifier": name} | _uars(name, seed, thinned, test) for name in ("rf", "adapted")
        ]
    uars = pd.DataFrame(rows).set_index("classifier")
    leads = uars.loc["adapted"].to_numpy() - uars.loc["rf"].to_numpy()
    means = uars.groupby("classifier").mean()
    means.loc["mean lead"], means.loc["lowest lead"] = leads.mean(axis=0), leads.min(axis=0)
    print(means.round(3))


def _thinned(rows: pd.DataFrame, share: float, seed: int) -> pd.DataFrame:
    abusive, other = (rows[rows["label"] == label] for label in ("Yes", "No"))
    size = min(len(abusive) / share, len(other) / (1 - share))
    parts = ((abusive, share), (other, 1 - share))
    return pd.concat(part.sample(int(size * its), random_state=seed) for part, its in parts)


def _uars(classifier: str, seed: int, train: Parts, test: Parts) -> dict[str, float]:
    def values(parts: Parts, languages: tuple[str, ...]) -> dict[str, np.ndarray]:
        return {name: parts[name].drop(columns=_DESCRIBING).to_numpy() for name in languages}

    def labels(parts: Parts, languages: tuple[str, ...]) -> np.ndarray:
        return np.concatenate([parts[name]["label"] == "Yes" for name in languages])

    recipe, grid = (
        load_settings({}).classifier(classifier),
        {one.name: one for one in conditions(list(train))},
    )
    found: dict[str, list[float]] = {MULTI_TRAIN: [], MULTI_TEST: []}
    for row, uars in found.items():
        for condition, tested in summary_cells(list(train))[row]:
            learnt, scored = grid[condition].train, grid[condition].tests[tested]
            model = fit_model(recipe, seed, values(train, learnt), labels(train, learnt))
            inputs = model.stacked_inputs(values(test, scored), values(train, scored))
            uars.append(float(count(labels(test, scored), model.predict(inputs)[1]).uar))
    return {row: float(np.mean(uars)) for row, uars in found.items()}


if __name__ == "__main__":
    main(*sys.argv[1:])
