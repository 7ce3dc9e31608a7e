"""The model that is explained and exported. It is fitted once, and kept for those jobs."""

import pickle
from pathlib import Path
from typing import NamedTuple

import numpy as np

from abuse_acoustics.features.matrix import Matrices
from abuse_acoustics.models.importing import allow_own_modules
from abuse_acoustics.models.model import Model, fit_model
from abuse_acoustics.models.picks import tuned
from abuse_acoustics.models.recipe import Recipe
from abuse_acoustics.models.selection import ModelName, selected
from abuse_acoustics.splits.split import Split


class ChosenModel(NamedTuple):
    name: ModelName
    recipe: Recipe
    split: Split
    seed: int
    model: Model
    centre: np.ndarray  # the mean training input


def fit_chosen(
    features: list[Path],
    selection: list[Path],
    picks: list[Path],
    split: Split,
    candidates: dict[ModelName, Recipe],
    seed: int,
    model: Path,
) -> None:
    name = selected(selection) or next(iter(candidates))
    recipe, rows = candidates[name], Matrices(features, name.feature_set).by_language(split.train)
    fitted = fit_model(tuned(recipe.classifier, picks, name), seed, rows, np.array(split.labels))
    centre = fitted.stacked_inputs(rows, rows).mean(axis=0)
    model.write_bytes(pickle.dumps(ChosenModel(name, recipe, split, seed, fitted, centre)))


def read_chosen(path: Path) -> ChosenModel:
    allow_own_modules()
    return pickle.loads(path.read_bytes())
