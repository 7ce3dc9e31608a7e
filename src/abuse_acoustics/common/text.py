"""Write users' text and our numbers for people and spreadsheets to read."""

import difflib
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

NOT_ESTIMABLE = "not estimable"
_MOST_NAMED = 5
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def aligned(lines: Sequence[Sequence[str]]) -> str:
    """A table for the terminal."""
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    padded = (map(str.ljust, line, widths, strict=True) for line in lines)
    return "\n".join("  ".join(cells).rstrip() for cells in padded)


def escape_formula(text: str) -> str:
    """Put an apostrophe before what a spreadsheet would run as a formula.

    >>> escape_formula("=1+1"), escape_formula("Hindi")
    ("'=1+1", 'Hindi')
    """
    return f"'{text}" if _FORMULA.match(text) else text


def unescape_formula(cell: str) -> str:
    """The inverse of `escape_formula`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def with_interval(row: Mapping[str, Any], name: str, style: str = ".2f") -> str:
    """A value of a result table with its interval. A missing number is NaN or None.

    >>> with_interval({"uar": 0.771, "uar_low": 0.75, "uar_high": 0.79}, "uar")
    '0.77 (0.75 to 0.79)'
    >>> with_interval({"uar": 0.771, "uar_low": None, "uar_high": None}, "uar")
    '0.77 (interval not estimable)'
    """
    value, low, high = (row[name + end] for end in ("", "_low", "_high"))
    if is_missing(value):
        return NOT_ESTIMABLE
    if is_missing(low):
        return f"{number(value, style)} (interval {NOT_ESTIMABLE})"
    style = telling_style(low, high, style)
    return f"{number(value, style)} ({number(low, style)} to {number(high, style)})"


def telling_style(low: float, high: float, style: str) -> str:
    """The style with as many more decimals as it takes to tell the bounds apart.

    >>> telling_style(0.997, 1.0, ".2f")
    '.3f'
    """
    sign, decimals = style[:-1].split(".")
    styles = [f"{sign}.{int(decimals) + more}{style[-1]}" for more in range(5)]
    return next((one for one in styles if number(low, one) != number(high, one)), style)


def number(value: float, style: str = ".2f") -> str:
    """What rounds to zero has no sign.

    >>> number(-0.0004, ".3f"), number(-0.0004, "+.3f"), number(-0.25)
    ('0.000', '0.000', '−0.25')
    """
    if is_missing(value):
        return NOT_ESTIMABLE
    text = format(value, style)
    return text.replace("-", "−") if re.search("[1-9]", text) else text.lstrip("+-")


def is_missing(value: float | None) -> bool:
    return value is None or math.isnan(value)


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters alone."""
    return text[:1].upper() + text[1:]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def suggestion(name: str, known: Iterable[str]) -> str:
    names = sorted(known)
    close = difflib.get_close_matches(name, names, n=1)
    return f"Did you mean '{close[0]}'?" if close else f"Known: {', '.join(names)}."


def listed(names: Sequence[str], word: str = "and") -> str:
    """A long list is cut short.

    >>> listed(["a", "b", "c"], "or")
    'a, b or c'
    """
    if len(names) > _MOST_NAMED + 1:
        names = [*names[:_MOST_NAMED], f"{len(names) - _MOST_NAMED:,} more"]
    return f" {word} ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
