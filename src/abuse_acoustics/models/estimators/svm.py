"""scikit-learn's SVC, kept as its support vectors. Kernels come from one matrix product."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, NamedTuple, Self

import numpy as np

from abuse_acoustics.common.cost import Cost
from abuse_acoustics.models.cost import fit_cost, rows_held
from abuse_acoustics.models.estimators.base import Estimator, draws_no_lots

# With few features libsvm's own kernel fits as fast.
_FEWEST_FEATURES = 500
# The kernel takes 8 bytes × rows²: 1.2 GB here. Beyond it libsvm's bounded cache takes over.
_MOST_ROWS = 12_000
_ROWS_AT_ONCE = 1_024
_HARMLESS = {"C", "cache_size", "class_weight", "coef0", "degree", "gamma", "kernel", "tol"}


@dataclass
class SupportVectors(Estimator):
    vectors: np.ndarray
    coefficients: np.ndarray
    intercept: float
    kernel: str
    gamma: float
    degree: int
    coef0: float

    @staticmethod
    def ignores_seed(import_path: str, params: Mapping[str, Any]) -> bool:
        return draws_no_lots(params, _HARMLESS, {"probability": (False,)})

    @staticmethod
    def cost(train_rows: int, test_rows: int, width: int) -> Cost:
        seconds = 3e-7 * train_rows * width + 5e-8 * train_rows**2
        kernel_bytes = 8 * min(train_rows, _MOST_ROWS) ** 2
        return fit_cost(seconds, rows_held(train_rows, test_rows), width, kernel_bytes)

    @classmethod
    def fit(cls, stock: Any, inputs: np.ndarray, labels: np.ndarray) -> Self:
        from sklearn.metrics.pairwise import rbf_kernel

        kernel, table = stock.kernel, inputs.astype(np.float64)
        gamma = _gamma(stock.gamma, table)
        if precomputes_kernel(kernel, *inputs.shape):
            table = rbf_kernel(table, gamma=gamma) if kernel == "rbf" else table @ table.T
            stock.set_params(kernel="precomputed")
        stock.fit(table, labels)
        solution = inputs[stock.support_], stock.dual_coef_[0], float(stock.intercept_[0])
        return cls(*solution, kernel, gamma, stock.degree, stock.coef0)

    @classmethod
    def predict_each(
        cls, stocks: Iterable[Any], inputs: np.ndarray, labels: np.ndarray, tested: np.ndarray
    ) -> Iterator[np.ndarray]:
        """Every kernel follows from the rows' products, which are computed once."""
        if len(inputs) > _MOST_ROWS:
            yield from super().predict_each(stocks, inputs, labels, tested)
            return
        table, held = inputs.astype(np.float64), tested.astype(np.float64)
        products, norms = table @ table.T, _squared_norms(table)
        held_products, held_norms = held @ table.T, _squared_norms(held)
        gamma_at = cache(partial(_gamma, rows=table))
        for stock in stocks:
            gamma = 0.0 if stock.kernel == "linear" else gamma_at(stock.gamma)
            kernel = _Kernel(stock.kernel, gamma, stock.degree, stock.coef0)
            stock.set_params(kernel="precomputed")
            stock.fit(kernel.of(products.copy(), norms, norms), labels)
            used = stock.support_
            similarities = kernel.of(held_products[:, used], held_norms, norms[used])
            yield similarities @ stock.dual_coef_[0] + stock.intercept_[0] >= 0

    def scores(self, inputs: np.ndarray) -> np.ndarray:
        vectors = self.vectors.astype(np.float64)
        pieces = np.split(inputs, range(_ROWS_AT_ONCE, len(inputs), _ROWS_AT_ONCE))
        kernels = (self._kernel(piece.astype(np.float64), vectors) for piece in pieces)
        return np.concatenate([kernel @ self.coefficients for kernel in kernels]) + self.intercept

    def predict(self, inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        scores = self.scores(inputs)
        return scores, scores >= 0  # libsvm gives a tie to the second class.

    def _kernel(self, rows: np.ndarray, vectors: np.ndarray) -> np.ndarray:
        kernel = _Kernel(self.kernel, self.gamma, self.degree, self.coef0)
        return kernel.of(rows @ vectors.T, _squared_norms(rows), _squared_norms(vectors))


class _Kernel(NamedTuple):
    name: str
    gamma: float
    degree: int
    coef0: float

    def of(self, products: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """From dot products, which it may overwrite, and the squared norms of both sides."""
        match self.name:
            case "linear":
                return products
            case "poly":
                return (self.gamma * products + self.coef0) ** self.degree
            case "sigmoid":
                return np.tanh(self.gamma * products + self.coef0)
        # In place: minus the squared distances, and then the RBF kernel.
        products *= 2
        products -= rows[:, None]
        products -= columns
        np.minimum(products, 0, out=products)
        products *= self.gamma
        return np.exp(products, out=products)


def precomputes_kernel(kernel: str, rows: int, width: int) -> bool:
    return kernel in ("rbf", "linear") and width >= _FEWEST_FEATURES and rows <= _MOST_ROWS


def _squared_norms(rows: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", rows, rows)


def _gamma(setting: str | float, rows: np.ndarray) -> float:
    if setting == "scale":
        variance = float(rows.var())
        return 1 / (rows.shape[1] * variance) if variance else 1.0
    return 1 / rows.shape[1] if setting == "auto" else float(setting)
