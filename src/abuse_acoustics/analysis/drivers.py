"""What drove each wrong decision, by the very model that made it."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from abuse_acoustics.analysis.shapley import Explainer
from abuse_acoustics.common.text import number
from abuse_acoustics.evaluation.outcomes import read_outcomes
from abuse_acoustics.features.matrix import Matrices
from abuse_acoustics.features.names import readable
from abuse_acoustics.models.fitting import inputs_of
from abuse_acoustics.models.model import fit_model
from abuse_acoustics.models.recipe import Recipe
from abuse_acoustics.models.selection import ModelName
from abuse_acoustics.splits.split import Split

_SHOWN = 5


def explain_errors(
    outcomes: Path,
    features: list[Path],
    split: Split,
    candidates: dict[ModelName, Recipe],
    seed: int,
    most_clips: int,
    drivers: Path,
) -> None:
    """For the wrong clips that this split tests: under cross-validation, a fold's."""
    found = read_outcomes(outcomes)
    recipe, matrices = candidates[found.model], Matrices(features, found.model.feature_set)
    train = matrices.by_language(split.train)
    model = fit_model(recipe.classifier, seed, train, np.array(split.labels))
    explainer = Explainer(model, model.stacked_inputs(train, train).mean(axis=0))
    affordable = explainer.affordable_clips(most_clips, len(split.train))
    wanted = {found.clips[place].id for place in found.errors[:affordable]}
    places = [place for place, clip in enumerate(split.test) if clip in wanted]
    # All its test clips, since a model that adapts may have no others to adapt to.
    test = matrices.by_language(split.test)
    shap = explainer.values(inputs_of(model, test, train)[places])
    rows, learnt = (np.concatenate(list(part.values())) for part in (test, train))
    explained = {
        split.test[place]: _strongest(matrices.names, values, rows[place], learnt)
        for place, values in zip(places, shap, strict=True)
    }
    drivers.write_text(json.dumps(explained))


def _strongest(
    names: Sequence[str], shap: np.ndarray, row: np.ndarray, learnt: np.ndarray
) -> list[dict[str, object]]:
    return [
        {
            "name": readable(names[column]),
            "shap": float(f"{shap[column]:.3g}"),
            "detail": f"{number(row[column], '.3g')}, higher than in "
            f"{(learnt[:, column] < row[column]).mean():.0%} of training clips",
        }
        for column in np.argsort(-np.abs(shap), kind="stable")[:_SHOWN]
        if shap[column]
    ]
