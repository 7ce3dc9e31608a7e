"""Hold typed settings against the schema, reading strings as what the user meant."""

import math
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.exceptions import ValidationError, best_match

from abuse_acoustics.bundled import read_yaml
from abuse_acoustics.common.errors import InputError
from abuse_acoustics.common.text import suggestion

_WORDS = {"true": True, "yes": True, "false": False, "no": False, "null": None, "none": None}
_TYPE_NAMES = {
    "array": "a list, such as [a, b]",
    "boolean": "true or false",
    "integer": "a whole number",
    "null": "null",
    "number": "a number",
    "object": "a mapping, such as {key: value}",
    "string": "text",
}


@cache
def settings_schema() -> dict[str, Any]:
    return read_yaml("workflow/schemas/config.schema.yaml")


def validated(config: Mapping[str, Any]) -> dict[str, Any]:
    schema = settings_schema()
    typed = _as_typed(config, schema)
    if error := best_match(Draft202012Validator(schema).iter_errors(typed)):
        raise InputError(_explain(error))
    return typed


def _as_typed(value: Any, schema: Mapping[str, Any]) -> Any:
    """--config hands nested values over as strings, and top-level text as numbers."""
    kinds = kinds_of(schema)
    if isinstance(value, Mapping):
        rest = schema.get("additionalProperties") or {}
        properties = schema.get("properties", {})
        # Only free-form parameters, such as class weights, have keys that are not text.
        return {
            (str(key) if kinds else _literal(key)): _as_typed(item, properties.get(key, rest))
            for key, item in value.items()
        }
    if isinstance(value, list | tuple):
        return [_as_typed(item, schema.get("items", {})) for item in value]
    if "array" in kinds and "string" not in kinds and value is not None:
        return _as_typed([part.strip() for part in str(value).split(",")], schema)
    if "string" in kinds and "integer" not in kinds:
        return None if value in (None, "null") else str(value)
    value = _literal(value)
    is_whole = "integer" in kinds and isinstance(value, float) and value.is_integer()
    return int(value) if is_whole else value


def _literal(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    for number in (int, float):
        with suppress(ValueError):
            if math.isfinite(number(value)):
                return number(value)
    return _WORDS.get(value.lower(), value)


def kinds_of(schema: Mapping[str, Any]) -> list[str]:
    kinds = schema.get("type", [])
    return [kinds] if isinstance(kinds, str) else kinds


def _explain(error: ValidationError) -> str:
    path = [part for part in error.absolute_path if isinstance(part, str)]
    assert isinstance(error.schema, Mapping)
    if error.validator == "additionalProperties":
        assert isinstance(error.instance, dict)
        known = error.schema["properties"]
        unknown = next(key for key in error.instance if key not in known)
        return f"Unknown setting '{'.'.join([*path, unknown])}'. {suggestion(unknown, known)}"
    if error.validator == "type":
        wanted = " or ".join(_TYPE_NAMES[kind] for kind in kinds_of(error.schema))
        return f"Setting '{'.'.join(path)}' must be {wanted}, not {error.instance!r}."
    if error.validator == "pattern" and "integer" in kinds_of(error.schema):
        word = error.schema["pattern"].strip("^$")
        return f"Setting '{'.'.join(path)}' must be a number or '{word}', not {error.instance!r}."
    return f"Setting '{'.'.join(path)}': {error.message}."
