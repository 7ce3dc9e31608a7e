"""An encoder's features have no names, so its decisions are explained by a clip's seconds."""

from collections.abc import Sequence

import numpy as np

from abuse_acoustics.analysis.shapley import Explainer
from abuse_acoustics.features.extractors.base import Extractor
from abuse_acoustics.models.model import Model

# A moment lasts about a second, or less where a clip would have fewer than these.
_FEWEST_MOMENTS = 4
_LINEAR = "exact linear SHAP"


def named_columns(extractor: Extractor, names: Sequence[str]) -> np.ndarray:
    unnamed = {name for one in extractor.stored if not one.has_named_features for name in one.names}
    # A combination puts a number after a name that two of its parts share.
    return np.flatnonzero([name.partition(" (")[0] not in unnamed for name in names])


def linear_slopes(
    model: Model, explainer: Explainer, centre: np.ndarray, inputs: np.ndarray
) -> np.ndarray | None:
    """How a linear model's score rises with each feature. It does not with a capped one."""
    if explainer.method != _LINEAR:
        return None
    scale = model.scaler.scale if model.scaler else 1
    is_free = np.abs(inputs) < (model.classifier.clip or np.inf)
    return explainer.values(centre[None] + 1.0)[0] / scale * is_free


def moments(timeline: np.ndarray, start: float, end: float) -> list[tuple[float, float, float]]:
    """The start, end and SHAP value of each.

    >>> moments(np.ones(8), 0, 2)[-1]
    (1.5, 2.0, 2.0)
    """
    number = min(max(_FEWEST_MOMENTS, round(end - start)), len(timeline))
    edges = np.linspace(0, len(timeline), number + 1).round().astype(int)
    times = np.interp(edges, [0, len(timeline)], [start, end]).round(3).tolist()
    values = np.add.reduceat(timeline, edges[:-1]).tolist()
    return list(zip(times[:-1], times[1:], values, strict=True))
