"""Settings as the user typed them. YAML and Snakemake read 2024_01 as 202401, and yes as true."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import reduce
from pathlib import Path
from typing import Any

import yaml

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.settings.loading import merged
from abuse_acoustics.settings.schema import kinds_of, settings_schema


def given_settings(pairs: Iterable[str], files: Iterable[Path]) -> dict[str, Any]:
    """Read what --config and --configfile were given."""
    pairs, files = list(pairs), list(files)
    config = _laid_over(*(_read(file, yaml.SafeLoader) for file in files), _typed(pairs))
    return with_typed_text(config, pairs, files)


def with_typed_text(
    config: Mapping[str, Any], pairs: Iterable[str], files: Iterable[Path]
) -> dict[str, Any]:
    """Put back into Snakemake's `config` the text that it took for something else."""
    from_pairs = _typed(pairs)
    typed = _laid_over(*(_read(file, yaml.BaseLoader) for file in files), from_pairs)
    restored = _restored(config, typed, settings_schema())
    texts = (key for key in from_pairs if "string" in _kinds(key) and config.get(key) is not None)
    return restored | {key: from_pairs[key] for key in texts}


def _typed(pairs: Iterable[str]) -> dict[str, Any]:
    split = (pair.partition("=") for pair in pairs)
    return _laid_over(*({key: _value(key, text)} for key, _, text in split))


def _laid_over(*layers: dict[str, Any]) -> dict[str, Any]:
    return reduce(merged, layers, {})


def _value(key: str, text: str) -> Any:
    kinds = _kinds(key)
    has_yaml = text.startswith(("'", '"')) or ("array" in kinds and text.startswith("["))
    if "string" in kinds:
        with suppress(yaml.YAMLError):
            return yaml.load(text, yaml.BaseLoader) if has_yaml else text or None
        return text
    try:
        return yaml.load(text, yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise InputError(
            f"Setting '{key}' is not valid YAML. Put quotes around text with braces. {error}"
        ) from None


def _kinds(key: str) -> list[str]:
    return kinds_of(settings_schema()["properties"].get(key, {}))


def _read(file: Path, loader: type[yaml.BaseLoader | yaml.SafeLoader]) -> dict[str, Any]:
    try:
        found = yaml.load(Path(file).read_bytes(), loader) or {}
    except yaml.YAMLError as error:
        if loader is yaml.BaseLoader:
            return {}  # JSON that Snakemake has read; its text is in quotes anyway.
        raise InputError(f"The settings are not valid YAML: {error}") from None
    if not isinstance(found, dict):
        raise InputError(f"{file} must hold lines of the form 'key: value'.")
    return found


def _restored(value: Any, typed: Any, schema: Mapping[str, Any]) -> Any:
    if isinstance(value, Mapping) and isinstance(typed, Mapping):
        rest, known = schema.get("additionalProperties") or {}, schema.get("properties", {})
        return {k: _restored(item, typed.get(k), known.get(k, rest)) for k, item in value.items()}
    if isinstance(value, list) and isinstance(typed, list) and len(value) == len(typed):
        items = schema.get("items", {})
        return [_restored(*pair, items) for pair in zip(value, typed, strict=True)]
    is_misread = not isinstance(value, str | list | Mapping | None) and isinstance(typed, str)
    return typed if is_misread and "string" in kinds_of(schema) else value
