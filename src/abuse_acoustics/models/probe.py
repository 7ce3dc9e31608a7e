"""The classifier `probe`: a linear model for thousands of features of which few matter."""

from typing import ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.linear_model._base import LinearClassifierMixin

# Tone is spread over many features and does best with 1. Words are in few, and do best with 2.
_POWER = 1.5


class Probe(LinearClassifierMixin, BaseEstimator):
    """Class-balanced logistic regression that shrinks a feature less, the more the classes differ.

    A coefficient's prior variance grows with the gap between its feature's class means, and all
    add up to `C`. So the layers that hear what a corpus's labels follow, be it tone or words, are
    not drowned by the rest, and one `C` suits any number of features. Standardise them first.
    """

    _parameter_constraints: ClassVar = LogisticRegression._parameter_constraints

    def __init__(self, C: float = 100.0, max_iter: int = 1000) -> None:
        self.C, self.max_iter = C, max_iter

    def fit(self, X: np.ndarray, y: np.ndarray, sample_weight: np.ndarray | None = None) -> Self:
        """A row of weight 2 counts as two rows, also where the classes are balanced."""
        weights = np.ones(len(y)) if sample_weight is None else np.asarray(sample_weight)
        first, other = (weights * rows / weights[rows].sum() for rows in (y == y[0], y != y[0]))
        variances = np.abs((first - other).astype(X.dtype) @ X) ** _POWER
        scale = np.sqrt(variances / (variances.sum() or 1))
        stock = LogisticRegression(C=self.C, max_iter=self.max_iter)
        stock.fit(X * scale, y, sample_weight=(first + other) * weights.sum() / 2)
        self.coef_, self.intercept_ = stock.coef_ * scale, stock.intercept_
        self.classes_, self.n_features_in_ = stock.classes_, stock.n_features_in_
        return self
