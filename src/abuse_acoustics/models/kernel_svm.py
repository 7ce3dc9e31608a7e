"""scikit-learn's RBF SVM, with its kernel taken from one matrix product."""

from typing import Any, Self

import numpy as np
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

# With few features libsvm's own kernel is as fast.
FEWEST_FEATURES = 500
# The kernel takes 8 bytes × rows²: 1.2 GB here. Beyond it libsvm's bounded cache takes over.
MOST_ROWS = 12_000
_ROWS_AT_ONCE = 1_024


class KernelSVC:
    """Gives the decisions of the SVC that it is handed."""

    def __init__(self, stock: SVC) -> None:
        self.params: dict[str, Any] = stock.get_params()

    @staticmethod
    def suits(estimator: Any, rows: int, features: int) -> bool:
        return (
            type(estimator) is SVC
            and estimator.kernel == "rbf"
            and features >= FEWEST_FEATURES
            and rows <= MOST_ROWS
        )

    def fit(self, rows: np.ndarray, labels: np.ndarray) -> Self:
        doubles = rows.astype(np.float64)
        self.gamma = _gamma(self.params["gamma"], doubles)
        kernel = rbf_kernel(doubles, gamma=self.gamma)
        del doubles
        solved = SVC(**self.params | {"kernel": "precomputed"}).fit(kernel, labels)
        self.support_vectors = rows[solved.support_]
        self.weights, self.intercept = solved.dual_coef_[0], float(solved.intercept_[0])
        return self

    def decision_function(self, rows: np.ndarray) -> np.ndarray:
        support = self.support_vectors.astype(np.float64)
        pieces = np.split(rows, range(_ROWS_AT_ONCE, len(rows), _ROWS_AT_ONCE))
        kernels = (rbf_kernel(piece.astype(np.float64), support, self.gamma) for piece in pieces)
        return np.concatenate([kernel @ self.weights for kernel in kernels]) + self.intercept


def _gamma(setting: str | float, rows: np.ndarray) -> float:
    if setting == "scale":
        variance = float(rows.var())
        return 1 / (rows.shape[1] * variance) if variance else 1.0
    return 1 / rows.shape[1] if setting == "auto" else float(setting)
