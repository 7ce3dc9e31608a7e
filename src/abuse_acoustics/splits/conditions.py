"""The names of the paper's conditions and test sets, and which of them Table 1 averages."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

ALL, OTHERS = "all", "others"
MULTI_TRAIN, MULTI_TEST = "multi-train", "multi-test"

CellName = tuple[str, str]  # condition and test set


class Condition(NamedTuple):
    name: str
    learnt: set[str]  # languages
    tested: set[str]
    pools: dict[str, tuple[str, ...]]  # test sets of several languages


def conditions(languages: set[str], trained: set[str]) -> Iterator[Condition]:
    """The paper's 2L + 1: each language alone, all but each language, and all.

    A language with test rows only is scored by every model, and has no condition of its own.
    """
    for language in sorted(trained):
        others = tuple(sorted(languages - {language}))
        yield Condition(only(language), {language}, languages, {OTHERS: others} if others else {})
        if rest := trained - {language}:
            yield Condition(without(language), rest, languages - rest, {})
    yield Condition(ALL, trained, languages, {ALL: tuple(sorted(languages))})


def only(language: str) -> str:
    return f"only-{language}"


def without(language: str) -> str:
    return f"without-{language}"


def summary_cells(
    languages: Sequence[str], cells: Collection[CellName]
) -> dict[str, list[CellName]]:
    """For each row of Table 1, the ones among `cells` that it averages.

    No model learns from a language that has test rows only, so there `all` is multi-train.
    """
    trained = [name for name in languages if any(cell[0] == only(name) for cell in cells)]
    rows = {
        MULTI_TRAIN: [(without(name) if name in trained else ALL, name) for name in languages],
        MULTI_TEST: [(only(name), OTHERS) for name in trained],
    }
    found = {row: [cell for cell in wanted if cell in cells] for row, wanted in rows.items()}
    return {row: averaged for row, averaged in found.items() if averaged} | {ALL: [(ALL, ALL)]}
