"""What the report says about the chosen model's errors, and whom they fall on."""

from collections.abc import Iterator

from abuse_acoustics.common.text import capitalised, counted, is_missing, listed, with_interval
from abuse_acoustics.corpus.describing import ORIGINAL_CLASS
from abuse_acoustics.evaluation.groups import CLIP_LENGTH, SPEAKER
from abuse_acoustics.evaluation.subgroups import METRICS, TOO_SMALL
from abuse_acoustics.models.titles import model_title
from abuse_acoustics.report.results import Results, Row, Table
from abuse_acoustics.splits.conditions import ALL

_MOST_GROUPS = 40
_METRIC_NAMES = {"uar": "UAR", "recall": "recall", "false_positive_rate": "false-positive rate"}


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
    if models > 1 and (by_all := int((errors["models_wrong"] == models).sum())):
        yield f"Every model gets {by_all:,} of them wrong, so check those labels first."


def gap_sentences(results: Results) -> Iterator[str]:
    even, unjudged = [], []
    for column, rows in _by_column(results).items():
        if worst := _clearly_worst(rows):
            row, metric = worst
            yield (
                f"By {_title(column)}, the {_METRIC_NAMES[metric]} for “{row['value']}” differs "
                f"from the rest by {with_interval(row, f'{metric}_gap', '+.2f')}."
            )
        elif any(not is_missing(row[f"{one}_gap_low"]) for row in rows for one in METRICS):
            even.append(_title(column))
        else:
            unjudged.append(_title(column))
    if even:
        yield f"No group clearly does worse by {listed(even, 'or')}, which does not rule a gap out."
    if not unjudged and results.tables["subgroups"]["why"].str.startswith(TOO_SMALL).any():
        yield f"Some groups are {TOO_SMALL}."
    if unjudged:
        yield f"The groups by {listed(unjudged)} are too small or too few to compare."


def uneven_columns(results: Results) -> list[str]:
    return [_title(name) for name, rows in _by_column(results).items() if _clearly_worst(rows)]


def confusion_table(results: Results) -> Table:
    rows = [list(map(_count, row.values())) for row in results.rows("confusion")]
    header = ["Language", "Found", "Missed", "False alarms", "Rightly passed"]
    # With one language, the row for all says the same.
    return Table("Confusion counts", header, rows[:1] if len(rows) == 2 else rows)


def subgroup_tables(results: Results) -> Iterator[Table]:
    name = results.class_name
    rates = {
        "uar": "UAR",
        "recall": f"Recall of {name}",
        "negative_recall": "Recall of others",
        "false_positive_rate": "False-positive rate",
    }
    for column, rows in _by_column(results).items():
        caption = f"Scores by {_title(column)}"
        if len(rows) > _MOST_GROUPS:
            caption += f" (the {_MOST_GROUPS} of {len(rows):,} with most errors)"
            rows = sorted(rows, key=lambda row: -row["wrong"])[:_MOST_GROUPS]
        shown = {one: title for one, title in rates.items() if _any_has(rows, one)}
        cells = [
            [row["value"] + _remark(row), f"{row['n']:,}"]
            + [_score(row, rate) for rate in shown]
            + [_gap(row)]
            for row in rows
        ]
        header = [capitalised(_title(column)), "Clips", *shown.values(), "Gap to the rest"]
        yield Table(caption, header, cells)


def _by_column(results: Results) -> dict[str, list[Row]]:
    groups = results.tables["subgroups"].groupby("column", sort=False)
    return {str(column): rows.to_dict("records") for column, rows in groups}


def _clearly_worst(rows: list[Row]) -> tuple[Row, str] | None:
    """The group that most clearly does worse than the rest, by the first metric that shows one."""
    for metric in METRICS:
        sign, end = (1, "low") if metric == "false_positive_rate" else (-1, "high")
        if clear := [row for row in rows if sign * row[f"{metric}_gap_{end}"] > 0]:
            return max(clear, key=lambda row: sign * row[f"{metric}_gap_{end}"]), metric
    return None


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
    name = "" if metric == "uar" else f" in {_METRIC_NAMES[metric]}"
    return with_interval(row, f"{metric}_gap", "+.2f") + name


def _remark(row: Row) -> str:
    if row["why"].startswith(TOO_SMALL):
        return f" ({TOO_SMALL})"
    return " (rough)" if row["too_few"] else ""


def _title(column: str) -> str:
    return column.replace("_", " ") if column in (CLIP_LENGTH, ORIGINAL_CLASS, SPEAKER) else column


def _count(cell: object) -> str:
    return cell if isinstance(cell, str) else f"{cell:,}"
