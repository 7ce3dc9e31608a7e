"""The chosen model: the one that the settings name, or the first of tables/selection.csv."""

import csv
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.features.matrix import LanguageRows, Matrices


class ModelName(NamedTuple):
    feature_set: str
    classifier: str


def selected(selection: Iterable[Path]) -> ModelName | None:
    """`selection` holds that table, or nothing where the settings name the model."""
    for table in selection:
        with open(table, encoding="utf-8") as file:
            first = next(csv.DictReader(file))
        return ModelName(first["feature_set"], first["classifier"])
    return None


def chosen_rows(
    features: list[Path], selection: list[Path], clips: list[Clip]
) -> list[LanguageRows]:
    """`features` are the matrices of every set that may be chosen."""
    model = selected(selection)
    return Matrices(features, model.feature_set if model else None).languages(clips)
