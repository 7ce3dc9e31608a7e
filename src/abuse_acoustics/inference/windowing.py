"""Cut recordings of any length into windows, in constant memory."""

from collections.abc import Iterable, Iterator
from itertools import count, tee
from typing import NamedTuple

import numpy as np

from abuse_acoustics.audio.samples import resampled
from abuse_acoustics.features.extractors.base import Audio
from abuse_acoustics.inference.audio_settings import AudioSettings


class Window(NamedTuple):
    file: str
    start: float | None = None
    end: float | None = None
    samples: Audio | None = None
    features: np.ndarray | None = None
    has_speech: bool = False
    fault: str = ""


def cut(
    file: str,
    pieces: Iterable[np.ndarray],
    own_rate: int,
    audio: AudioSettings,
    hop: float | None = None,
) -> Iterator[Window]:
    """Resample and cut a recording. The last window reaches back, to be as long as the rest."""
    copies = tee(pieces, len(audio.rates)) if len(audio.rates) > 1 else [pieces]  # tee holds 30 MB.
    tapes = {
        rate: _Tape(resampled(copy, own_rate, rate))
        for rate, copy in zip(audio.rates, copies, strict=True)
    }
    rate = audio.rates[0]
    # Resampling may round a length up.
    size, longest = round(audio.window_seconds * rate), round(audio.longest_seconds * rate) + 1
    if (length := tapes[rate].reach(longest + 1)) <= longest:
        whole = {other: tape.take(0, np.inf) for other, tape in tapes.items()}
        yield Window(file, 0.0, length / rate, whole)
        return

    previous = 0
    for number in count():
        end = tapes[rate].reach(size + round(number * (hop * rate if hop else size)))
        if end == previous:
            return
        start, previous = end - size, end
        samples = {
            other: tape.take(start * other // rate, end * other // rate)
            for other, tape in tapes.items()
        }
        yield Window(file, start / rate, end / rate, samples)


class _Tape:
    """A stream of samples, which forgets those before the last stretch that was taken."""

    def __init__(self, pieces: Iterator[np.ndarray]) -> None:
        self._pieces, self._held = pieces, [np.empty(0, np.int16)]
        self._start = self._end = 0

    def reach(self, end: float) -> int:
        """Read on, and return `end`, or the stream's length if that is less."""
        while self._end < end and (piece := next(self._pieces, None)) is not None:
            self._held.append(piece)
            self._end += len(piece)
        return int(min(end, self._end))

    def take(self, start: int, end: float) -> np.ndarray:
        length = self.reach(end) - start
        held = np.concatenate(self._held) if len(self._held) > 1 else self._held[0]
        self._held, self._start = [held[start - self._start :]], start
        return self._held[0][:length]
