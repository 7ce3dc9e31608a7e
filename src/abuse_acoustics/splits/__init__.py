"""The splitters. Every model of the grid is fitted on each of their splits that predicts clips."""

from collections.abc import Sequence

from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.splits import cross_language, folds, validation_folds
from abuse_acoustics.splits.split import Protocol, Split

SPLITTERS = [
    cross_language.splits,
    folds.splits,
    validation_folds.splits,
]


def make_splits(clips: Sequence[Clip], protocol: Protocol) -> list[Split]:
    return [split for splitter in SPLITTERS for split in splitter(clips, protocol)]
