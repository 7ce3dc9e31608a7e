"""Find the header and the rows in a table as a spreadsheet or a person saved it."""

import csv
import json
import re
import zipfile
from collections.abc import Callable, Collection, Iterator, Sequence
from datetime import timedelta
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.corpus.delimited import Delimited
from abuse_acoustics.corpus.formats import RECORDS, WORKBOOKS, Grid, grids

MOST_ROWS = 1_000_000
MOST_MEGABYTES = 256
_HEADER_SEARCH_ROWS = 50
_UNCOMPUTED = re.compile(rb"</f>(<v ?/>|<v></v>)?</c>")

RoleOf = Callable[[str], str | None]


class _Header(NamedTuple):
    number: int
    cells: list[str]
    roles: set[str | None]

    @property
    def likelihood(self) -> tuple[int, int]:
        return len(self.roles), len(self.cells)


def read_cells(
    path: Path, role_of: RoleOf, required: Collection[str]
) -> tuple[list[str], Iterator[tuple[int, list[str]]]]:
    """A table's header, which is the row that names most roles, and each filled row's number and
    cells. A row is longer than the header only if it has text beyond the last column."""
    suffix = path.suffix.lower()
    if suffix != ".parquet" and path.stat().st_size > MOST_MEGABYTES * 2**20:
        raise InputError(f"{path} is over {MOST_MEGABYTES} MB, the limit for a typed table.")
    searched = 1 if suffix in RECORDS else _HEADER_SEARCH_ROWS
    headers = [(_find_header(grid, role_of, searched), grid) for grid in grids(path)]
    if suffix in WORKBOOKS and sum(header.roles >= set(required) for header, _ in headers) > 1:
        raise InputError(f"{path} has such a table on several sheets. Keep it on one.")
    header, grid = max(headers, key=lambda pair: pair[0].likelihood)
    return header.cells, _body(path, header, grid)


def has_uncomputed_formulas(path: Path) -> bool:
    """A script writes a workbook's formulas without their values, and they read as empty."""
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as book:
        sheets = (name for name in book.namelist() if name.startswith("xl/worksheets/"))
        return any(_UNCOMPUTED.search(book.read(name)) for name in sheets)


def _body(path: Path, header: _Header, grid: Grid) -> Iterator[tuple[int, list[str]]]:
    width, suffix = len(header.cells), path.suffix.lower()
    if isinstance(grid, Delimited):
        grid.settle_quoting(path, width)
    try:
        _refuse_too_many(path, islice(grid, header.number, None))
        first = 1 if suffix in RECORDS else header.number + 1
        for number, row in enumerate(islice(grid, header.number, None), first):
            # In a workbook, a note beside the table cannot have shifted a cell.
            cells = _texts(row[:width] if suffix in WORKBOOKS else row)
            # Tables that were joined end to end repeat their header.
            if cells and cells != header.cells:
                yield number, cells + [""] * (width - len(cells))
    except csv.Error as error:
        raise InputError(f"{path} is not a readable table ({error}).") from None


def _find_header(grid: Grid, role_of: RoleOf, searched: int) -> _Header:
    best = _Header(0, [], set())
    try:
        for number, row in enumerate(islice(grid, searched), 1):
            cells = _texts(row)
            found = _Header(number, cells, set(map(role_of, cells)) - {None})
            is_below_a_title = not best.roles and len(best.cells) < min(2, len(cells))
            if len(found.roles) > len(best.roles) or is_below_a_title:
                best = found
    except csv.Error:
        pass  # A wrong delimiter, most likely; with the right one, reading the rows reports it.
    return best


def _refuse_too_many(path: Path, rows: Grid) -> None:
    filled = (row for row in rows if any(row))
    if next(islice(filled, MOST_ROWS, None), None):
        raise InputError(f"{path} has over {MOST_ROWS:,} rows, the limit. Use a sample of them.")


def _texts(row: Sequence[object]) -> list[str]:
    """A row's cells as text, without trailing empty ones."""
    cells = [(cell if isinstance(cell, str) else _text(cell)).strip() for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _text(cell: object) -> str:
    if isinstance(cell, timedelta):
        cell = cell.total_seconds()
    if cell is None or cell != cell:
        return ""
    if isinstance(cell, list | dict):
        return json.dumps(cell, ensure_ascii=False, default=str)
    # Workbooks hold 7 as 7.0.
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
