"""Cut clips out of a recording in one pass, holding no more than where they overlap."""

import sys
from collections import deque
from collections.abc import Iterable, Iterator
from math import inf
from pathlib import Path

import numpy as np

from abuse_acoustics.audio.decoding import Recording, open_recording
from abuse_acoustics.audio.mixing import mixed
from abuse_acoustics.common.errors import UnusableAudio
from abuse_acoustics.corpus.clips import BEYOND_THE_END, WHOLE, Span

# Times are often rounded to a tenth of a second.
_ROUNDING_SECONDS = 0.05


def clip_pieces(
    path: Path, spans: Iterable[Span]
) -> Iterator[tuple[Span, Recording, Iterator[np.ndarray]]]:
    """Each clip of a file with its float32 mono pieces. Read them before taking the next clip."""
    wanted = set(spans)
    if WHOLE in wanted:
        with open_recording(path) as recording:
            # Nothing refers to times in a whole clip, so it is given no made-up silence.
            yield WHOLE, recording, mixed(recording.channels(fill_gaps=False))
    segments = sorted(wanted - {WHOLE}, key=_bounds)
    if not segments:
        return
    with open_recording(path) as recording:
        cutter = _Cutter(recording)
        next_starts = [_bounds(span)[0] for span in segments[1:]] + [inf]
        for span, next_start in zip(segments, next_starts, strict=True):
            yield span, recording, mixed(cutter.cut(*_bounds(span), next_start))


def _bounds(span: Span) -> tuple[float, float]:
    start, end = span
    return start or 0.0, inf if end is None else end


def refuse_beyond(end: float, seconds: float) -> None:
    if end > seconds + _ROUNDING_SECONDS:
        raise UnusableAudio(f"{BEYOND_THE_END}, which lasts {seconds:.3f} s")


class _Cutter:
    def __init__(self, recording: Recording) -> None:
        self._rate, self._source = recording.rate, recording.channels(fill_gaps=True)
        self._held: deque[tuple[int, np.ndarray]] = deque()  # each with its first sample's number
        self._decoded = 0
        self._fault = ""

    def cut(self, start: float, end: float, next_start: float) -> Iterator[np.ndarray]:
        first, last, keep_from = map(self._sample, (start, end, next_start))
        for at, piece in self._pieces(last, keep_from):
            if at < last and at + piece.shape[1] > first:
                yield piece[:, max(first - at, 0) : last - at]
        if self._decoded < last:
            if self._fault:
                raise UnusableAudio(self._fault)
            refuse_beyond(start if end == inf else end, self._decoded / self._rate)

    def _sample(self, seconds: float) -> int:
        return round(min(seconds * self._rate, sys.maxsize))

    def _pieces(self, last: int, keep_from: int) -> Iterator[tuple[int, np.ndarray]]:
        earlier = list(self._held)
        while self._held and self._held[0][0] + self._held[0][1].shape[1] <= keep_from:
            self._held.popleft()
        yield from earlier
        while self._decoded < last and (piece := self._next()) is not None:
            at, self._decoded = self._decoded, self._decoded + piece.shape[1]
            if self._decoded > keep_from:
                self._held.append((at, piece))
            yield at, piece

    def _next(self) -> np.ndarray | None:
        try:
            return next(self._source, None)
        except UnusableAudio as fault:
            self._fault = str(fault)  # It holds for every segment that reaches this far.
            return None
