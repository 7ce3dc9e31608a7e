"""Find the header and the rows in a table as a spreadsheet or a person saved it."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from bs4 import UnicodeDammit
from python_calamine import CalamineError, CalamineWorkbook

from abuse_acoustics.common.errors import InputError

MOST_ROWS = 1_000_000
MOST_MEGABYTES = 256
_HEADER_SEARCH_ROWS = 50
_WORKBOOKS = {".xlsx", ".xlsm", ".xls", ".ods"}
# Each column's names; where a table has several, the first one wins.
_NAMES = {
    "file": ("file", "filename", "path"),
    "language": ("language", "lang"),
    "label": ("label",),
    "split": ("split",),
    "speaker": ("speaker", "speakerid"),
}

Rows = Callable[[], Iterable[Sequence[object]]]


class Row(NamedTuple):
    where: str
    cells: dict[str, str]
    surplus: bool  # has text beyond the header's last column


class _Header(NamedTuple):
    number: int
    cells: list[str]
    known: int


def read_rows(path: Path, required: Sequence[str]) -> Iterator[Row]:
    """Yield each filled row of a label table, with the known columns that it has."""
    header, rows = read_cells(path, required)
    columns = _locate_columns(path, header, required)
    for number, cells in rows:
        known = {name: cells[index] for name, index in columns.items()}
        yield Row(f"{path.name} row {number}", known, surplus=len(cells) > len(header))


def read_cells(
    path: Path, required: Sequence[str]
) -> tuple[list[str], Iterator[tuple[int, list[str]]]]:
    """A table's header, and each filled row below it with its number."""
    if path.stat().st_size > MOST_MEGABYTES * 2**20:
        raise InputError(f"{path} is over {MOST_MEGABYTES} MB, the limit for a typed table.")
    is_workbook = path.suffix.lower() in _WORKBOOKS
    readings = _sheets(path) if is_workbook else _delimitings(path)
    headers = [(_find_header(rows), rows) for rows in readings]
    if is_workbook and sum(header.known >= len(required) for header, _ in headers) > 1:
        raise InputError(f"{path} has such a table on several sheets. Keep it on one.")
    header, rows = max(headers, key=lambda pair: (pair[0].known, len(pair[0].cells)))
    return header.cells, _body(path, header, rows, is_workbook)


def column_name(header_cell: str) -> str | None:
    """Which of a label table's columns a header stands for, if any."""
    return next((name for name, names in _NAMES.items() if _plain(header_cell) in names), None)


def _body(
    path: Path, header: _Header, rows: Rows, is_workbook: bool
) -> Iterator[tuple[int, list[str]]]:
    width = len(header.cells)
    try:
        _refuse_too_many(path, islice(rows(), header.number, None))
        for number, row in islice(enumerate(rows(), 1), header.number, None):
            # In a workbook, a note beside the table cannot have shifted a cell.
            cells = _texts(row[:width] if is_workbook else row)
            # Tables that were joined end to end repeat their header.
            if cells and cells != header.cells:
                yield number, cells + [""] * (width - len(cells))
    except csv.Error as error:
        raise InputError(f"{path}: a quotation mark is unclosed or stray ({error}).") from None


def _sheets(path: Path) -> list[Rows]:
    try:
        book = CalamineWorkbook.from_path(path)
        sheets = [
            book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names
        ]
        return [sheet.iter_rows if sheet.height else list for sheet in sheets]
    except CalamineError as error:
        raise InputError(f"{path} is not a readable workbook ({error}). Save it again.") from None


def _delimitings(path: Path) -> list[Rows]:
    encodings = ["utf-8", "windows-1252"]
    text = UnicodeDammit(path.read_bytes(), user_encodings=encodings).unicode_markup or ""

    def split_at(delimiter: str) -> Rows:
        return lambda: csv.reader(
            io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True
        )

    return [split_at(delimiter) for delimiter in ",;\t|"]


def _find_header(rows: Rows) -> _Header:
    best = _Header(0, [], 0)
    try:
        for number, row in enumerate(islice(rows(), _HEADER_SEARCH_ROWS), 1):
            cells = _texts(row)
            known = len(set(map(column_name, cells)) - {None})
            if known > best.known or not best.cells:
                best = _Header(number, cells, known)
    except csv.Error:
        pass  # A wrong delimiter, most likely; with the right one, reading the rows reports it.
    return best


def _locate_columns(path: Path, header: list[str], required: Sequence[str]) -> dict[str, int]:
    plain = [_plain(cell) for cell in header]
    columns = {}
    for column, names in _NAMES.items():
        if name := next((name for name in names if name in plain), None):
            if plain.count(name) > 1:
                raise InputError(f"{path} has two columns named '{name}'. Remove or rename one.")
            columns[column] = plain.index(name)
    if missing := [column for column in required if column not in columns]:
        found = ", ".join(repr(cell[:40]) for cell in header[:20]) or "none"
        raise InputError(
            f"{path} lacks the column {' and '.join(map(repr, missing))} (columns found: {found}). "
            f"Give it a header row with {', '.join(required)}."
        )
    return columns


def _refuse_too_many(path: Path, rows: Iterable[Sequence[object]]) -> None:
    filled = (row for row in rows if any(row))
    if next(islice(filled, MOST_ROWS, None), None):
        raise InputError(f"{path} has over {MOST_ROWS:,} rows, the limit. Use a sample of them.")


def _texts(row: Sequence[object]) -> list[str]:
    """A row's cells as text, without trailing empty ones. Workbooks hold 7 as 7.0."""
    cells = [
        str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).strip()
        for cell in row
    ]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _plain(header_cell: str) -> str:
    return "".join(filter(str.isalnum, header_cell.casefold()))
