"""From channels of any sample type to one channel within full scale."""

from collections.abc import Iterable, Iterator

import numpy as np

from abuse_acoustics.common.errors import UnusableAudio

PIECE_SAMPLES = 1 << 17
# Loud audio overshoots a little, and a click a lot. Neither stays this far out for long.
_FAR_BEYOND, _MOST_FAR_BEYOND = 4, 0.03
# Of the power that unrelated channels would leave in their average.
_CANCELLED = 0.25
# A pause's phase is that of the noise. It is under -70 dB, or 20 dB below the loudest block.
_FAINTEST_POWER, _PAUSE = 1e-7, 0.01
# Every eleventh sample shows the phase as well as all do.
_STRIDE = 11


def as_floats(channels: np.ndarray) -> np.ndarray:
    """PCM of any type as float32, with full scale at 1."""
    if channels.dtype.kind == "f":
        with np.errstate(over="ignore"):
            return channels.astype(np.float32, order="C", copy=False)
    floats = channels.astype(np.float32, order="C")
    if channels.dtype == np.uint8:
        floats -= 128
    floats *= 2.0 ** (1 - 8 * channels.itemsize)
    return floats


def mixed(pieces: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
    """Average float32 pieces of shape (channels, samples), however they happen to be cut."""
    mixer = _Mixer()
    for block in _within_full_scale(_blocks(pieces)):
        yield block[0] if len(block) == 1 else mixer.average(block)


def _within_full_scale(blocks: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
    sounding = far_beyond = 0
    for block in blocks:
        peak = max(block.max(), -block.min())
        if not np.isfinite(peak):
            raise UnusableAudio("holds samples that are not finite numbers")
        sounding += int(np.count_nonzero(block != 0))
        if peak > _FAR_BEYOND:
            far_beyond += int(np.count_nonzero(np.abs(block) > _FAR_BEYOND))
        if far_beyond > _MOST_FAR_BEYOND * sounding:
            raise UnusableAudio(
                f"holds samples far beyond full scale (up to {peak:.0f}, where floats end at 1); "
                "scale them, or save them as integers"
            )
        yield np.clip(block, -1, 1) if peak > 1 else block


class _Mixer:
    """Turns over each channel that would cancel the others, as after a miswired cable."""

    def __init__(self) -> None:
        self._signs = np.empty((0, 1), np.float32)
        self._loudest = 0.0
        self._before = np.empty((0, 0), np.float32)

    def average(self, block: np.ndarray) -> np.ndarray:
        heard = np.ascontiguousarray(block[:, ::_STRIDE])
        if len(block) != len(self._signs):
            self._signs = np.ones((len(block), 1), np.float32)
        elif block.shape[1] < PIECE_SAMPLES:  # A short last block says too little by itself.
            heard = np.hstack([self._before, heard])
        self._before = heard
        self._adjust(heard - heard.mean(axis=1, keepdims=True))
        total = (block * self._signs if self._signs.min() < 0 else block).sum(axis=0)
        return np.divide(total, np.float32(len(block)), out=total)

    def _adjust(self, centred: np.ndarray) -> None:
        covariance = np.einsum("it,jt->ij", centred, centred) / centred.shape[1]
        power = float(covariance.trace())
        self._loudest = max(self._loudest, power)
        if power < max(_FAINTEST_POWER, _PAUSE * self._loudest):
            return
        self._signs[:] = 1
        if covariance.sum() < _CANCELLED * power:
            self._signs[covariance[covariance.diagonal().argmax()] < 0] = -1
            self._signs *= self._signs[0, 0]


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
