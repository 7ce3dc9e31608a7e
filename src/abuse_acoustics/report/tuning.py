"""What the report says about parameter searches and few-shot curves."""

from collections.abc import Iterator

from abuse_acoustics.common.text import counted, listed, number, with_interval
from abuse_acoustics.models.titles import model_title
from abuse_acoustics.report.results import Results, Table


def search_tables(results: Results) -> list[Table]:
    if "search" not in results.tables:
        return []
    groups = results.tables["search"].groupby(
        ["feature_set", "classifier", "parameter"], sort=False
    )
    rows = [
        [model_title(*model), name, ", ".join(f"{value} ({fits})" for value, fits in picks.items())]
        for (*model, name), picks in ((key, own["value"].value_counts()) for key, own in groups)
    ]
    caption = "What the searches picked, each within its fit's own training clips"
    return [Table(caption, ["Model", "Parameter", "Values (fits)"], rows, 3)]


def few_shot_sentences(results: Results) -> Iterator[str]:
    """Means over the same languages at every count. Without an interval they claim nothing."""
    if "few_shot" not in results.tables:
        return
    curves = results.tables["few_shot"].dropna(subset=["uar", "within_uar"])
    uars = curves.pivot(index="language", columns="shots", values="uar").dropna(axis="columns")
    if uars.empty:
        return
    counts = list(uars.columns)
    shown = dict.fromkeys([counts[0], counts[len(counts) // 2], counts[-1]])
    means = listed([f"{number(uars[count].mean())} with {count}" for count in shown])
    within = curves.groupby("language")["within_uar"].first().mean()
    yield (
        f"Beside the other languages' clips, {model_title(*results.chosen)} has a UAR of {means} "
        f"labelled clips a class, against {number(within)} from all of a language's own training "
        f"clips alone. These are means over {counted(len(uars), 'language')}: see the curves' "
        "intervals before reading a gain into them."
    )


def few_shot_tables(results: Results) -> list[Table]:
    if "few_shot" not in results.tables:
        return []
    points = results.rows("few_shot")
    rows = [
        [
            row["language"],
            str(row["shots"]),
            *(with_interval(row, n) for n in ("uar", "within_uar")),
        ]
        for row in points
    ]
    notes = [list(one) for one in {(row["language"], row["note"]): 0 for row in points} if one[1]]
    tables = [
        Table("UAR by shots", ["Language", "Shots", "Few-shot", "Within the language"], rows),
        Table("Shots that are left out", ["Language", "Why"], notes, 2),
    ]
    return [table for table in tables if table.rows]
