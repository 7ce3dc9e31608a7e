"""Several feature sets side by side: `{combine: [egemaps, whisper]}`."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from typing import Any, Self

import numpy as np

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.features.extractors.base import PartMaker
from abuse_acoustics.features.extractors.composite import Composite


class Combination(Composite):
    @classmethod
    def from_settings(cls, settings: Mapping[str, Any], sample_rate: int, part: PartMaker) -> Self:
        entries = settings["combine"]
        if not isinstance(entries, list) or len(entries) < 2:
            raise InputError(
                "'combine' must list two or more feature sets, as in [egemaps, whisper]."
            )
        parts = tuple(map(part, entries))
        if len({one.key for one in parts}) < len(parts):
            raise InputError("'combine' lists the same features twice.")
        return cls({"combine": [one.settings for one in parts]}, sample_rate, parts=parts)

    @cached_property
    def names(self) -> list[str]:
        """A name that two parts share gets each part's place in the list: `loudness (2)`."""
        named = [(name, place) for place, part in enumerate(self.parts, 1) for name in part.names]
        counts = Counter(name for name, _ in named)
        return [name if counts[name] == 1 else f"{name} ({place})" for name, place in named]

    @property
    def width(self) -> int:
        return sum(part.width for part in self.parts)

    def is_voiced(self, rows: np.ndarray) -> np.ndarray | None:
        ends = np.cumsum([part.width for part in self.parts])[:-1]
        for part, own in zip(self.parts, np.hsplit(rows, ends), strict=True):
            if (voiced := part.is_voiced(own)) is not None:
                return voiced
        return None
