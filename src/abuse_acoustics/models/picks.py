"""What a search picked, for the jobs that go on from it."""

import pickle
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from abuse_acoustics.models.classifier import Classifier
from abuse_acoustics.models.selection import ModelName
from abuse_acoustics.runtime.keys import digest


class Pick(NamedTuple):
    model: ModelName
    values: dict[str, Any]
    uar: float  # the mean over the search's folds; picking flatters it
    folds_of: str
    folds: int


def read_picks(paths: Iterable[Path], model: ModelName | None = None) -> list[Pick]:
    picks = (pickle.loads(path.read_bytes()) for path in paths)
    return [pick for pick in picks if model in (None, pick.model)]


def tuned(
    classifier: Classifier, picks: Iterable[Path], model: ModelName | None = None, index: int = 0
) -> Classifier:
    """The classifier at the values of one of this model's picks. Without a search it has none."""
    if not classifier.search:
        return classifier
    return classifier.at(read_picks(picks, model)[index].values)


def memo_file(memo: Path, values: Mapping[str, Any]) -> Path:
    """`memo` is a folder whose name covers all else that the kept result depends on."""
    return memo / digest(repr(sorted(values.items())))
