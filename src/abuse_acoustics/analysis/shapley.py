"""SHAP values of any fitted model, for the abusive class, in bounded time."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.linear_model._base import LinearClassifierMixin

from abuse_acoustics.models.model import Model

# What the sampling method may spend, in multiplications by a kernel model of this size.
_SAMPLING_BUDGET = 4e12
_FEWEST_SAMPLED, _MOST_SAMPLED = 16, 200
_EVALUATIONS_PER_CLIP = 2_000
_ROWS_AT_ONCE = 1_024


class Explainer:
    """Exact for trees and linear models; sampled for the rest."""

    def __init__(self, model: Model, centre: np.ndarray) -> None:
        """`centre` is the mean training input, which an absent feature is set to."""
        self._model, self._centre = model, centre

    @property
    def method(self) -> str:
        if isinstance(self._model.estimator, LinearClassifierMixin):
            return "exact linear SHAP"
        return "path-dependent TreeSHAP" if self._trees else "sampled Shapley values"

    def affordable_clips(self, wanted: int, train_rows: int) -> int:
        if not self.method.startswith("sampled"):
            return wanted
        width = len(self._centre)
        cost = max(2 * width, _EVALUATIONS_PER_CLIP) * width * (train_rows + 500)
        return min(wanted, int(np.clip(_SAMPLING_BUDGET / cost, _FEWEST_SAMPLED, _MOST_SAMPLED)))

    def values(self, inputs: np.ndarray) -> np.ndarray:
        if isinstance(self._model.estimator, LinearClassifierMixin):
            return self._model.estimator.coef_[0] * (inputs - self._centre)
        if self._trees:
            values = self._trees.shap_values(inputs, check_additivity=False)
            return values[..., 1] if values.ndim == 3 else values
        orders = max(1, _EVALUATIONS_PER_CLIP // (2 * inputs.shape[1]))
        return np.stack(
            [sampled_shapley(self._model.scores, row, self._centre, orders) for row in inputs]
        )

    @cached_property
    def _trees(self) -> Any:
        # Imported here because it takes seconds, and linear models do without it.
        import shap

        try:
            return shap.TreeExplainer(self._model.estimator)
        except shap.utils._exceptions.InvalidModelError:
            return None


def sampled_shapley(
    score: Callable[[np.ndarray], np.ndarray], row: np.ndarray, centre: np.ndarray, orders: int
) -> np.ndarray:
    """Switch features from `centre` to `row` in random orders, each forwards and backwards.

    A feature's value is its mean effect on the score; the values sum to score(row) − score(centre).
    shap's own permutation explainer builds all steps at once: 650 MB a clip with ComParE.
    """
    random, width = np.random.default_rng(0), len(row)
    totals = np.zeros(width)
    steps = np.split(np.arange(width + 1), range(_ROWS_AT_ONCE, width + 1, _ROWS_AT_ONCE))
    for _ in range(orders):
        forwards = random.permutation(width)
        for turn in (forwards, width - 1 - forwards):
            walk = [score(np.where(turn < part[:, None], row, centre)) for part in steps]
            totals += np.diff(np.concatenate(walk))[turn]
    return totals / (2 * orders)
