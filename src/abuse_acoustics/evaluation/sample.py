"""Test clips as the statistics see them: a class, a language and an independent unit each."""

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from abuse_acoustics.corpus.clips import Clip


class Sample(NamedTuple):
    abusive: np.ndarray
    language: np.ndarray
    unit: np.ndarray  # the speaker, whatever the language; or the audio where that is unknown
    has_speaker: np.ndarray

    def where(self, mask: np.ndarray) -> Sample:
        return Sample(*(column[mask] for column in self))


def sample_of(clips: Sequence[Clip]) -> Sample:
    units = (
        (clip.speaker, "" if clip.speaker else clip.audio.digest or place)
        for place, clip in enumerate(clips)
    )
    return Sample(
        np.array([clip.abusive for clip in clips], bool),
        _numbered(clip.language for clip in clips),
        _numbered(units),
        np.array([bool(clip.speaker) for clip in clips], bool),
    )


def _numbered(keys: Iterable[Hashable]) -> np.ndarray:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int64)
