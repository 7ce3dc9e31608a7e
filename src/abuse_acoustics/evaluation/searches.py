"""The table of what each fit's search picked."""

import json
from pathlib import Path

import pandas as pd

from abuse_acoustics.common.tables import write_csv
from abuse_acoustics.evaluation.columns import named
from abuse_acoustics.models.picks import read_picks

Fit = tuple[str, int | None, int]  # condition, the fold that it leaves out, and seed


def tabulate_picks(picks: list[Path], fits: list[Fit], table: Path) -> None:
    """A row per fit and parameter."""
    rows = [
        named(pick.model)
        | {"condition": condition, "fold": fold, "seed": seed}
        | {"parameter": name, "value": value if isinstance(value, str) else json.dumps(value)}
        | {"inner_uar": pick.uar, "inner_folds": pick.folds, "held_out": pick.folds_of}
        for pick, (condition, fold, seed) in zip(read_picks(picks), fits, strict=True)
        for name, value in pick.values.items()
    ]
    write_csv(pd.DataFrame(rows).astype({"fold": "Int64"}), table)
