"""A task is one call of one function. Its key covers the function's code and all its arguments.

A job sees nothing but its arguments, so a result is current exactly when its key is.
"""

import csv
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from abuse_acoustics.runtime.keys import code_digest, digest


class Cost(NamedTuple):
    seconds: float
    memory_mb: int
    priority: float = 30  # behind extraction and the chosen model, ahead of the other fits


@dataclass(frozen=True)
class File:
    """An argument that another task makes. The function receives its path."""

    path: str
    key: str


@dataclass(frozen=True)
class Known:
    """An argument with a key of its own: a long list, or a location that does not count."""

    value: Any
    key: str = ""


@dataclass(frozen=True)
class Choice:
    """An argument that depends on which model heads the ranking."""

    options: Mapping[Any, Any]  # by (feature set, classifier)
    ranking: File


@dataclass(frozen=True)
class Task:
    function: str  # "module:function" in this package
    arguments: dict[str, Any]
    names: dict[str, str]  # tells apart the tasks of one step

    @cached_property
    def key(self) -> str:
        code = code_digest(self.function.partition(":")[0])
        return digest([self.function, code, self.names, repr(_replaced(self.arguments, _key_of))])

    @cached_property
    def files(self) -> list[str]:
        found: dict[str, None] = {}

        def note(argument: File | Known | Choice) -> None:
            if isinstance(argument, File):
                found[argument.path] = None
            elif isinstance(argument, Choice):
                _replaced([argument.options, argument.ranking], note)

        _replaced(self.arguments, note)
        return list(found)

    def values(self) -> dict[str, Any]:
        """The arguments as the function receives them."""
        return _replaced(self.arguments, _value_of)


def first_ranked(ranking: File) -> tuple[str, str]:
    with open(ranking.path, encoding="utf-8") as file:
        first = next(csv.DictReader(file))
    return first["feature_set"], first["classifier"]


def _key_of(argument: File | Known | Choice) -> object:
    if isinstance(argument, Choice):
        return _replaced([argument.options, argument.ranking], _key_of)
    return argument.key


def _value_of(argument: File | Known | Choice) -> object:
    if isinstance(argument, Choice):
        return _replaced(argument.options[first_ranked(argument.ranking)], _value_of)
    return Path(argument.path) if isinstance(argument, File) else argument.value


def _replaced(value: Any, replace: Callable[[File | Known | Choice], object]) -> Any:
    if isinstance(value, File | Known | Choice):
        return replace(value)
    if isinstance(value, Mapping):
        return {name: _replaced(item, replace) for name, item in value.items()}
    if isinstance(value, Sequence) and not isinstance(value, str):
        items = [_replaced(item, replace) for item in value]
        rebuild: Any = getattr(value, "_make", type(value))
        return rebuild(items)
    return value
