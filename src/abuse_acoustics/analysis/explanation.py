"""Explain the `all` model on its test clips, a share of them per job."""

from pathlib import Path

import numpy as np

from abuse_acoustics.analysis.shapley import Explainer
from abuse_acoustics.features.blocks import read_names
from abuse_acoustics.models.fitting import carry_out
from abuse_acoustics.models.training import Training


def explain_share(
    training: Training, most_clips: int, share: int, shares: int, explained: Path
) -> None:
    fitted = carry_out(training)
    explainer = Explainer(fitted.model, fitted.centre())
    rows = np.concatenate(list(fitted.test_rows.values()))
    count = explainer.affordable_clips(min(most_clips, len(rows)), len(training.abusive))
    chosen = np.sort(np.random.default_rng(0).permutation(len(rows))[:count])
    own = np.array_split(chosen, shares)[share]
    with explained.open("wb") as file:
        np.savez(
            file,
            shap=explainer.values(fitted.test_inputs[own]),
            rows=rows[own],
            names=read_names(next(iter(training.test.values()))),
            method=explainer.method,
        )
