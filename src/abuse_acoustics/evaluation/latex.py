"""Table 1 in LaTeX: as the paper lays it out, and with intervals."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from abuse_acoustics.common.tables import write_latex
from abuse_acoustics.common.text import is_missing, telling_style
from abuse_acoustics.features.names import set_title
from abuse_acoustics.models.recipe import Recipe
from abuse_acoustics.models.titles import OUR_CLASSIFIER, classifier_title

INTERVALS = "with 95% intervals in brackets where they can be estimated"


def altered_note(recipes: Iterable[Recipe]) -> str:
    altered = dict.fromkeys(classifier_title(one.name) for one in recipes if one.is_altered)
    return f"Not the paper's exact estimators: {', '.join(altered)}." if altered else ""


def write_table_one(summary: pd.DataFrame, notice: str, path: Path) -> None:
    """The paper's layout, and so without our own recipe unless that is all there is."""
    if (summary["classifier"] != OUR_CLASSIFIER).any():
        summary = summary[summary["classifier"] != OUR_CLASSIFIER]
    rows = [
        [classifier_title(classifier), condition]
        + [_cell(value) for value in of_row[["uar", "f1"]].to_numpy().ravel()]
        for (classifier, condition), of_row in summary.groupby(
            ["classifier", "condition"], sort=False
        )
    ]
    sets = summary["feature_set"].unique()
    write_latex(
        path,
        f"Mean UAR and F1 by feature set, classifier and condition. {notice}".strip(),
        [("", 2), *((set_title(name), 2) for name in sets)],
        ["Classifier", "Condition", *["UAR", "F1"] * len(sets)],
        rows,
    )


def write_table_with_intervals(summary: pd.DataFrame, notice: str, path: Path) -> None:
    """Every model, in rows: the table is then as wide for any grid."""
    rows = [
        [set_title(feature_set), classifier_title(classifier), title]
        + [interval_cell(row, metric) for row in of_model.to_dict("records")]
        for (feature_set, classifier), of_model in summary.groupby(
            ["feature_set", "classifier"], sort=False
        )
        for metric, title in (("uar", "UAR"), ("f1", "F1"))
    ]
    conditions = list(summary["condition"].unique())
    write_latex(
        path,
        f"Mean UAR and F1, {INTERVALS}. {notice}".strip(),
        [("", 3), ("Condition", len(conditions))],
        ["Features", "Classifier", "Score", *conditions],
        rows,
    )


def interval_cell(row: Mapping[str, Any], name: str) -> str:
    """A score from a row of a result table.

    >>> interval_cell({"uar": 0.771, "uar_low": 0.75, "uar_high": 0.79}, "uar")
    '0.77 [0.75, 0.79]'
    """
    value, low, high = (row[name + end] for end in ("", "_low", "_high"))
    if is_missing(low):
        return _cell(value)
    style = telling_style(low, high, ".2f")
    return f"{value:{style}} [{low:{style}}, {high:{style}}]"


def _cell(value: float) -> str:
    return "–" if is_missing(value) else f"{value:.2f}"
