"""The sources of features. Each is selected by a key of its entry in `feature_settings`."""

import pkgutil
from collections.abc import Mapping
from typing import Any

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.common.text import suggestion
from abuse_acoustics.features.extractors.base import Extractor
from abuse_acoustics.features.smile.sets import SMILE_SETS

EXTRACTORS = {
    "opensmile": "opensmile:OpenSmile",
    "table": "table:Table",
    "encoder": "encoder:Encoder",
    "combine": "combine:Combination",
    "subset": "subset:Subset",
}


def make_extractor(
    entry: str | Mapping[str, Any],
    sample_rate: int,
    feature_settings: Mapping[str, Mapping[str, Any]] | None = None,
    _within: tuple[str, ...] = (),
) -> Extractor:
    """The extractor for a feature set's name, or for settings such as a saved model holds."""
    known = feature_settings or {}
    if not isinstance(entry, Mapping):
        if entry in _within:
            raise InputError(f"feature set '{entry}' is made from itself.")
        if entry not in (names := [*known, *SMILE_SETS]):
            raise InputError(f"unknown feature set '{entry}'. {suggestion(str(entry), names)}")
        settings = known.get(entry, {"opensmile": entry})
        return make_extractor(settings, sample_rate, known, (*_within, entry))

    kinds = [kind for kind in EXTRACTORS if kind in entry]
    if len(kinds) != 1:
        raise InputError(f"give exactly one of {', '.join(map(repr, EXTRACTORS))}.")
    kind = pkgutil.resolve_name(f"{__name__}.{EXTRACTORS[kinds[0]]}")
    if unknown := sorted(entry.keys() - {*kinds, *kind.options}):
        hint = suggestion(unknown[0], kind.options) if kind.options else ""
        raise InputError(f"'{unknown[0]}' is not a setting of '{kinds[0]}'. {hint}".strip())
    extractor = kind.from_settings(
        entry, sample_rate, lambda part: make_extractor(part, sample_rate, known, _within)
    )
    extractor.check()
    return extractor
