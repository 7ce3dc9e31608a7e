"""Readable names for features and sets."""

import re
from functools import cache

from abuse_acoustics.bundled import read_yaml

_PARTS = re.compile(r"(.+?)_sma(?:3nz|3)?(_de)?(?:\[(\d+)\])?_(.+)")
_OF_ENCODER = re.compile(r"layer(\d+)_(mean|peak)_(\d+)")
_SET_TITLES = {"egemaps": "eGeMAPS", "compare": "ComParE", "whisper": "Whisper"}


def readable(feature: str) -> str:
    """A name for people; one that is not openSMILE's or an encoder's is left alone.

    >>> readable("loudness_sma3_amean"), readable("mfcc_sma_de[2]_stddev")
    ('Loudness (mean)', 'Δ MFCC 2 (SD)')
    >>> readable("layer12_peak_7")
    'Layer 12, unit 7 (peak)'
    """
    if parts := _OF_ENCODER.fullmatch(feature):
        return parts.expand(r"Layer \1, unit \3 (\2)")
    words = _words()
    if not (parts := _PARTS.fullmatch(feature)):
        return words["whole"].get(feature, feature)
    descriptor, delta, index, functional = parts.groups()
    subject = filter(None, [delta and "Δ", words["descriptors"].get(descriptor, descriptor), index])
    return f"{' '.join(subject)} ({words['functionals'].get(functional, functional)})"


def set_title(feature_set: str) -> str:
    return _SET_TITLES.get(feature_set, feature_set)


@cache
def _words() -> dict[str, dict[str, str]]:
    return read_yaml("resources/feature_names.yaml")
