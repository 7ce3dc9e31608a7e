"""The report's tables."""

from abuse_acoustics.analysis.importance import STATISTICS
from abuse_acoustics.check.overview import overview_rows
from abuse_acoustics.common.text import capitalised, number, with_interval
from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.evaluation.baselines import BASELINE_TITLES
from abuse_acoustics.evaluation.cells import CROSS_LANGUAGE
from abuse_acoustics.evaluation.columns import Pair
from abuse_acoustics.evaluation.leakage import LEFT_OUT_NOTE
from abuse_acoustics.models.titles import model_title
from abuse_acoustics.report.results import Results, Row, Table, model_of
from abuse_acoustics.splits.conditions import ALL

_MOST_FEATURES = 40
_REFITTED = {
    "level_normalised": "Level-normalised",
    "speech_only": "Speech only",
    "pauses_only": "Pauses only",
}
_PERTURBED = {
    "louder": "6 dB louder",
    "quieter": "6 dB quieter",
    "padded": "Padded with silence",
}


def corpus_tables(results: Results, clips: list[Clip]) -> list[Table]:
    overview = overview_rows(clips)
    flagged = [
        [clip["file"], clip["status"], clip["note"]]
        for clip in results.rows("clips")
        if clip["status"] in ("unusable", "silent", "unvoiced") or LEFT_OUT_NOTE in clip["note"]
    ]
    shared = [[finding.where, finding.what] for finding in results.overlaps]
    header = [capitalised(name.replace("abusive", results.class_name)) for name in overview[0]]
    tables = [
        Table("Clips that the study used", header, [list(row.values()) for row in overview], 2),
        Table("Clips that were left out, or have no voice", ["File", "Status", "Note"], flagged, 3),
        Table("Shared audio and speakers", ["Where", "What"], shared, 2),
    ]
    return [table for table in tables if table.rows]


def score_tables(results: Results) -> list[Table]:
    uars = {"uar_unheard": "UAR, unheard speakers"} if results.shares_speakers else {}
    uars |= {"uar": "UAR, all speakers" if uars else "UAR"}
    ranking = [
        [f"{row['rank']}. {_title(results, row)}"]
        + [with_interval(row, name, ".3f") for name in uars]
        + (_behind(row) if row["rank"] > 1 else ["", ""])
        for row in results.rows("ranking")
    ]
    summary = [
        [_title(results, row), row["condition"]]
        + [with_interval(row, name) for name in [*uars, "f1"]]
        for row in results.rows("summary")
    ]
    condition = results.best["condition"]
    measure = {ALL: "UAR", CROSS_LANGUAGE: "the mean of multi-train and multi-test UAR"}
    whose = ", on all speakers" if results.shares_speakers else ""
    return [
        Table(
            f"Ranking by {measure.get(condition, f'{condition} UAR')}{whose}",
            ["Model", *uars.values(), "Behind the first by", "Clearly behind"],
            ranking,
        ),
        Table(
            f"Table 1: mean UAR, and F1 of the {results.class_name} class",
            ["Model", "Condition", *uars.values(), "F1"],
            summary,
            2,
        ),
    ]


def selection_tables(results: Results) -> list[Table]:
    if "selection" not in results.tables:
        return []
    rows = [
        [f"{row['rank']}. {_title(results, row)}", number(row["uar"], ".3f")]
        for row in results.rows("selection")
    ]
    return [Table("Ranking on held-out train clips", ["Model", "UAR"], rows)]


def baseline_tables(results: Results) -> list[Table]:
    uar, difference = results.leading("baseline_uar"), results.leading("lead")
    rows = results.rows("baselines")
    conditions = list(dict.fromkeys(row["condition"] for row in rows))
    baselines = {(row["baseline"], row["condition"]): row for row in rows}
    own = [
        [title, *(with_interval(baselines[name, condition], uar) for condition in conditions)]
        for name, title in BASELINE_TITLES.items()
        if (name, ALL) in baselines
    ]

    def over_the_best(model: Pair, condition: str) -> str:
        rivals = results.rows("baselines", model, condition=condition)
        return with_interval(max(rivals, key=lambda row: row[uar]), difference, "+.2f")

    differences = [
        [_title(results, row), *(over_the_best(model_of(row), name) for name in conditions)]
        for row in results.rows("ranking")
    ]
    header = [condition.capitalize() for condition in conditions]
    whose = ", on unheard speakers" if results.leads_with_unheard else ""
    return [
        Table(f"UAR of the baselines{whose}", ["Baseline", *header], own),
        Table(f"Each model's lead over the best baseline{whose}", ["Model", *header], differences),
    ]


def feature_tables(results: Results) -> list[Table]:
    directions = ("higher", "lower")
    counts = [
        [
            language,
            *(
                str(len(results.rows("meaningful_features", language=language, direction=way)))
                for way in directions
            ),
        ]
        for language in results.tables["mwu"]["language"].unique()
    ]
    return [
        Table(
            "Meaningful features by language",
            ["Language", f"Higher in {results.class_name} clips", "Lower"],
            counts,
        ),
        _described(
            results, "important_features", "Table 2: features that are higher in every language"
        ),
        _described(results, "lower_features", "Features that are lower in every language"),
    ]


def audit_tables(results: Results) -> list[Table]:
    if "audit" not in results.tables:
        return []
    audit = results.tables["audit"]
    refitted = [
        [
            *(_REFITTED[row["variant"]], row["condition"], number(row["original_uar"])),
            *(with_interval(row, "uar"), with_interval(row, "change", "+.2f")),
            row["verdict"],
        ]
        for row in audit.to_dict("records")
        if row["variant"] in _REFITTED
    ]
    flips = [
        [_PERTURBED[row["variant"]], with_interval(row, "flipped", ".0%"), row["verdict"]]
        for row in audit.to_dict("records")
        if row["variant"] in _PERTURBED
    ]
    header = ["Audio", "Condition", "Original UAR", "UAR", "Change", "Verdict"]
    return [
        Table("Trained and tested again on altered audio", header, refitted, 2),
        Table(
            "The same model on altered test clips",
            ["Test clips", "Decisions that flip", "Verdict"],
            flips,
        ),
    ]


def _described(results: Results, table: str, caption: str) -> Table:
    features = results.rows(table)
    strongest = sorted(features, key=lambda row: -abs(row["mean_cles"] - 0.5))[:_MOST_FEATURES]
    if len(strongest) < len(features):
        caption += f" (the strongest {len(strongest)} of {len(features):,})"
    rows = [
        [row["name"], *(number(row[column]) for column in [*STATISTICS, "mean_cles"])]
        for row in strongest
    ]
    header = [
        f"{label} {name}"
        for label in ("Other", capitalised(results.class_name))
        for name in ("mean", "Q1", "median", "Q3")
    ]
    return Table(caption, ["Feature", *header, "Mean CLES"], rows)


def _title(results: Results, row: Row) -> str:
    return model_title(*model_of(row)) + " †" * results.ranked(model_of(row))["adapts"]


def _behind(row: Row) -> list[str]:
    clearly = "cannot say" if row["why"] else "yes" if row["clearly_behind"] else "no"
    return [with_interval(row, "behind", ".3f"), clearly]
