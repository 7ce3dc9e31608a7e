"""A language's multi-train fit, with a few of that language's labelled clips added."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.runtime.keys import digest
from abuse_acoustics.splits.conditions import only, without
from abuse_acoustics.splits.split import Split


class Task(NamedTuple):
    """A language has one with the fixed split, and one per fold with folds."""

    zero_shot: str  # the name of the multi-train split that predicts `test`
    others: list[Clip]  # what that split learns from
    pool: list[Clip]  # the language's training clips, which the shots are drawn from
    test: list[Clip]


def tasks(language: str, splits: Sequence[Split], clips: Iterable[Clip]) -> Iterator[Task]:
    """They take their clips from the language's own fits, and so leak no more than those."""
    by_id = {clip.id: clip for clip in clips}
    across = [split for split in splits if split.condition == without(language)]
    for within in (split for split in splits if split.condition == only(language)):
        own = {clip for clip in within.test if by_id[clip].language == language}
        for split in across:
            if test := sorted(own.intersection(split.test)):
                parts = split.train, within.train, test
                yield Task(split.name, *([by_id[clip] for clip in ids] for ids in parts))


def most_shots(tasks: Iterable[Task]) -> int:
    counts = (Counter(clip.abusive for clip in task.pool) for task in tasks)
    return min((min(count[True], count[False]) for count in counts), default=0)


def drawn(task: Task, shots: int, draw: int) -> Split:
    """A draw's shots include those of each smaller count, so that counts compare fairly.

    They are repeated until they weigh as much as all the other clips. Unlike a sample weight,
    every estimator takes that.
    """
    shuffled = sorted(task.pool, key=lambda clip: digest([draw, clip.id]))
    by_class = ([clip for clip in shuffled if clip.abusive == label] for label in (True, False))
    labelled = [clip for of_class in by_class for clip in of_class[:shots]]
    split = Split.of(f"{shots}-shots-{draw}", task.others + labelled, task.test, task.pool)
    ids, copies = {clip.id for clip in labelled}, max(1, round(len(task.others) / len(labelled)))
    return replace(split, copies=tuple(copies if clip in ids else 1 for clip in split.train))
