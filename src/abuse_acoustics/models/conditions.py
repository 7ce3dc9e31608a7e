"""The paper's training conditions: which languages a model learns from, and is scored on."""

from collections.abc import Sequence
from typing import NamedTuple

ALL, OTHERS = "all", "others"
MULTI_TRAIN, MULTI_TEST = "multi-train", "multi-test"


class Condition(NamedTuple):
    name: str
    train: tuple[str, ...]
    tests: dict[str, tuple[str, ...]]  # each test set's name, and the languages pooled in it

    @property
    def tested(self) -> list[str]:
        return sorted({language for pooled in self.tests.values() for language in pooled})


def only(language: str) -> str:
    return f"only-{language}"


def without(language: str) -> str:
    return f"without-{language}"


def conditions(languages: Sequence[str]) -> list[Condition]:
    """2L + 1 conditions. With one language there is no other to train or test on."""
    each: dict[str, tuple[str, ...]] = {language: (language,) for language in languages}
    found = []
    for language in languages:
        rest = tuple(other for other in languages if other != language)
        found.append(
            Condition(only(language), (language,), each | ({OTHERS: rest} if rest else {}))
        )
        if rest:
            found.append(Condition(without(language), rest, {language: (language,)}))
    return [*found, Condition(ALL, tuple(languages), {ALL: tuple(languages)} | each)]


def summary_cells(languages: Sequence[str]) -> dict[str, list[tuple[str, str]]]:
    """The (condition, test) cells that each row of Table 1 averages."""
    across = {
        MULTI_TRAIN: [(without(language), language) for language in languages],
        MULTI_TEST: [(only(language), OTHERS) for language in languages],
    }
    return (across if len(languages) > 1 else {}) | {ALL: [(ALL, ALL)]}
