"""A fixed train and test split for corpora that come without one."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby

from abuse_acoustics.corpus.clips import TEST, TRAIN, WHOLE, Clip

TEST_SHARE = 0.3
_CLOSE, _ATTEMPTS = 0.02, 50


def groups_of(clips: Sequence[Clip]) -> list[int]:
    """Number the groups that no split may cut, from 0 in order of appearance.

    Clips are linked by a speaker, a recording or identical audio, also across languages.

    >>> groups_of([Clip(file, "Odia", True, speaker=who) for file, who in ("ax", "by", "bz", "cz")])
    [0, 1, 1, 1]
    """
    parents = list(range(len(clips)))

    def root(index: int) -> int:
        while parents[index] != index:
            parents[index] = parents[parents[index]]
            index = parents[index]
        return index

    first_with: dict[tuple[str, str], int] = {}
    for index, clip in enumerate(clips):
        # Silence is alike everywhere, and would chain all speakers and recordings together.
        is_pause = clip.audio.is_silent and (clip.speaker or clip.span != WHOLE)
        audio = "" if is_pause else clip.audio.digest
        for link in (("speaker", clip.speaker), ("file", clip.file), ("audio", audio)):
            if link[1]:
                parents[root(index)] = root(first_with.setdefault(link, index))
    numbers: dict[int, int] = {}
    return [numbers.setdefault(root(index), len(numbers)) for index in range(len(clips))]


def with_fixed_split(clips: list[Clip]) -> list[Clip]:
    """Split each language 70:30 by label, keeping each of `groups_of` on one side."""
    named = list(zip(clips, _group_names(clips), strict=True))
    sides: dict[str, str] = {}
    for _, of_language in groupby(named, lambda pair: pair[0].language):
        units: dict[str, Counter[bool]] = defaultdict(Counter)
        for clip, name in of_language:
            if not clip.audio.fault:
                units[name][clip.abusive] += 1
        _place(units, sides)
    return [clip._replace(split=sides.get(name, TRAIN)) for clip, name in named]


def _group_names(clips: list[Clip]) -> list[str]:
    """Each clip's group by its first speaker or file, which clips elsewhere do not change."""
    groups = groups_of(clips)
    names: dict[int, str] = {}
    for clip, group in sorted(zip(clips, groups, strict=True), key=lambda p: not p[0].speaker):
        names.setdefault(group, clip.speaker or clip.file)
    return [names[group] for group in groups]


def _place(units: dict[str, Counter[bool]], sides: dict[str, str]) -> None:
    """Go through units in a scrambled order; move to test each that nears the target.

    Large speakers can make that miss, so other orders are tried until one comes close.
    """
    totals = sum(units.values(), Counter[bool]())
    placed = sum((units[name] for name in units if sides.get(name) == TEST), Counter[bool]())
    free = [name for name in units if name not in sides]

    def distance(test: Counter[bool]) -> float:
        return sum((test[label] / total - TEST_SHARE) ** 2 for label, total in totals.items())

    attempts = []
    for attempt in range(_ATTEMPTS):
        in_test, moved = placed, []
        for name in sorted(free, key=lambda name: _scrambled(f"{attempt}{name}")):
            if distance(in_test + units[name]) < distance(in_test):
                in_test = in_test + units[name]
                moved.append(name)
        attempts.append((distance(in_test), moved))
        if distance(in_test) < _CLOSE**2:
            break
    sides |= dict.fromkeys(free, TRAIN) | dict.fromkeys(min(attempts)[1], TEST)


def _scrambled(name: str) -> bytes:
    return hashlib.sha256(name.encode()).digest()
