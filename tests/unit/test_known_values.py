"""The store outlives edits to the code, so a change to the values must raise a version number.

If one of these fails, raise the number that it names, and put the new values under it.
"""

import hashlib

import numpy as np
import pytest

from abuse_acoustics.audio import variants
from abuse_acoustics.audio.samples import resampled
from abuse_acoustics.features.extractors import make_extractor
from abuse_acoustics.features.extractors.base import SAMPLES_VERSION, VARIANTS_VERSION

RATE = 16_000


def signal(rate):
    """Bursts of a sawtooth that goes over full scale, in exact arithmetic."""
    time = np.arange(2 * rate)
    wave = (time * 150 % rate) / rate - 0.5
    return (wave * np.where(time % rate < rate // 2, 2.25, 2**-8)).astype(np.float32)


def samples(rate=RATE):
    return np.concatenate(list(resampled([signal(rate)], rate, RATE)))


def test_samples_version():
    known = {1: ("b2ff6c8c308a687c", 9039.5034)}[SAMPLES_VERSION]
    assert hashlib.sha256(samples().tobytes()).hexdigest()[:16] == known[0]
    assert np.abs(samples(44_100).astype(float)).mean() == pytest.approx(known[1], rel=1e-6)


def test_variants_version():
    known = {1: [22911100, 291268250, 389120, 408518100, 146238900, 291780250]}[VARIANTS_VERSION]
    altered = [
        getattr(variants, name)(samples(), RATE) for name in variants.REFITTED + variants.PERTURBED
    ]
    assert [np.abs(one.astype(float)).sum() for one in altered] == pytest.approx(known, rel=1e-6)


def test_opensmiles_version():
    extractor = make_extractor({"opensmile": "eGeMAPSv02"}, RATE)
    known = {1: [29.3879, 2.31984, 0.573625, 17.8655, -6.90994]}[extractor.version]
    assert extractor.extract(samples())[[0, 10, 20, 22, 87]] == pytest.approx(known, rel=1e-4)
