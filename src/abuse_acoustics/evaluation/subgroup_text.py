"""Scores by group as people read them, in the report and on the model card."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from abuse_acoustics.common.text import capitalised, is_missing, with_interval
from abuse_acoustics.corpus.describing import ORIGINAL_CLASS
from abuse_acoustics.corpus.groups import CLIP_LENGTH
from abuse_acoustics.evaluation.subgroups import METRICS, TOO_SMALL

METRIC_NAMES = {"uar": "UAR", "recall": "recall", "false_positive_rate": "false-positive rate"}
_MOST_GROUPS = 40

Row = dict[str, Any]


def group_tables(
    subgroups: pd.DataFrame, class_name: str
) -> Iterator[tuple[str, list[str], list[list[str]]]]:
    """For each column, a caption, a header and rows."""
    rates = {
        "uar": "UAR",
        "recall": f"Recall of {class_name}",
        "negative_recall": "Recall of others",
        "false_positive_rate": "False-positive rate",
    }
    for column, rows in by_column(subgroups).items():
        caption = f"Scores by {column_title(column)}"
        if len(rows) > _MOST_GROUPS:
            caption += f", for those of the {len(rows):,} with most errors"
            rows = sorted(rows, key=lambda row: -row["wrong"])[:_MOST_GROUPS]
        shown = {one: title for one, title in rates.items() if _any_has(rows, one)}
        cells = [
            [row["value"] + _remark(row), f"{row['n']:,}"]
            + [_score(row, rate) for rate in shown]
            + [_gap(row)]
            for row in rows
        ]
        header = [capitalised(column_title(column)), "Clips", *shown.values(), "Gap to the rest"]
        yield caption, header, cells


def by_column(subgroups: pd.DataFrame) -> dict[str, list[Row]]:
    groups = subgroups.groupby("column", sort=False)
    return {str(column): rows.to_dict("records") for column, rows in groups}


def column_title(column: str) -> str:
    return column.replace("_", " ") if column in (CLIP_LENGTH, ORIGINAL_CLASS) else column


def _any_has(rows: list[Row], metric: str) -> bool:
    return any(not is_missing(row[metric]) for row in rows)


def _score(row: Row, metric: str) -> str:
    if is_missing(row[metric]):
        return "–"
    return with_interval(row, metric).partition(" (interval")[0]


def _gap(row: Row) -> str:
    """In UAR or, for a group of one class, in that class's rate."""
    metric = next((one for one in METRICS if not is_missing(row[one])), "uar")
    if is_missing(row[f"{metric}_gap_low"]):
        return "–"
    name = "" if metric == "uar" else f" in {METRIC_NAMES[metric]}"
    return with_interval(row, f"{metric}_gap", "+.2f") + name


def _remark(row: Row) -> str:
    if row["why"].startswith(TOO_SMALL):
        return f" ({TOO_SMALL})"
    return " (rough)" if row["too_few"] else ""
