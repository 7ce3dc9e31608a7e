"""Explain the chosen model on its test clips, a shard of them per job."""

from pathlib import Path

import numpy as np

from abuse_acoustics.analysis.shapley import Explainer
from abuse_acoustics.features.matrix import Matrices
from abuse_acoustics.models.chosen import read_chosen
from abuse_acoustics.models.fitting import inputs_of
from abuse_acoustics.models.titles import model_title


def explain_shard(
    model: Path, features: list[Path], most_clips: int, shard: int, shards: int, explained: Path
) -> None:
    chosen = read_chosen(model)
    split, matrices = chosen.split, Matrices(features, chosen.name.feature_set)
    explainer, rows = Explainer(chosen.model, chosen.centre), matrices.by_language(split.explained)
    references = split.train if chosen.recipe.adapts else ()
    inputs = inputs_of(chosen.model, rows, matrices.by_language(references))
    count = explainer.affordable_clips(min(most_clips, len(inputs)), len(split.train))
    sample = np.sort(np.random.default_rng(0).permutation(len(inputs))[:count])
    own = np.array_split(sample, shards)[shard]
    with explained.open("wb") as file:
        np.savez(
            file,
            shap=explainer.values(inputs[own]),
            rows=np.concatenate(list(rows.values()))[own],
            names=matrices.names,
            method=explainer.method,
            title=model_title(*chosen.name),
        )
