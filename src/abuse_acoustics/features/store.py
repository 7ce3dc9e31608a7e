"""Where a clip's features are kept: by recipe and by audio, so that names and dates do not count.

Entries appear whole and never change, so any number of runs can share a store without locks.
"""

from pathlib import Path
from typing import NamedTuple

FORMAT_VERSION = 1


class Recipe(NamedTuple):
    """How samples are made from a file, apart from the feature set."""

    sample_rate: int
    variant: str  # a function in audio/variants.py, or "" for the audio as it is
    code: str  # digest of the code and libraries that carry it out


def entry_path(store: Path, recipe: Recipe, smile_set: str, audio_digest: str) -> Path:
    folder = f"{smile_set}.{recipe.variant or 'original'}.{recipe.sample_rate}.{recipe.code}"
    return store / f"v{FORMAT_VERSION}/{folder}/{audio_digest[:2]}/{audio_digest}.npy"
