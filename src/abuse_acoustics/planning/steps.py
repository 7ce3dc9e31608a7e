"""A step is what one rule does: a function, and its arguments for each set of wildcards."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any
from urllib.parse import unquote

from abuse_acoustics.common.files import path_safe
from abuse_acoustics.planning.tasks import Cost, File, Task

Names = Mapping[str, str]
# Runs that go over their time are lost, so the request is generous.
_SPARE_MINUTES, _SLOWEST_NODE = 10, 5


class Step:
    """`arguments` and `cost` take the rule's wildcards as keywords, and are called on demand."""

    def __init__(
        self,
        function: str | Callable[..., str],
        arguments: Callable[..., dict[str, Any]],
        cost: Callable[..., Cost],
    ) -> None:
        self._function, self._arguments, self._cost = function, arguments, cost
        self._tasks: dict[frozenset[tuple[str, str]], Task] = {}
        self.resources = {
            "mem_mb": self._memory_mb,
            "runtime": self._minutes,
            "expected_ms": self._milliseconds,
        }

    def task(self, **names: str) -> Task:
        identity = frozenset(names.items())
        if identity not in self._tasks:
            function = (
                self._function if isinstance(self._function, str) else self._function(**names)
            )
            self._tasks[identity] = Task(function, self._arguments(**names), names)
        return self._tasks[identity]

    def task_for(self, wildcards: Names) -> Task:
        return self.task(**decoded(wildcards))

    def made(self, output: str, **names: str) -> File:
        """One of the rule's outputs, as an argument for a later step."""
        key = self.task(**names).key
        return File(filled(output, names | {"key": key}), key)

    def inputs(self, wildcards: Names) -> list[str]:
        return self.task_for(wildcards).files

    def cost(self, wildcards: Names) -> Cost:
        return self._cost(**decoded(wildcards))

    def priority(self, wildcards: Names) -> float:
        return self.cost(wildcards).priority

    def _memory_mb(self, wildcards: Names, attempt: int) -> int:
        return self.cost(wildcards).memory_mb * attempt

    def _milliseconds(self, wildcards: Names) -> int:
        """Not a request: the progress display reads it."""
        return round(self.cost(wildcards).seconds * 1000)

    def _minutes(self, wildcards: Names, attempt: int) -> int:
        expected = self.cost(wildcards).seconds / 60
        return math.ceil(_SPARE_MINUTES + _SLOWEST_NODE * expected) * attempt


class PublishedStep(Step):
    """A step whose outputs have fixed names. A stamp named by the task's key is one of its inputs,
    so a new key makes Snakemake redo it, even where Snakemake's own records are gone.
    """

    def __init__(
        self,
        function: str,
        arguments: Callable[..., dict[str, Any]],
        cost: Callable[..., Cost],
        over: Callable[[], Iterable[Names]],
        stamp_pattern: str,
    ) -> None:
        super().__init__(function, arguments, cost)
        self.over, self._stamp_pattern = over, stamp_pattern

    def inputs(self, wildcards: Names) -> list[str]:
        task = self.task_for(wildcards)
        return [*task.files, self._stamp_pattern.format(key=task.key)]

    def all_made(self, *outputs: str) -> list[File]:
        return [self.made(output, **names) for names in self.over() for output in outputs]

    def task_keys(self) -> list[str]:
        return [self.task(**names).key for names in self.over()]


def filled(pattern: str, names: Names) -> str:
    return str(pattern).format(**{name: path_safe(value) for name, value in names.items()})


def decoded(wildcards: Names) -> dict[str, str]:
    return {name: unquote(value) for name, value in wildcards.items() if name != "key"}
