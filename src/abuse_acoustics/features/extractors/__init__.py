"""The sources of features. Each is selected by a key of its entry in `feature_settings`."""

import pkgutil
from collections.abc import Mapping
from typing import Any

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.features.extractors.base import Extractor

EXTRACTORS = {
    "opensmile": "opensmile:OpenSmile",
    "table": "table:Table",
}


def make_extractor(settings: Mapping[str, Any], sample_rate: int) -> Extractor:
    """The extractor that an entry of `feature_settings`, or a saved model, describes."""
    kinds = [kind for kind in EXTRACTORS if kind in settings]
    if len(kinds) != 1:
        raise InputError(f"give exactly one of {', '.join(map(repr, EXTRACTORS))}.")
    extractor = pkgutil.resolve_name(f"{__name__}.{EXTRACTORS[kinds[0]]}")(settings, sample_rate)
    if unknown := sorted(settings.keys() - {*kinds, *extractor.options}):
        raise InputError(f"'{unknown[0]}' is not a setting of '{kinds[0]}'.")
    extractor.check()
    return extractor
