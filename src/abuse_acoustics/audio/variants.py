"""Altered versions of a clip, for the audit. Each takes int16 samples and their rate."""

import numpy as np

from abuse_acoustics.audio.samples import saturate

# The audit trains anew on the first variants, and only tests on the second.
REFITTED = ("level_normalised", "speech_only", "pauses_only")
PERTURBED = ("louder", "quieter", "padded")
_FRAME_SECONDS = 0.02
# Frames this close to speech hold its onsets and decays, and are no pause.
_GUARD_FRAMES = 4
# openSMILE needs something to analyse, even of a clip that has no pause or no speech.
_FEWEST_FRAMES = 5
_SPEECH_LEVEL_DB = -26
_GAIN_DB = 6


def level_normalised(samples: np.ndarray, rate: int) -> np.ndarray:
    """Bring the speech to one level. Pauses do not count, so their length sets no gain."""
    power = np.mean((speech_only(samples, rate) / 32768) ** 2)
    return _amplified(samples, _SPEECH_LEVEL_DB - 10 * np.log10(power)) if power else samples


def speech_only(samples: np.ndarray, rate: int) -> np.ndarray:
    frames, levels = _frames(samples, rate)
    return _kept(frames, _is_speech(levels), by_preference=np.argsort(-levels, kind="stable"))


def pauses_only(samples: np.ndarray, rate: int) -> np.ndarray:
    frames, levels = _frames(samples, rate)
    spread = np.convolve(_is_speech(levels), np.ones(2 * _GUARD_FRAMES + 1))
    is_pause = spread[_GUARD_FRAMES:-_GUARD_FRAMES] == 0
    return _kept(frames, is_pause, by_preference=np.argsort(levels, kind="stable"))


def louder(samples: np.ndarray, rate: int) -> np.ndarray:
    return _amplified(samples, _GAIN_DB)


def quieter(samples: np.ndarray, rate: int) -> np.ndarray:
    return _amplified(samples, -_GAIN_DB)


def padded(samples: np.ndarray, rate: int) -> np.ndarray:
    """Half as long again: digital silence of a quarter of its length on each side."""
    return np.pad(samples, len(samples) // 4)


def _amplified(samples: np.ndarray, decibels: float) -> np.ndarray:
    return saturate(samples / 32768 * 10 ** (decibels / 20))


def _frames(samples: np.ndarray, rate: int) -> tuple[np.ndarray, np.ndarray]:
    size = round(rate * _FRAME_SECONDS)
    count = max(len(samples) // size, _FEWEST_FRAMES)
    frames = np.resize(samples, (count, size))
    return frames, 10 * np.log10(frames.astype(np.float64).var(axis=1) + 1e-3)


def _is_speech(levels: np.ndarray) -> np.ndarray:
    """Loud relative to the clip's own range, so that gain does not move the boundary."""
    floor, peak = np.percentile(levels, [5, 98])
    return levels >= peak - np.clip(0.6 * (peak - floor), 10, 35)


def _kept(frames: np.ndarray, keep: np.ndarray, by_preference: np.ndarray) -> np.ndarray:
    if keep.sum() < _FEWEST_FRAMES:
        return frames[np.sort(by_preference[:_FEWEST_FRAMES])].ravel()
    return frames[keep].ravel()
