"""From channels of any sample type to one channel within full scale."""

from collections.abc import Iterable, Iterator

import numpy as np

from abuse_acoustics.common.errors import UnusableAudio

PIECE_SAMPLES = 1 << 17
# Loud audio overshoots a little, and a click a lot. Neither stays this far out for long.
_FAR_BEYOND, _MOST_FAR_BEYOND = 4, 0.03
# Of the power that unrelated channels would leave in their average.
_CANCELLED = 0.25


def as_floats(channels: np.ndarray) -> np.ndarray:
    """PCM of any type as float32, with full scale at 1."""
    if channels.dtype == np.uint8:
        return (channels.astype(np.float32) - 128) / 128
    if channels.dtype.kind == "i":
        return channels.astype(np.float32) / np.float32(-np.iinfo(channels.dtype).min)
    with np.errstate(over="ignore"):
        return channels.astype(np.float32, copy=False)


def mixed(pieces: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
    """Average float32 pieces of shape (channels, samples), however they happen to be cut."""
    sounding = far_beyond = 0
    before = np.empty((0, 0))
    for block in _blocks(pieces):
        peak = np.abs(block).max()
        if not np.isfinite(peak):
            raise UnusableAudio("holds samples that are not finite numbers")
        sounding += int(np.count_nonzero(block != 0))
        if peak > 1:
            far_beyond += int(np.count_nonzero(np.abs(block) > _FAR_BEYOND))
            block = np.clip(block, -1, 1)
        if far_beyond > _MOST_FAR_BEYOND * sounding:
            raise UnusableAudio(
                f"holds samples far beyond full scale (up to {peak:.0f}, where floats end at 1)"
            )
        if len(block) == 1:
            yield block[0]
            continue
        # A short last block says too little about phase by itself.
        is_short = block.shape[1] < PIECE_SAMPLES and len(before) == len(block)
        signs = _polarities(np.hstack([before, block]) if is_short else block)
        yield np.ascontiguousarray(block * signs[:, None]).mean(axis=0)
        before = block


def _polarities(channels: np.ndarray) -> np.ndarray:
    """-1 for each channel that would cancel the others, as after a miswired cable."""
    centred = channels - channels.mean(axis=1, keepdims=True)
    covariance = centred @ centred.T
    if covariance.sum() >= _CANCELLED * covariance.trace():
        return np.ones(len(channels), np.float32)
    signs = np.where(covariance[covariance.diagonal().argmax()] < 0, -1, 1).astype(np.float32)
    return signs * signs[0]


def _blocks(pieces: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
    """Equal blocks from the clip's start, so that a segment mixes as its own file would."""
    rest = np.empty((0, 0), np.float32)
    for piece in pieces:
        if rest.size and len(rest) != len(piece):
            yield np.ascontiguousarray(rest)
        rest = np.hstack([rest, piece]) if rest.size and len(rest) == len(piece) else piece
        while rest.shape[1] >= PIECE_SAMPLES:
            yield np.ascontiguousarray(rest[:, :PIECE_SAMPLES])
            rest = rest[:, PIECE_SAMPLES:]
    if rest.size:
        yield np.ascontiguousarray(rest)
