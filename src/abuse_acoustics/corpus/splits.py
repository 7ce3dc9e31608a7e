"""A fixed train and test split for corpora that come without one."""

import hashlib
from collections import Counter, defaultdict
from itertools import groupby

from abuse_acoustics.corpus.clips import TEST, TRAIN, Clip

TEST_SHARE = 0.3
_CLOSE, _ATTEMPTS = 0.02, 50


def with_fixed_split(clips: list[Clip]) -> list[Clip]:
    """Split each language 70:30 by label, keeping speakers and identical audio on one side."""
    unit_of = _units(clips)
    sides: dict[str, str] = {}
    for _, of_language in groupby(clips, lambda clip: clip.language):
        units: dict[str, Counter[bool]] = defaultdict(Counter)
        for clip in of_language:
            if not clip.audio.fault:
                units[unit_of[clip.file]][clip.abusive] += 1
        _place(units, sides)
    return [clip._replace(split=sides.get(unit_of[clip.file], TRAIN)) for clip in clips]


def _units(clips: list[Clip]) -> dict[str, str]:
    """Name the unit that each file moves with: its speaker, or else its audio's first owner."""
    owners: dict[str, str] = {}
    units = {}
    for clip in sorted(clips, key=lambda clip: not clip.speaker):
        own = clip.speaker or clip.file
        owner = owners.setdefault(clip.audio.digest or clip.file, own)
        units[clip.file] = clip.speaker or owner
    return units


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
