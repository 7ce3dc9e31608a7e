"""Write users' text and our numbers for people and spreadsheets to read."""

import difflib
import re
from collections.abc import Iterable, Mapping
from typing import Any

_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def inert(text: str) -> str:
    """Put an apostrophe before what a spreadsheet would run as a formula.

    >>> inert("=1+1"), inert("Hindi")
    ("'=1+1", 'Hindi')
    """
    return f"'{text}" if _FORMULA.match(text) else text


def as_typed(cell: str) -> str:
    """The inverse of `inert`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def with_interval(row: Mapping[str, Any], name: str, style: str = ".2f") -> str:
    """A value of a result table with its interval.

    >>> with_interval({"uar": 0.771, "uar_low": 0.75, "uar_high": 0.79}, "uar")
    '0.77 (0.75 to 0.79)'
    """
    if row[name] is None:
        return "undefined"
    value, low, high = (number(row[name + end], style) for end in ("", "_low", "_high"))
    return f"{value} ({low} to {high})"


def number(value: float, style: str = ".2f") -> str:
    return format(value, style).replace("-", "−")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def suggestion(name: str, known: Iterable[str]) -> str:
    names = sorted(known)
    close = difflib.get_close_matches(name, names, n=1)
    return f"Did you mean '{close[0]}'?" if close else f"Known: {', '.join(names)}."
