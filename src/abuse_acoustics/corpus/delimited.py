"""Split text into rows and cells, so that no quotation mark makes a row vanish."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path

from bs4 import UnicodeDammit

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.corpus.suffixes import is_recording

DELIMITERS = ",;\t|"
# With these, tables often have no quoting, and a quotation mark is part of what was said.
_OFTEN_UNQUOTED = "\t|"


def read_text(path: Path) -> str:
    encodings = ["utf-8", "windows-1252"]
    return UnicodeDammit(path.read_bytes(), user_encodings=encodings).unicode_markup or ""


class Delimited:
    """A text's rows at one delimiter."""

    def __init__(self, text: str, delimiter: str) -> None:
        self._text, self._delimiter, self._is_quoted = text, delimiter, True

    def __iter__(self) -> Iterator[list[str]]:
        return csv.reader(
            io.StringIO(self._text, newline=""),
            delimiter=self._delimiter,
            skipinitialspace=True,
            strict=True,
            quoting=csv.QUOTE_MINIMAL if self._is_quoted else csv.QUOTE_NONE,
        )

    def settle_quoting(self, path: Path, width: int) -> None:
        """Take quotation marks as text where they cannot be quoting, or else refuse the table."""
        if '"' not in self._text or not (row := self._first_misquoted(width)):
            return
        if self._delimiter not in _OFTEN_UNQUOTED:
            raise InputError(
                f"{path} row {row}: a quotation mark is unclosed or stray. "
                "Put quotes around its cell, and double the marks inside it."
            )
        self._is_quoted = False

    def _first_misquoted(self, width: int) -> int | None:
        number = 0
        try:
            for number, row in enumerate(self, 1):
                merged = [cell for cell in row if self._delimiter in cell]
                if merged and self._delimiter == "\t" and len(row) < width:
                    return number
                if any(self._holds_a_row(cell, width) for cell in merged):
                    return number
        except csv.Error:
            return number + 1
        return None

    def _holds_a_row(self, cell: str, width: int) -> bool:
        lines = cell.splitlines()
        if len(lines) == 1 or cell.count(self._delimiter) < width - 1:
            return False
        # Prose has commas too, so there it takes a recording's name to show a row.
        parts = (part.strip() for line in lines for part in line.split(self._delimiter))
        return self._delimiter in _OFTEN_UNQUOTED or any(map(is_recording, parts))
