"""Write and read result tables so that users' text stays text."""

import re
from collections.abc import Callable
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from abuse_acoustics.common.text import escape_formula, unescape_formula

FORMAT_VERSION = 1
_TEXT_COLUMNS = (
    *("file", "language", "speaker", "label", "note", "feature", "name"),
    *("feature_set", "classifier", "other_feature_set", "other_classifier", "condition", "test"),
    *("why", "why_unheard", "verdict", "finding", "column", "value"),
)
_NEGATIVE_NUMBER = re.compile(r"-\d+([.,]\d+)?")
_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}"},
    **{"–": "--", "Δ": r"$\Delta$"},
}


def write_csv(frame: pd.DataFrame, path: Path) -> None:
    """A corpus's other columns are users' text too, and so are their names."""
    frame = _with_text(frame, escape_formula)
    for name in frame.columns.difference(_TEXT_COLUMNS):
        if pd.api.types.infer_dtype(frame[name]) == "string":
            frame[name] = frame[name].map(_escaped_unless_number, na_action="ignore")
    frame.rename(columns=escape_formula).to_csv(path, index=False)


def read_csv(path: Path) -> pd.DataFrame:
    """The inverse of `write_csv`: the language NA stays a name, and speaker 007 keeps its zeros."""
    text = dict.fromkeys(_TEXT_COLUMNS, str)
    frame = pd.read_csv(path, dtype=text, keep_default_na=False, na_values=[""])
    return _with_text(frame, unescape_formula)


def write_parquet(table: pa.Table, path: Path) -> None:
    text = [field.name for field in table.schema if field.name in _TEXT_COLUMNS]
    versioned = table.replace_schema_metadata({"abuse_acoustics_format": str(FORMAT_VERSION)})
    pq.write_table(versioned, path, use_dictionary=text, write_statistics=False)


def latex_text(text: str) -> str:
    return "".join(_LATEX.get(character, character) for character in text)


def write_latex(
    path: Path,
    caption: str,
    groups: list[tuple[str, int]],
    header: list[str],
    rows: list[list[str]],
) -> None:
    """A booktabs table. `groups` are headings that span columns; unnamed ones are over text."""

    def line(cells: list[str]) -> str:
        return " & ".join(map(latex_text, cells)) + r" \\"

    alignment = "".join(("r" if name else "l") * span for name, span in groups)
    spans = (rf"\multicolumn{{{span}}}{{c}}{{{latex_text(name)}}}" for name, span in groups)
    lines = [
        *(r"\begin{table*}", r"\centering", rf"\caption{{{latex_text(caption)}}}"),
        *(rf"\begin{{tabular}}{{{alignment}}}", r"\toprule", " & ".join(spans) + r" \\"),
        *(line(header), r"\midrule", *map(line, rows), r"\bottomrule"),
        *(r"\end{tabular}", r"\end{table*}"),
    ]
    path.write_text("\n".join(lines) + "\n", "utf-8")


def _escaped_unless_number(cell: str) -> str:
    return cell if _NEGATIVE_NUMBER.fullmatch(cell) else escape_formula(cell)


def _with_text(frame: pd.DataFrame, change: Callable[[str], str]) -> pd.DataFrame:
    names = frame.columns.intersection(_TEXT_COLUMNS)
    return frame.assign(**{name: frame[name].fillna("").map(change) for name in names})
