"""What the report says about the chosen model's errors, and whom they fall on."""

from collections.abc import Iterator

from abuse_acoustics.common.text import counted, is_missing, listed, with_interval
from abuse_acoustics.corpus.groups import SPEAKER
from abuse_acoustics.evaluation.subgroup_text import (
    METRIC_NAMES,
    by_column,
    column_title,
    group_tables,
)
from abuse_acoustics.evaluation.subgroups import METRICS, TOO_SMALL
from abuse_acoustics.models.titles import model_title
from abuse_acoustics.report.claims import is_chosen_over_chance
from abuse_acoustics.report.results import Results, Row, Table
from abuse_acoustics.splits.conditions import ALL


def error_sentences(results: Results) -> Iterator[str]:
    counts, errors = results.rows("confusion", language=ALL)[0], results.tables["errors"]
    missed, false = counts["false_negatives"], counts["false_positives"]
    if not (tested := missed + false + counts["true_positives"] + counts["true_negatives"]):
        return
    yield (
        f"{model_title(*results.chosen)} gets {missed + false:,} of {counted(tested, 'test clip')} "
        f"wrong: it misses {missed:,}, and raises {counted(false, 'false alarm')}."
    )
    models = len(results.tables["ranking"])
    by_all = int((errors["models_wrong"] == models).sum())
    # Models that guess say nothing about the labels.
    if models > 1 and by_all and is_chosen_over_chance(results):
        yield f"Every model gets {by_all:,} of them wrong, so check those labels first."


def gap_sentences(results: Results) -> Iterator[str]:
    even, unjudged = [], []
    for column, rows in by_column(results.tables["subgroups"]).items():
        if worst := _clearly_worst(rows):
            row, metric = worst
            yield (
                f"By {column_title(column)}, the {METRIC_NAMES[metric]} for “{row['value']}” "
                f"differs from the rest by {with_interval(row, f'{metric}_gap', '+.2f')}."
            )
        elif any(not is_missing(row[f"{one}_gap_low"]) for row in rows for one in METRICS):
            even.append(column_title(column))
        else:
            unjudged.append(column_title(column))
    if even:
        yield f"No group clearly does worse by {listed(even, 'or')}, which does not rule a gap out."
    if not unjudged and results.tables["subgroups"]["why"].str.startswith(TOO_SMALL).any():
        yield f"Some groups are {TOO_SMALL}."
    if unjudged:
        yield f"The groups by {listed(unjudged)} are too small or too few to compare."


def uneven_columns(results: Results) -> list[str]:
    """Among many speakers some always fare worse, which the intervals already allow for."""
    columns = by_column(results.tables["subgroups"])
    columns.pop(SPEAKER, None)
    return [column_title(name) for name, rows in columns.items() if _clearly_worst(rows)]


def confusion_table(results: Results) -> Table:
    rows = [list(map(_count, row.values())) for row in results.rows("confusion")]
    header = ["Language", "Found", "Missed", "False alarms", "Rightly passed"]
    # With one language, the row for all says the same.
    return Table("Confusion counts", header, rows[:1] if len(rows) == 2 else rows)


def subgroup_tables(results: Results) -> list[Table]:
    return [Table(*one) for one in group_tables(results.tables["subgroups"], results.class_name)]


def _clearly_worst(rows: list[Row]) -> tuple[Row, str] | None:
    """The group that most clearly does worse than the rest, by the first metric that shows one."""
    for metric in METRICS:
        sign, end = (1, "low") if metric == "false_positive_rate" else (-1, "high")
        if clear := [row for row in rows if sign * row[f"{metric}_gap_{end}"] > 0]:
            return max(clear, key=lambda row: sign * row[f"{metric}_gap_{end}"]), metric
    return None


def _count(cell: object) -> str:
    return cell if isinstance(cell, str) else f"{cell:,}"
