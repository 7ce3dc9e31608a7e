"""The classifier `probe`: a linear model for thousands of features of which few matter."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.linear_model._base import LinearClassifierMixin


class Probe(LinearClassifierMixin, BaseEstimator):
    """Class-balanced logistic regression that shrinks a feature less, the more the classes differ.

    A coefficient's prior variance is `C` times its feature's share of the summed gaps between the
    class means. So the layers that hear what a corpus's labels follow, be it tone or words, are
    not drowned by the rest, and one `C` suits any number of features. Standardise them first.
    """

    def __init__(self, C: float = 100.0, max_iter: int = 1000) -> None:
        self.C, self.max_iter = C, max_iter

    def fit(self, X: np.ndarray, y: np.ndarray, sample_weight: np.ndarray | None = None) -> Self:
        """A row of weight 2 counts as two rows, also where the classes are balanced."""
        y, weights = np.asarray(y), np.ones(len(y)) if sample_weight is None else sample_weight
        is_first = y == y[0]
        first, other = weights * is_first, weights * ~is_first
        gaps = np.abs((first / first.sum() - other / other.sum()).astype(X.dtype) @ X)
        scale = np.sqrt(gaps / (gaps.sum() or 1))
        stock = LogisticRegression(C=self.C, class_weight="balanced", max_iter=self.max_iter)
        stock.fit(X * scale, y, sample_weight)
        self.coef_, self.intercept_ = stock.coef_ * scale, stock.intercept_
        self.classes_, self.n_features_in_ = stock.classes_, stock.n_features_in_
        return self
