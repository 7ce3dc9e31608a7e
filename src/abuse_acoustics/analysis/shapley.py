"""SHAP values of any fitted model, for the abusive class, in bounded time."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.models.estimators.base import ExactShap, TreeShap
from abuse_acoustics.models.model import Model

# What the sampling method may spend, in multiplications by a kernel model of this size.
_SAMPLING_BUDGET = 4e12
_FEWEST_SAMPLED, _MOST_SAMPLED = 16, 200
_EVALUATIONS_PER_CLIP = 2_000
_ROWS_AT_ONCE = 1_024
# Estimators compute in float32. This is the rounding allowed, relative to the terms' sizes.
_TOLERANCE = 1e-4


class Explainer:
    """Exact where the estimator has a way, as trees and linear models do; sampled for the rest."""

    def __init__(self, model: Model, centre: np.ndarray) -> None:
        """`centre` is the mean training input, which an absent feature is set to."""
        self._model, self._centre = model, centre
        own = model.estimator.shap(centre)
        self._exact = _tree_explainer(own) if isinstance(own, TreeShap) else own

    @property
    def method(self) -> str:
        return self._exact.method if self._exact else "sampled Shapley values"

    def affordable_clips(self, wanted: int, train_rows: int) -> int:
        if self._exact:
            return wanted
        width = len(self._centre)
        cost = max(2 * width, _EVALUATIONS_PER_CLIP) * width * (train_rows + 500)
        return min(wanted, int(np.clip(_SAMPLING_BUDGET / cost, _FEWEST_SAMPLED, _MOST_SAMPLED)))

    def values(self, inputs: np.ndarray) -> np.ndarray:
        """Clips × features. Values that do not add up to the model's output are an error."""
        if not len(inputs):
            return np.empty_like(inputs)
        if self._exact:
            values, output = self._exact.values(inputs), self._exact.output(inputs)
        else:
            values, output = self._sampled(inputs), self._model.scores(inputs)
        gap = np.abs(self._base_value + values.sum(axis=1, dtype=np.float64) - output)
        size = 1 + np.abs(values).sum(axis=1) + abs(self._base_value)
        if not (gap <= _TOLERANCE * size).all():
            raise InputError(
                f"The SHAP values ({self.method}) of {self._model.classifier.estimator} miss its "
                f"output by up to {gap.max():.3g}, so they would mislead. Explain another model."
            )
        return values

    @cached_property
    def _base_value(self) -> float:
        """The output that no feature accounts for, which must be the same for every clip."""
        centre = self._centre[None]
        if self._exact:
            return float(self._exact.output(centre)[0] - self._exact.values(centre).sum())
        return float(self._model.scores(centre)[0])

    def _sampled(self, inputs: np.ndarray) -> np.ndarray:
        orders = max(1, _EVALUATIONS_PER_CLIP // (2 * inputs.shape[1]))
        return np.stack(
            [sampled_shapley(self._model.scores, row, self._centre, orders) for row in inputs]
        )


def _tree_explainer(given: TreeShap) -> ExactShap | None:
    # Imported here because it takes seconds, and other models do without it.
    import shap

    try:
        explainer = shap.TreeExplainer(given.trees)
    except shap.utils._exceptions.InvalidModelError:
        return None

    def values(inputs: np.ndarray) -> np.ndarray:
        # shap's own check holds the values against its copy of the trees, not against the model.
        found = explainer.shap_values(inputs, check_additivity=False)
        return found[..., 1] if found.ndim == 3 else found

    return ExactShap("path-dependent TreeSHAP", values, given.output)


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
