"""All of one language's clips together with their features."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.features.blocks import read_blocks, read_names


class LanguageRows(NamedTuple):
    language: str
    clips: list[Clip]
    blocks: dict[str, Path]  # by split

    def read(self) -> np.ndarray:
        """One row per clip, in the clips' order."""
        splits = np.array([clip.split for clip in self.clips])
        parts = read_blocks(self.blocks)
        rows = np.empty((len(splits), next(iter(parts.values())).shape[1]), np.float32)
        for split, part in parts.items():
            rows[splits == split] = part
        return rows

    def names(self) -> list[str]:
        return read_names(next(iter(self.blocks.values())))

    def of_split(self, split: str) -> list[Clip]:
        return [clip for clip in self.clips if clip.split == split]

    def abusive(self) -> np.ndarray:
        return np.array([clip.abusive for clip in self.clips])
