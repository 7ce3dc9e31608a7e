"""Lay decoded frames end to end at one sample rate, and keep track of the time."""

from collections.abc import Iterable, Iterator
from itertools import chain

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
    """One pass over a stream. Its timestamps count only if `is_stamped`."""

    def __init__(self, rate: int, is_stamped: bool, origin: float, fill_gaps: bool) -> None:
        self._rate, self._origin = rate, origin
        self._is_stamped, self._fill_gaps = is_stamped, fill_gaps
        self.seconds = 0.0  # so far, with gaps
        self.last_stamp = 0.0  # where the container says that the latest frame ends
        self.losses: list[tuple[float, float]] = []  # when, and for how many seconds
        self._waiting: Frame | None = None

    def pieces(self, frames: Iterable[Frame]) -> Iterator[np.ndarray]:
        """Float32 pieces of shape (channels, samples)."""
        frames = iter(frames)
        self._waiting = next(frames, None)
        while self._waiting:
            audio = self._waiting[0]
            rate, channels = audio.sample_rate, audio.layout.nb_channels
            pieces = self._run(chain([self._waiting], frames), rate, channels)
            yield from pieces if rate == self._rate else self._resampled(pieces, rate, channels)

    def _run(self, frames: Iterable[Frame], rate: int, channels: int) -> Iterator[np.ndarray]:
        """Join frames up to the first one of another format, which is left waiting."""
        # Joining frames in FFmpeg spares a NumPy call for each of them.
        joined, start = av.AudioFifo(), self.seconds
        self._waiting, count = None, 0
        for audio, lost in frames:
            stamp = audio.time if self._is_stamped else None
            pts, audio.pts = audio.pts, None
            try:
                joined.write(audio)
            except ValueError:
                if not count:
                    raise
                audio.pts, self._waiting = pts, (audio, lost)
                break
            count += 1
            length, gap = audio.samples / rate, lost
            if lost:
                self.losses.append((self.seconds, lost))
            if stamp is not None:
                self.last_stamp = stamp + length
                late = stamp - self._origin - self.seconds - lost
                if not -1 < late <= _SHORTEST_GAP or not self.seconds:
                    gap += self._gap(late)
            self.seconds += gap + length
            if gap and self._fill_gaps:
                yield from _taken(joined, joined.samples - audio.samples)
                yield from _silence(channels, round(gap * rate))
            while joined.samples >= PIECE_SAMPLES:
                yield from _taken(joined, PIECE_SAMPLES)
        if count < _FEWEST_FRAMES and (start or rate != self._rate):
            self.seconds -= joined.samples / rate
        else:
            yield from _taken(joined, joined.samples)

    def _gap(self, late: float) -> float:
        """The seconds without audio before a frame that is this late, or else a new origin."""
        if (_SHORTEST_GAP if self.seconds else _LONGEST_DELAY) < late < _LONGEST_GAP:
            return late
        self._origin += late
        return 0.0

    def _resampled(
        self, pieces: Iterable[np.ndarray], rate: int, channels: int
    ) -> Iterator[np.ndarray]:
        resampler = soxr.ResampleStream(rate, self._rate, channels, dtype="float32")
        for piece in pieces:
            yield resampler.resample_chunk(np.ascontiguousarray(piece.T)).T
        yield resampler.resample_chunk(np.empty((0, channels), np.float32), last=True).T


def _silence(channels: int, samples: int) -> Iterator[np.ndarray]:
    for start in range(0, samples, PIECE_SAMPLES):
        yield np.zeros((channels, min(samples - start, PIECE_SAMPLES)), np.float32)


def _taken(joined: av.AudioFifo, count: int) -> list[np.ndarray]:
    if not count or not (frame := joined.read(count)):
        return []
    samples = frame.to_ndarray()
    if not frame.format.is_planar:
        samples = samples.reshape(-1, frame.layout.nb_channels).T
    return [as_floats(samples)]
