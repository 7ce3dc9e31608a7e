"""Set results on ADIMA beside those that the paper published."""

from collections import Counter
from functools import cache
from typing import Any

import pandas as pd

from abuse_acoustics.analysis.importance import STATISTICS, describe_features
from abuse_acoustics.bundled import read_yaml
from abuse_acoustics.common.text import number
from abuse_acoustics.corpus.clips import SPLITS, Clip
from abuse_acoustics.features.matrix import LanguageRows
from abuse_acoustics.features.names import readable
from abuse_acoustics.models.titles import PAPER_MODEL, model_title
from abuse_acoustics.report.results import Results, Row, Table, model_of
from abuse_acoustics.splits.conditions import OTHERS, only, without

# Copies of ADIMA lack a few files.
_COUNT_TOLERANCE = 0.02
_BESIDE = ["Here", "Paper", "Difference"]


def is_adima(clips: list[Clip]) -> bool:
    """By its ten languages and their numbers of clips in each split and class."""
    found = Counter((clip.language.casefold(), clip.split, clip.abusive) for clip in clips)
    cells = [(split, abusive) for split in SPLITS for abusive in (True, False)]
    published = {
        (language.casefold(), *cell): count
        for language, counts in _paper()["counts"].items()
        for cell, count in zip(cells, counts, strict=True)
    }
    apart = sum(abs(found[cell] - count) for cell, count in published.items())
    return found.keys() == published.keys() and apart <= _COUNT_TOLERANCE * sum(published.values())


def comparison_tables(results: Results, chosen_rows: list[LanguageRows]) -> list[Table]:
    languages = [language.language for language in chosen_rows]
    tables = [_table_one(results), _ranges(results, languages)]
    if results.chosen[0] == PAPER_MODEL[0]:
        described = describe_features(list(_paper()["table_2"]), chosen_rows, results.tables["mwu"])
        tables += [
            _meaningful(results, languages),
            _important(results),
            _table_two(described, results.class_name),
        ]
    return [table for table in tables if table.rows]


def _table_one(results: Results) -> Table:
    rows = [
        [_title(row), condition, *_beside(row["uar"], uar), *_beside(row["f1"], f1)]
        for *model, condition, uar, f1 in _paper()["table_1"]
        for row in results.rows("summary", (model[0], model[1]), condition=condition)
    ]
    header = ["Model", "Condition", "UAR here", *_BESIDE[1:], "F1 here", *_BESIDE[1:]]
    return Table("Table 1, here and in the paper", header, rows, 2)


def _ranges(results: Results, languages: list[str]) -> Table:
    uars = {
        (row["condition"], row["test"]): row["uar"]
        for row in results.rows("intervals", PAPER_MODEL)
    }
    cells = {
        "multilingual": [
            cell for name in languages for cell in ((without(name), name), (only(name), OTHERS))
        ],
        "cross_lingual": [
            (only(train), test) for train in languages for test in languages if train != test
        ],
    }
    rows = [
        row
        for name, part in cells.items()
        if uars
        for row in _ends(
            name.replace("_", "-").capitalize(), [uars[cell] for cell in part], f"{name}_uar"
        )
    ]
    title = _title(results.rows("summary", PAPER_MODEL)[0]) if uars else ""
    return Table(f"Range of UAR for {title}", ["Setting", *_BESIDE], rows)


def _meaningful(results: Results, languages: list[str]) -> Table:
    counts = [
        len(results.rows("meaningful_features", language=name, direction="higher"))
        for name in languages
    ]
    rows = _ends("Features", counts, "meaningful_per_language", ".0f")
    return Table("Meaningful features per language, here and in the paper", ["", *_BESIDE], rows)


def _important(results: Results) -> Table:
    here, paper = (
        list(results.tables["important_features"]["feature"]),
        _paper()["important_features"],
    )
    rows = [
        [readable(feature), *("yes" if feature in listed else "no" for listed in (here, paper))]
        for feature in dict.fromkeys([*paper, *here])
    ]
    caption = (
        f"Important features: {len(set(here) & set(paper))} of the paper's {len(paper)}, "
        f"and {len(set(here) - set(paper))} more"
    )
    return Table(caption, ["Feature", *_BESIDE[:2]], rows)


def _table_two(described: pd.DataFrame, class_name: str) -> Table:
    columns = [*STATISTICS, "mean_cles"]
    titles = {name: name.replace("_", " ").replace("abusive", class_name) for name in columns}
    rows = [
        [row["name"], titles[column], *_beside(row[column], published)]
        for row in described.to_dict("records")
        for column, published in zip(columns, _paper()["table_2"][row["feature"]], strict=True)
    ]
    return Table("Table 2, here and in the paper", ["Feature", "Statistic", *_BESIDE], rows, 2)


def _title(row: Row) -> str:
    changed = "" if row["origin"] == "paper" else ", with your settings"
    return model_title(*model_of(row)) + changed


def _ends(name: str, values: list[Any], key: str, style: str = ".2f") -> list[list[str]]:
    lowest, highest = _paper()[key]
    return [
        [f"{name}, lowest", *_beside(min(values), lowest, style)],
        [f"{name}, highest", *_beside(max(values), highest, style)],
    ]


def _beside(here: float, paper: float, style: str = ".2f") -> list[str]:
    return [number(here, style), number(paper, style), number(here - paper, f"+{style}")]


@cache
def _paper() -> dict[str, Any]:
    return read_yaml("resources/paper.yaml")
