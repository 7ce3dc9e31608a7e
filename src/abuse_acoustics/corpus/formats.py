"""Open each format of table as grids of cells: one per sheet, or per possible delimiter."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.corpus.delimited import DELIMITERS, Delimited, read_text

WORKBOOKS = {".xlsx", ".xlsm", ".xls", ".ods"}
RECORDS = {".parquet", ".jsonl", ".ndjson", ".json"}  # these name their columns themselves
# In a folder, a .json file is seldom a table.
TABLE_SUFFIXES = {".csv", ".tsv", *WORKBOOKS, *RECORDS} - {".json"}

Grid = Iterable[Sequence[object]]  # can be gone through more than once


def grids(path: Path) -> Sequence[Grid]:
    suffix = path.suffix.lower()
    if suffix in WORKBOOKS:
        return _sheets(path)
    if suffix in RECORDS:
        return [_Parquet(path) if suffix == ".parquet" else _json_lines(path)]
    text = read_text(path)
    return [Delimited(text, delimiter) for delimiter in DELIMITERS]


def _sheets(path: Path) -> list[Grid]:
    has_merges = path.suffix.lower() != ".ods"  # The reader cannot see them there.
    try:
        book = CalamineWorkbook.from_path(path)
        sheets = [book.get_sheet_by_name(n, load_merged_cells=has_merges) for n in book.sheet_names]
        return [_Sheet(sheet, has_merges) if sheet.height else [] for sheet in sheets]
    except CalamineError as error:
        raise InputError(f"{path} is not a readable workbook ({error}). Save it again.") from None


class _Sheet:
    """A sheet as it looks: a cell that is merged down a column stands in each of its rows."""

    def __init__(self, sheet: CalamineSheet, has_merges: bool) -> None:
        self._sheet = sheet
        left = (sheet.start or (0, 0))[1]
        self._merges: dict[int, list[tuple[int, int]]] = {}
        for (top, column), (bottom, _) in sheet.merged_cell_ranges if has_merges else []:
            if 0 <= column - left < sheet.width:
                self._merges.setdefault(top, []).append((column - left, bottom))

    def __iter__(self) -> Iterator[Sequence[object]]:
        held: dict[int, tuple[int, object]] = {}
        rows: Iterator[Sequence[object]] = self._sheet.iter_rows(preserve_errors=True)
        for number, cells in enumerate(rows):
            row: list[object] = list(cells)
            if any(cell != "" for cell in row):
                for column, (bottom, value) in held.items():
                    if number <= bottom:
                        row[column] = value
            held |= {column: (end, row[column]) for column, end in self._merges.get(number, [])}
            yield row


class _Parquet:
    def __init__(self, path: Path) -> None:
        self._path = path

    def __iter__(self) -> Iterator[Sequence[object]]:
        # Imported here because no other format needs them.
        import pyarrow as pa
        import pyarrow.parquet as pq

        try:
            file = pq.ParquetFile(self._path)
            fields = [part for field in file.schema_arrow for part in field.flatten()]
            names = [
                field.name
                for field in fields
                if "binary" not in str(field.type) and not field.name.startswith("__index_level_")
            ]
            yield names
            for batch in file.iter_batches():
                table = pa.Table.from_batches([batch]).flatten().select(names)
                yield from zip(*(column.to_pylist() for column in table.columns), strict=True)
        except (pa.ArrowException, KeyError) as error:
            raise InputError(f"{self._path} is not readable Parquet ({error}).") from None


def _json_lines(path: Path) -> Grid:
    records = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        try:
            record = json.loads(line) if line.strip() else {}
        except ValueError:
            record = None
        if not isinstance(record, dict):
            raise InputError(f"{path} row {number} is not a JSON object. Write one on each line.")
        records.append(record)
    names = list(dict.fromkeys(name for record in records for name in record))
    return [names, *([record.get(name) for name in names] for record in records)]
