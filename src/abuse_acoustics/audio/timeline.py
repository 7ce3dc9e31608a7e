"""Lay decoded frames end to end at one sample rate, and keep track of the time."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import chain, groupby, islice

import av
import numpy as np
import soxr

from abuse_acoustics.audio.frames import Frame
from abuse_acoustics.audio.mixing import PIECE_SAMPLES, as_floats

# Less is jitter in the timestamps; more is a clock that was set anew.
_SHORTEST_GAP, _LONGEST_GAP = 0.1, 12 * 3600
# Sound that starts this little after its picture was only delayed by its encoder.
_LONGEST_DELAY = 0.25
# Junk can pass for a frame or two, nearly always of another format.
_FEWEST_FRAMES = 4


class Timeline:
    """One pass over a stream. `tick` is the timestamps' unit, or None where they are made up."""

    def __init__(self, rate: int, tick: Fraction | None, origin: float, fill_gaps: bool) -> None:
        self._rate, self._tick, self._origin, self._fill_gaps = rate, tick, origin, fill_gaps
        self.seconds = 0.0  # so far, with gaps
        self.last_stamp = 0.0  # where the container says that the latest frame ends
        self.losses: list[tuple[float, float]] = []  # when, and for how many seconds

    def pieces(self, frames: Iterable[Frame]) -> Iterator[np.ndarray]:
        """Float32 pieces of shape (channels, samples)."""
        for (rate, channels, _), run in groupby(frames, _format):
            opening = list(islice(run, _FEWEST_FRAMES))  # noqa: B031
            if len(opening) < _FEWEST_FRAMES and (self.seconds or rate != self._rate):
                continue
            pieces = self._joined(chain(opening, run), rate, channels)  # noqa: B031
            yield from pieces if rate == self._rate else self._resampled(pieces, rate, channels)

    def _joined(self, frames: Iterable[Frame], rate: int, channels: int) -> Iterator[np.ndarray]:
        # Joining frames in FFmpeg spares a NumPy call for each of them.
        joined = av.AudioFifo()
        for frame in frames:
            gap = round(self._advance(frame, rate) * rate) if frame.audio.samples else 0
            if gap and self._fill_gaps:
                yield from _emptied(joined)
                for start in range(0, gap, PIECE_SAMPLES):
                    yield np.zeros((channels, min(gap - start, PIECE_SAMPLES)), np.float32)
            frame.audio.pts = None
            joined.write(frame.audio)
            if joined.samples >= PIECE_SAMPLES:
                yield from _emptied(joined)
        yield from _emptied(joined)

    def _advance(self, frame: Frame, rate: int) -> float:
        """Move past a frame, and return the seconds without audio that came before it."""
        gap, length = frame.lost_before, frame.audio.samples / rate
        if gap:
            self.losses.append((self.seconds, gap))
        if self._tick and frame.audio.pts is not None:
            stamp = frame.audio.pts * self._tick.numerator / self._tick.denominator
            self.last_stamp = stamp + length
            late = stamp - self._origin - self.seconds - gap
            if not -1 < late < _LONGEST_GAP or (not self.seconds and late < _LONGEST_DELAY):
                self._origin += late
            elif late > _SHORTEST_GAP:
                gap += late
        self.seconds += gap + length
        return gap

    def _resampled(
        self, pieces: Iterable[np.ndarray], rate: int, channels: int
    ) -> Iterator[np.ndarray]:
        resampler = soxr.ResampleStream(rate, self._rate, channels, dtype="float32")
        for piece in pieces:
            yield resampler.resample_chunk(np.ascontiguousarray(piece.T)).T
        yield resampler.resample_chunk(np.empty((0, channels), np.float32), last=True).T


def _format(frame: Frame) -> tuple[int, int, tuple[str, str]]:
    audio, layout = frame.audio, frame.audio.layout
    return audio.sample_rate, layout.nb_channels, (audio.format.name, layout.name)


def _emptied(joined: av.AudioFifo) -> Iterator[np.ndarray]:
    if frame := joined.read() if joined.samples else None:
        samples = frame.to_ndarray()
        if not frame.format.is_planar:
            samples = samples.reshape(-1, frame.layout.nb_channels).T
        yield as_floats(samples)
