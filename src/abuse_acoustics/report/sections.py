"""The report's tables."""

from abuse_acoustics.analysis.importance import STATISTICS
from abuse_acoustics.check.overview import overview_rows
from abuse_acoustics.common.text import number, with_interval
from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.evaluation.baselines import BASELINE_TITLES
from abuse_acoustics.models.conditions import ALL
from abuse_acoustics.models.titles import model_title
from abuse_acoustics.report.results import Results, Row, Table, model_of

_MOST_FEATURES = 40
_VARIANTS = {
    "level_normalised": "Level-normalised",
    "speech_only": "Speech only",
    "pauses_only": "Pauses only",
    "louder": "6 dB louder",
    "quieter": "6 dB quieter",
    "padded": "Padded with silence",
}


def corpus_tables(results: Results, clips: list[Clip]) -> list[Table]:
    overview = overview_rows(clips)
    flagged = [
        [clip["file"], clip["status"], clip["note"]]
        for clip in results.rows("clips")
        if clip["status"] in ("unusable", "silent", "unvoiced")
    ]
    shared = [[finding.where, finding.what] for finding in results.overlaps]
    header = [name.capitalize() for name in overview[0]]
    tables = [
        Table("Clips that the study used", header, [list(row.values()) for row in overview], 2),
        Table("Clips that were left out, or have no voice", ["File", "Status", "Note"], flagged, 3),
        Table("Shared audio and speakers", ["Where", "What"], shared, 2),
    ]
    return [table for table in tables if table.rows]


def score_tables(results: Results) -> list[Table]:
    ranking = [
        [
            f"{row['rank']}. {_title(row)}",
            with_interval(row, "uar", ".3f"),
            *(
                [with_interval(row, "behind", ".3f"), _yes(row["clearly_behind"])]
                if row["rank"] > 1
                else ["", ""]
            ),
        ]
        for row in results.rows("ranking")
    ]
    summary = [
        [_title(row), row["condition"], with_interval(row, "uar"), with_interval(row, "f1")]
        for row in results.rows("summary")
    ]
    measure = (
        "UAR" if results.best["condition"] == ALL else "the mean of multi-train and multi-test UAR"
    )
    return [
        Table(
            f"Ranking by {measure}",
            ["Model", "UAR", "Behind the first by", "Clearly behind"],
            ranking,
        ),
        Table(
            "Table 1: mean UAR, and F1 of the abusive class",
            ["Model", "Condition", "UAR", "F1"],
            summary,
            2,
        ),
    ]


def baseline_tables(results: Results) -> list[Table]:
    conditions = list(dict.fromkeys(row["condition"] for row in results.rows("baselines")))
    own = [
        [title]
        + [
            with_interval(row, "baseline_uar")
            for row in results.rows("baselines", results.chosen, baseline=name)
        ]
        for name, title in BASELINE_TITLES.items()
    ]
    leads = [
        [_title(ranked)]
        + [
            with_interval(row, "lead", "+.2f")
            for row in results.rows("baselines", model_of(ranked), best_baseline=True)
        ]
        for ranked in results.rows("ranking")
    ]
    header = [condition.capitalize() for condition in conditions]
    return [
        Table("UAR of the baselines", ["Baseline", *header], own),
        Table("Each model's lead over the best baseline", ["Model", *header], leads),
    ]


def feature_tables(results: Results) -> list[Table]:
    directions = ("higher", "lower")
    counts = [
        [
            language,
            *(
                str(len(results.rows("meaningful", language=language, direction=way)))
                for way in directions
            ),
        ]
        for language in results.tables["mwu"]["language"].unique()
    ]
    return [
        Table(
            "Meaningful features by language",
            ["Language", "Higher in abusive clips", "Lower"],
            counts,
        ),
        _described(
            "Table 2: features that are higher in every language", results.rows("important")
        ),
        _described("Features that are lower in every language", results.rows("lower")),
    ]


def audit_tables(results: Results) -> list[Table]:
    if "audit" not in results.tables:
        return []
    audit = results.tables["audit"]
    refitted = [
        [
            *(_VARIANTS[row["variant"]], row["condition"], number(row["original_uar"])),
            *(with_interval(row, "uar"), with_interval(row, "change", "+.2f")),
            _yes(row["flagged"]) if row["condition"] == ALL else "",
        ]
        for row in audit.dropna(subset="uar").to_dict("records")
    ]
    flips = [
        [_VARIANTS[row["variant"]], with_interval(row, "flipped", ".0%"), _yes(row["flagged"])]
        for row in audit.dropna(subset="flipped").to_dict("records")
    ]
    header = ["Audio", "Condition", "Original UAR", "UAR", "Change", "Flagged"]
    return [
        Table("Trained and tested again on altered audio", header, refitted, 2),
        Table(
            "The same model on altered test clips",
            ["Test clips", "Decisions that flip", "Flagged"],
            flips,
        ),
    ]


def _described(caption: str, features: list[Row]) -> Table:
    strongest = sorted(features, key=lambda row: -abs(row["mean_cles"] - 0.5))[:_MOST_FEATURES]
    if len(strongest) < len(features):
        caption += f" (the strongest {len(strongest)} of {len(features):,})"
    rows = [
        [row["name"], *(number(row[column]) for column in [*STATISTICS, "mean_cles"])]
        for row in strongest
    ]
    header = [
        f"{label} {name}"
        for label in ("Other", "Abusive")
        for name in ("mean", "Q1", "median", "Q3")
    ]
    return Table(caption, ["Feature", *header, "Mean CLES"], rows)


def _title(row: Row) -> str:
    return model_title(*model_of(row))


def _yes(value: bool) -> str:
    return "yes" if value else "no"
