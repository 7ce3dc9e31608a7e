"""Read the rows of label tables, and say which column became what."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.corpus.clips import Corpus, Finding
from abuse_acoustics.corpus.columns import Chosen, Column, lacking_error, locate, plain, role_finder
from abuse_acoustics.corpus.names import USUAL_SPLITS, fold, listed, setting
from abuse_acoustics.corpus.paths import FileFinder
from abuse_acoustics.corpus.rows import SKIP, Reading, Row
from abuse_acoustics.corpus.sheets import has_uncomputed_formulas, read_cells
from abuse_acoustics.corpus.tree import Tree

_REQUIRED = ("file", "label")


class LabelTable(NamedTuple):
    path: Path
    name: str  # in messages
    folder: str  # where its paths start, from the corpus's root
    given: dict[str, str]  # roles that its name or place stands in for
    is_fixed: bool = False  # whether `folder` and `given` hold whatever the table says


def roles_in(path: Path, chosen: Chosen) -> set[str | None]:
    """The roles that a table has columns for."""
    role_of = role_finder(chosen)
    return set(map(role_of, read_cells(path, role_of, _REQUIRED)[0]))


def read_tables(
    tables: list[LabelTable], tree: Tree, corpus: Corpus, reading: Reading, has_label: bool
) -> list[Row]:
    """With `has_label`, labels come from elsewhere, and the tables need none."""
    rows_of, errors = [], []
    for table in tables:
        try:
            found = _rows_of(table, corpus, reading, ["file"] if has_label else list(_REQUIRED))
        except (InputError, OSError) as error:
            # The other tables are still worth checking.
            errors.append(Finding(table.name, str(error).rstrip("."), "Fix this table"))
            corpus.faulty[table.given.get("language", ""), "", None] += 0  # No one knows how many.
            continue
        rows_of.append((table, found))
    rows = [row for _, found in rows_of for row in found]
    if errors and not rows:
        raise InputError(f"{errors[0].what}.")
    corpus.problems += errors
    languages = {row.cells.get("language", "") for row in rows}
    finder = FileFinder(tree, {table.folder for table in tables}, languages)
    for table, found in rows_of:
        finder.resolve(found, table.folder, may_search=not table.is_fixed)
    if finder.found_in:
        places = (f"{name or '.'}/ ({count:,})" for name, count in finder.found_in.items())
        corpus.understood.append(f"Audio found in: {listed(places)}")
    if finder.respelt:
        how = "fit a file but for their suffix or Unicode form"
        corpus.understood.append(f"Names that {how}: {finder.respelt:,}")
    return rows


def _rows_of(table: LabelTable, corpus: Corpus, reading: Reading, required: list[str]) -> list[Row]:
    header, body = read_cells(table.path, role_finder(reading.columns), required)
    numbered = list(body)
    lines = [cells for _, cells in numbered]
    given = {role: name for role, name in table.given.items() if reading.columns.get(role, True)}
    if "split" in given and reading.side_of(given["split"]) == SKIP:  # It may have no labels.
        corpus.left_out[f"split '{given['split']}' is skipped"] += len(lines)
        return []
    chosen = {**reading.columns, **dict.fromkeys(given if table.is_fixed else ())}
    columns = locate(str(table.path), header, chosen)
    if lacking := [role for role in required if role not in columns]:
        raise lacking_error(str(table.path), header, lines, lacking, reading.columns)
    if "split" in columns and "split" not in chosen and _is_no_split(columns["split"], lines):
        del columns["split"]
    others = _other_columns(header, columns)
    if "speaker" in columns and lines and not any(map(columns["speaker"].read, lines)):
        _report_no_speakers(table, columns.pop("speaker"), corpus, reading)
    _describe(corpus, columns, [name for _, name in others])

    rows = []
    for number, cells in numbered:
        known = given | {role: column.read(cells) for role, column in columns.items()}
        row = Row(f"{table.name} row {number}", known, tuple((n, cells[i]) for i, n in others))
        if len(cells) > len(header):
            remedy = "Put quotes around a cell that holds the delimiter"
            row.problems = (Finding(row.where, "has more cells than the header", remedy),)
        rows.append(row)
    return rows


def _is_no_split(column: Column, lines: list[list[str]]) -> bool:
    """A column called set or subset can mean much else."""
    values = (fold(column.read(cells)) for cells in lines)
    return plain(column.name) != "split" and USUAL_SPLITS.keys().isdisjoint(values)


def _report_no_speakers(
    table: LabelTable, column: Column, corpus: Corpus, reading: Reading
) -> None:
    what = f"the column '{column.name}' is empty, so speakers are unknown"
    remedy = f"Fill it in, or set {setting('columns', {**reading.columns, 'speaker': None})}"
    if has_uncomputed_formulas(table.path):
        remedy += ". If it holds formulas, open the workbook and save it, which computes them"
        corpus.problems.append(Finding(table.name, what, remedy))
    else:
        corpus.understood.append(f"In {table.name}, {what}")


def _other_columns(header: list[str], columns: dict[str, Column]) -> list[tuple[int, str]]:
    used = {column.place for column in columns.values()}
    seen: Counter[str] = Counter()
    others = []
    for index, name in enumerate(header):
        if name and index not in used:
            seen[name] += 1
            others.append((index, name if seen[name] == 1 else f"{name} ({seen[name]})"))
    return others


def _describe(corpus: Corpus, columns: dict[str, Column], others: list[str]) -> None:
    lines = ["Columns: " + ", ".join(f"{role} = {one.name}" for role, one in columns.items())]
    if others:
        lines.append(f"Unused columns, kept in clips.csv: {listed(others, 30)}")
    corpus.understood += [line for line in lines if line not in corpus.understood]
