"""The chosen model's fits for one language and number of shots: every draw, in one job."""

from pathlib import Path

import numpy as np

from abuse_acoustics.features.matrix import Matrices
from abuse_acoustics.models.fitting import predict_split
from abuse_acoustics.models.picks import tuned
from abuse_acoustics.models.recipe import Recipe
from abuse_acoustics.models.selection import ModelName, selected
from abuse_acoustics.splits.few_shot import Task, drawn


def fit_shots(
    features: list[Path],
    selection: list[Path],
    picks: list[Path],
    candidates: dict[ModelName, Recipe],
    tasks: list[Task],
    shots: int,
    draws: int,
    seeds: list[int],
    predictions: Path,
) -> None:
    """The draws take the seeds in turn. `picks` are those of each task's zero-shot fit."""
    name = selected(selection) or next(iter(candidates))
    matrices, ids, predicted = Matrices(features, name.feature_set), list[str](), []
    for index, task in enumerate(tasks):
        classifier, of_draws = tuned(candidates[name].classifier, picks, name, index), []
        for draw in range(draws):
            split, seed = drawn(task, shots, draw), seeds[draw % len(seeds)]
            of_draws.append(predict_split(matrices, matrices, split, classifier, seed)[1])
        ids += split.test
        predicted.append(np.column_stack(of_draws))
    with predictions.open("wb") as file:
        np.savez(file, shots=shots, ids=ids, predicted=np.concatenate(predicted))
