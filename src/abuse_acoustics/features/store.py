"""Where vectors are kept: by extractor and by audio, so that names and dates do not count.

Entries appear whole and never change, so any number of runs can share a store without locks.
"""

import io
import os
from contextlib import suppress
from pathlib import Path

import numpy as np

from abuse_acoustics.common.files import replacing
from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.features.extractors.base import Extractor

FORMAT_VERSION = 1


class StoredVectors:
    """One extractor's entries in a store."""

    def __init__(self, store: Path, extractor: Extractor) -> None:
        parent, variant = store / f"v{FORMAT_VERSION}", extractor.variant or "original"
        own = f"{extractor.title}.{variant}.{extractor.sample_rate}.{extractor.key}"
        others = [name for name in os.listdir(parent) if name != own] if parent.is_dir() else []
        self._folders = [parent / name for name in [own, *extractor.earlier_folders(others)]]

    def has(self, clip: Clip) -> bool:
        return any(map(os.path.exists, self._paths(clip)))

    def read(self, clip: Clip) -> np.ndarray | None:
        """None where the entry is absent, damaged, or being replaced from another machine."""
        for path in self._paths(clip):
            with suppress(OSError, EOFError, ValueError):
                return np.load(path)
        return None

    def write(self, clip: Clip, vector: np.ndarray) -> None:
        # On a full disk, np.save leaves a small file cut short and reports nothing.
        np.save(content := io.BytesIO(), vector)
        with replacing(Path(self._paths(clip)[0])) as scratch:
            scratch.write_bytes(content.getvalue())

    def _paths(self, clip: Clip) -> list[str]:
        digest = clip.audio.digest
        return [f"{folder}/{digest[:2]}/{digest}.npy" for folder in self._folders]
