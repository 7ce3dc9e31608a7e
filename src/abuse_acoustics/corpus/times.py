"""Read a segment's start and end."""

import re
from collections.abc import Iterable

from abuse_acoustics.corpus.clips import WHOLE, Span

_CLOCK = re.compile(r"(?:(\d+):(?=[0-5]?\d:))?(\d+):([0-5]?\d(?:[.,]\d+)?)")
_SECONDS = re.compile(r"((?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d\d?)?) ?(?:s|secs?|seconds)?", re.I)
_GROUPED = re.compile(r"\d{1,3}(?:,\d{3})+\.\d+|\d{1,3}(?:\.\d{3})+,\d+")
_THOUSANDS_OR_DECIMAL = re.compile(r"[1-9]\d{0,2},\d{3}")
FORMS = "Write start and end in seconds, such as 62.5, or as hh:mm:ss.fff"


class BadTime(ValueError):
    """Its arguments are what is wrong, and the cause that rows of its kind share."""


def has_decimal_commas(typed: Iterable[str]) -> bool:
    """Whether some time shows that 1,500 is a second and a half."""
    return any(
        "," in time and _SECONDS.fullmatch(time) and not _THOUSANDS_OR_DECIMAL.fullmatch(time)
        for time in typed
    )


def read_span(start: str, end: str, decimal_commas: bool = False) -> Span:
    """Without either time, the clip is the whole file.

    >>> read_span("1,5", "01:01:02.250"), read_span("", "")
    ((1.5, 3662.25), (None, None))
    """
    if not start and not end:
        return WHOLE
    first, last = _seconds("start", start, decimal_commas), _seconds("end", end, decimal_commas)
    if last <= first:
        how = "before" if last < first else "the same as"
        raise BadTime(f"the end {end} is {how} the start {start}", "the end is not after the start")
    return first, last


def _seconds(role: str, typed: str, decimal_commas: bool) -> float:
    if not typed:
        raise BadTime(f"the {role} is empty", "")
    if _THOUSANDS_OR_DECIMAL.fullmatch(typed) and not decimal_commas:
        what = f"the {role} '{typed}' may be {typed.replace(',', '.')} or {typed.replace(',', '')}"
        raise BadTime(what, "a comma may mark decimals or thousands")
    if _GROUPED.fullmatch(typed):
        typed = typed.replace(re.findall("[.,]", typed)[0], "")
    if clock := _CLOCK.fullmatch(typed):
        hours, minutes, seconds = (float(part.replace(",", ".")) for part in clock.groups("0"))
        return round(3600 * hours + 60 * minutes + seconds, 6)
    if number := _SECONDS.fullmatch(typed):
        return round(float(number[1].replace(",", ".")), 6)
    raise BadTime(f"the {role} '{typed}' is not a time", "not a time")
