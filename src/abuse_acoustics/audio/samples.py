"""Bring mono audio to the study's sample rate, as 16-bit integers."""

from collections.abc import Iterable, Iterator

import numpy as np
import soxr


def saturate(signal: np.ndarray) -> np.ndarray:
    """Round to int16, holding loud samples at full scale where a plain cast would wrap.

    >>> saturate(np.array([0.5, 1.0, -1.5])).tolist()
    [16384, 32767, -32768]
    """
    return np.clip(np.rint(signal * 32768), -32768, 32767).astype(np.int16)


def resampled(pieces: Iterable[np.ndarray], from_rate: int, to_rate: int) -> Iterator[np.ndarray]:
    """Turn float32 pieces at one rate into int16 pieces at another."""
    if from_rate == to_rate:
        yield from map(saturate, pieces)
        return
    resampler = soxr.ResampleStream(from_rate, to_rate, num_channels=1, dtype="float32")
    for piece in pieces:
        yield saturate(resampler.resample_chunk(piece))
    yield saturate(resampler.resample_chunk(np.empty(0, np.float32), last=True))
