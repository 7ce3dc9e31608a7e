"""Read samples that a caller holds in memory, as a decoded file would give them."""

from collections.abc import Iterator

import numpy as np

from abuse_acoustics.audio.decoding import HIGHEST_RATE, LOWEST_RATE
from abuse_acoustics.audio.mixing import PIECE_SAMPLES, as_floats, mixed
from abuse_acoustics.common.errors import InputError

_PCM_TYPES = (np.uint8, np.int16, np.int32)
# Loud audio overshoots a little. Beyond this, it is integer samples that were cast to floats.
_HIGHEST_PEAK = 16


def array_pieces(samples: np.ndarray, rate: int) -> Iterator[np.ndarray]:
    """Float32 mono pieces. Of two axes, the shorter one is taken for the channels."""
    channels = np.atleast_2d(samples)
    if channels.ndim > 2 or not (channels.dtype.kind == "f" or channels.dtype in _PCM_TYPES):
        raise InputError(
            "Samples must be floats, uint8, int16 or int32 on one or two axes, "
            f"not {channels.dtype} of shape {channels.shape}."
        )
    if not LOWEST_RATE <= rate <= HIGHEST_RATE:
        raise InputError(f"{rate} is not a sample rate in Hz.")
    if len(channels) > channels.shape[1]:
        channels = channels.T
    starts = range(0, channels.shape[1] if channels.size else 0, PIECE_SAMPLES)
    yield from mixed(_scaled(channels[:, start : start + PIECE_SAMPLES]) for start in starts)


def _scaled(piece: np.ndarray) -> np.ndarray:
    if piece.dtype.kind == "f" and _HIGHEST_PEAK < np.abs(piece).max() < np.inf:
        raise InputError("Float samples must lie within ±1. Scale them, or pass integers.")
    return as_floats(piece)
