"""Flip 5% of a corpus's labels, and count how many of them the top of tables/errors.csv finds.

python benchmarks/label_flips.py CORPUS FOLDER [--draws 5] [--config feature_store=DIR folds=5]
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import run_workflow

from abuse_acoustics.common.tables import read_csv
from abuse_acoustics.corpus.clips import LABELS
from abuse_acoustics.corpus.labels import read_corpus

FLIPPED = 0.05


def write_flipped(corpus: Path, draw: int, table: Path) -> set[str]:
    """Train and test labels alike. Returns the files whose labels are now wrong."""
    found = read_corpus(corpus)
    rows = pd.DataFrame(found.clips)[["file", "language", "abusive", "split", "speaker"]]
    rows["file"] = "audio/" + rows["file"]
    is_flipped = np.random.default_rng(draw).permutation(len(rows)) < FLIPPED * len(rows)
    rows["label"] = (rows.pop("abusive") ^ is_flipped).map(LABELS)
    rows.loc[:, (rows != "").any()].to_csv(table, index=False)
    if not (link := table.with_name("audio")).is_symlink():
        link.symlink_to(found.root)
    return set(rows["file"][is_flipped])


def found_in(errors: pd.DataFrame, flipped: set[str]) -> dict[str, tuple[int, int]]:
    """For each way to read the list: the clips to hear, and the flipped ones among them."""
    by_models = errors.sort_values("models_wrong", ascending=False, kind="stable")
    lists = {
        "Surest first, as many as were flipped": errors.head(len(flipped)),
        "Surest first, twice as many": errors.head(2 * len(flipped)),
        "Most models wrong first, as many as were flipped": by_models.head(len(flipped)),
        "Most models wrong first, twice as many": by_models.head(2 * len(flipped)),
        "Wrong in nine tenths of the models": errors.query("models_wrong >= 0.9 * models"),
        "The whole list": errors,
    }
    return {name: (len(one), one["file"].isin(flipped).sum()) for name, one in lists.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--draws", type=int, default=5)
    parser.add_argument("--config", nargs="*", default=[])
    given = parser.parse_args()
    given.folder.mkdir(parents=True, exist_ok=True)
    rows, results = [], given.folder / "results"
    for draw in range(given.draws):
        flipped = write_flipped(given.corpus, draw, given.folder / "flipped.csv")
        settings = ["corpus=flipped.csv", "seeds=0", *given.config]
        run_workflow("results/tables/errors.csv", given.folder, *settings)
        tested = pd.read_parquet(next(results.glob("predictions/*/*")))["file"]
        flipped &= set(tested)
        lists = found_in(read_csv(results / "tables/errors.csv"), flipped)
        lists["Every test clip"] = tested.nunique(), len(flipped)
        rows += [(name, heard, found, len(flipped)) for name, (heard, found) in lists.items()]
    draws = pd.DataFrame(rows, columns=["list", "heard", "found", "flipped"])
    totals = draws.groupby("list", sort=False).sum()
    totals["share of flips"] = totals["found"] / totals["flipped"]
    totals["share of list"] = totals["found"] / totals["heard"]
    print(f"Totals of {given.draws} draws\n{totals.round(2).to_string()}")


if __name__ == "__main__":
    main()
