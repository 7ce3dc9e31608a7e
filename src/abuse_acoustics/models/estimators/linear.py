"""Logistic regression, kept as its coefficients."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from abuse_acoustics.common.cost import Cost
from abuse_acoustics.models.cost import fit_cost, rows_held
from abuse_acoustics.models.estimators.base import Estimator, ExactShap, draws_no_lots, linear_shap

_HARMLESS = {
    "C",
    "alpha",
    "class_weight",
    "fit_intercept",
    "l1_ratio",
    "max_iter",
    "penalty",
    "tol",
}
_ONLY_AT = {"solver": ("lbfgs", "newton-cg", "newton-cholesky")}


@dataclass
class Linear(Estimator):
    coefficients: np.ndarray  # 1 × features
    intercept: np.ndarray

    @staticmethod
    def ignores_seed(import_path: str, params: Mapping[str, Any]) -> bool:
        return draws_no_lots(params, _HARMLESS, _ONLY_AT)

    @staticmethod
    def cost(train_rows: int, test_rows: int, width: int) -> Cost:
        return fit_cost(5e-7 * train_rows * width, rows_held(train_rows, test_rows), width)

    @classmethod
    def fit(cls, stock: Any, inputs: np.ndarray, labels: np.ndarray) -> Self:
        stock.fit(inputs, labels)
        return cls(stock.coef_, stock.intercept_)

    def scores(self, inputs: np.ndarray) -> np.ndarray:
        return (inputs @ self.coefficients.T + self.intercept).ravel().astype(np.float64)

    def shap(self, centre: np.ndarray) -> ExactShap:
        return linear_shap(self.coefficients, centre, self.scores)
