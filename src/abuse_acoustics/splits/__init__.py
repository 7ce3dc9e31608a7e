"""The splitters. Every model of the grid is fitted on each of their splits that predicts clips."""

from collections.abc import Sequence
from importlib import import_module

from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.splits.split import Protocol, Split

# Modules of this package, each with a function `splits(clips, protocol)`.
SPLITTERS = [
    "cross_language",
    "folds",
    "validation_folds",
]


def make_splits(clips: Sequence[Clip], protocol: Protocol) -> list[Split]:
    splitters = (import_module(f"{__name__}.{name}") for name in SPLITTERS)
    return [split for splitter in splitters for split in splitter.splits(clips, protocol)]
