"""Some features of another set: `{subset: egemaps, features: [loudness_sma3_amean]}`."""

import difflib
from collections.abc import Mapping
from functools import cached_property
from typing import Any, Self

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.features.extractors.base import PartMaker
from abuse_acoustics.features.extractors.composite import Composite


class Subset(Composite):
    options = ("features",)

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any], sample_rate: int, part: PartMaker) -> Self:
        features = settings.get("features")
        features = [features] if isinstance(features, str) else features
        if not isinstance(features, list) or not features:
            raise InputError("'subset' needs 'features', a list of the names to keep.")
        whole = part(settings["subset"])
        # A table may name its columns by numbers, which YAML does not read as text.
        wanted = dict.fromkeys(str(feature).strip() for feature in features)
        known = whole.names
        for unknown in (name for name in wanted if name not in known):
            close = difflib.get_close_matches(unknown, known, n=1, cutoff=0)[0]
            raise InputError(f"there is no feature '{unknown}'. The closest is '{close}'.")
        # In the set's own order, so that the order of typing changes no result.
        kept = [name for name in known if name in wanted]
        return cls({"subset": whole.settings, "features": kept}, sample_rate, parts=(whole,))

    @property
    def names(self) -> list[str]:
        return self.settings["features"]

    @cached_property
    def columns(self) -> list[int]:
        places = {name: place for place, name in enumerate(self.parts[0].names)}
        return [places[name] for name in self.names]

    @property
    def deciding_settings(self) -> Mapping[str, Any]:
        return {"parts": self.parts, "features": self.names}
