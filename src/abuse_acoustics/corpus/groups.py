"""Sort clips into the groups that scores are given for."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from abuse_acoustics.common.text import suggestion
from abuse_acoustics.corpus.clips import Clip, Finding
from abuse_acoustics.corpus.columns import Chosen, plain, role_finder
from abuse_acoustics.corpus.describing import ORIGINAL_CLASS
from abuse_acoustics.corpus.names import fold, usual_spellings

SPEAKER, CLIP_LENGTH = "speaker", "clip_length"
EMPTY = "(empty)"
# The fields of a clip that a column goes into, where it plays one of these roles.
_FIELDS = {"speaker": SPEAKER, "language": "language", "label": ORIGINAL_CLASS}


class Grouping(NamedTuple):
    """The settings of these names."""

    report_by: Sequence[str]
    columns: Chosen


class Groups(NamedTuple):
    cells: list[str]  # a value for each clip
    values: list[str]  # each once, in the order that people expect


def grouping_problems(clips: Sequence[Clip], grouping: Grouping) -> Iterator[Finding]:
    for name in grouping.report_by:
        if clips and not _column(clips, name, grouping.columns):
            fields = [one for one in _FIELDS.values() if any(map(attrgetter(one), clips))]
            hint = suggestion(name, [*_other_columns(clips), *fields])
            what = f"the corpus has no column '{name}' to group clips by"
            yield Finding("Setting 'report_by'", what, f"{hint} Correct the name, or remove it")


def groups_of(clips: Sequence[Clip], grouping: Grouping) -> dict[str, Groups]:
    """By column: those that were asked for, then those that come without being asked."""
    found = {}
    for name in grouping.report_by:
        title, cells = _column(clips, name, grouping.columns) or (name, [""] * len(clips))
        found[title] = _sorted(cells)
    if len({clip.original_class for clip in clips}) > 2:
        found.setdefault(ORIGINAL_CLASS, _sorted([clip.original_class for clip in clips]))
    if len((lengths := _thirds([clip.audio.seconds for clip in clips])).values) > 1:
        found.setdefault(CLIP_LENGTH, lengths)
    if any(clip.speaker for clip in clips):
        found.setdefault(SPEAKER, _sorted([clip.speaker for clip in clips]))
    return found


def _column(clips: Sequence[Clip], name: str, chosen: Chosen) -> tuple[str, list[str]] | None:
    """Its title and cells. Case and punctuation count only where they tell columns apart."""
    others = _other_columns(clips)
    alike = [name] if name in others else [one for one in others if plain(one) == plain(name)]
    if alike:
        return name, [dict(clip.other_columns).get(alike[0], "") for clip in clips]
    field = name if name == ORIGINAL_CLASS else _FIELDS.get(role_finder(chosen)(name) or "")
    cells = [getattr(clip, field) for clip in clips] if field else []
    return (field, cells) if field and any(cells) else None


def _other_columns(clips: Sequence[Clip]) -> list[str]:
    return list(dict.fromkeys(name for clip in clips for name, _ in clip.other_columns))


def _sorted(typed: list[str]) -> Groups:
    """Spellings of one value, such as Female and female, make one group."""
    usual = usual_spellings(typed)
    cells = [usual[cell] or EMPTY for cell in typed]
    return Groups(cells, sorted(set(cells), key=_natural))


def _natural(value: str) -> tuple[bool, int, str]:
    """Age 9 comes before age 10."""
    return value == EMPTY, len(value) if value.isdecimal() else 0, fold(value)


def _thirds(seconds: list[float]) -> Groups:
    """Short, middling and long clips.

    >>> _thirds([1, 1, 2, 2, 3, 3]).values
    ['under 2 s', '2 to 3 s', '3 s or more']
    """
    ordered = sorted(seconds)
    thirds = {round(ordered[len(ordered) * part // 3], 1) for part in (1, 2) if ordered}
    if not (edges := sorted(thirds)):
        return Groups([], [])
    between = (f"{low:g} to {high:g} s" for low, high in pairwise(edges))
    names = [f"under {edges[0]:g} s", *between, f"{edges[-1]:g} s or more"]
    cells = [names[bisect_right(edges, length)] for length in seconds]
    return Groups(cells, [name for name in names if name in cells])
