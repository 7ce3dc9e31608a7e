"""Standardise features as scikit-learn's StandardScaler does, so that scoring does without it."""

from typing import NamedTuple, Self

import numpy as np


class Scaler(NamedTuple):
    mean: np.ndarray
    scale: np.ndarray

    @classmethod
    def fit(cls, rows: np.ndarray) -> Self:
        mean, variance = rows.mean(axis=0, dtype=np.float64), rows.var(axis=0, dtype=np.float64)
        # A constant feature's variance is rounding error, which must not become its scale.
        rounding = len(rows) * np.finfo(np.float64).eps
        is_constant = variance <= rounding * variance + (rounding * mean) ** 2
        return cls(mean, np.where(is_constant, 1.0, np.sqrt(variance)))

    def transform(self, rows: np.ndarray) -> np.ndarray:
        precision = np.result_type(rows, np.float32)
        scaled = rows - self.mean.astype(precision)
        scaled /= self.scale.astype(precision)
        return scaled
