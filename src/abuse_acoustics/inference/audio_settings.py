"""How a saved model turns audio into features."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.features.encoders.fetching import find_checkpoint
from abuse_acoustics.features.extractors import Extractor, make_extractor
from abuse_acoustics.features.smile.sets import EGEMAPS


@dataclass(frozen=True)
class AudioSettings:
    """How a model's training clips became features, and how long they were."""

    features: dict[str, Any]  # as an entry of feature_settings
    sample_rate: int
    window_seconds: float  # the corpus's median clip
    longest_seconds: float  # a recording up to this long is scored whole

    @cached_property
    def extractor(self) -> Extractor:
        return make_extractor(self.features, self.sample_rate)

    @cached_property
    def egemaps(self) -> Extractor:
        return make_extractor(EGEMAPS, self.sample_rate)

    @cached_property
    def voicing(self) -> Extractor:
        """Shows whether a clip has any speech. An encoder's features do not."""
        smile_sets = (part for part in self.extractor.stored if "opensmile" in part.settings)
        return next(smile_sets, self.egemaps)

    @cached_property
    def parts(self) -> list[Extractor]:
        """All that has to run on a clip."""
        stored = self.extractor.stored
        return stored + [self.voicing] * (self.voicing not in stored)

    @cached_property
    def rates(self) -> list[int]:
        return sorted({part.sample_rate for part in self.parts})

    @property
    def has_encoder(self) -> bool:
        return not self.extractor.has_named_features

    def with_encoder(self, name: str) -> Self:
        """Take the encoder from another place. Its digest stays, so only a copy will do."""
        features = deepcopy(self.features)
        if not (entries := _encoder_entries(features)):
            raise InputError("This model has no encoder. Leave out --encoder.")
        digest = find_checkpoint(name).digest
        for entry in [one for one in entries if one["digest"] == digest] or entries:
            entry |= {"encoder": name, "revision": None}
        return replace(self, features=features)

    def rows(self, read: Callable[[Extractor], np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        """Clips' features, and whether each has speech. `read` gives those of any of `parts`."""
        is_voiced = self.voicing.is_voiced(read(self.voicing))
        assert is_voiced is not None
        # Only a table's rows depend on the clips' names.
        return self.extractor.rows([], Path(), read), is_voiced

    def memory_mb(self, seconds: Sequence[float]) -> int:
        """What a worker needs for clips of these lengths, with its own copy of any encoder."""
        return sum(part.cost(seconds).memory_mb for part in self.extractor.stored)


def _encoder_entries(settings: Any) -> list[dict[str, Any]]:
    if isinstance(settings, dict):
        return [settings] if "encoder" in settings else _encoder_entries([*settings.values()])
    inner = settings if isinstance(settings, list) else []
    return [entry for one in inner for entry in _encoder_entries(one)]
