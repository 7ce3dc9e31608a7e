"""All that the study asks of an estimator."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import Any, NamedTuple, Self

import numpy as np

from abuse_acoustics.common.cost import Cost
from abuse_acoustics.models.cost import fit_cost, rows_held

# Arrays by name; bytes are a library's own file, and their name is that file's.
Weights = dict[str, Any]
OfInputs = Callable[[np.ndarray], np.ndarray]


class ExactShap(NamedTuple):
    """SHAP values that the estimator computes itself."""

    method: str  # as figures name it
    values: OfInputs
    output: OfInputs  # what they add up to, but for a constant


class TreeShap(NamedTuple):
    """Trees for shap's TreeExplainer. The caller imports shap, so no fit depends on its version."""

    trees: Any
    output: OfInputs


class Estimator(ABC):
    """An instance is a fitted estimator. Saved models hold the subclass's name, so keep it.

    Snakemake's own process asks for the seed rule and the cost, and scoring has to start quickly:
    import any library but NumPy inside the method that needs it.
    """

    @staticmethod
    def ignores_seed(import_path: str, params: Mapping[str, Any]) -> bool:
        """True only where that is known: one fit then serves every seed."""
        return False

    @staticmethod
    def cost(train_rows: int, test_rows: int, width: int) -> Cost:
        return fit_cost(0.2 + 1e-5 * train_rows * width, rows_held(train_rows, test_rows), width)

    @classmethod
    @abstractmethod
    def fit(cls, stock: Any, inputs: np.ndarray, labels: np.ndarray) -> Self:
        """`stock` is the library's unfitted object, with parameters and seed. Labels are 0 or 1."""

    @classmethod
    def predict_each(
        cls, stocks: Iterable[Any], inputs: np.ndarray, labels: np.ndarray, tested: np.ndarray
    ) -> Iterator[np.ndarray]:
        """For a search: each stock's labels for `tested`. Override it to share work among them."""
        for stock in stocks:
            # An estimator may change its inputs in place.
            yield cls.fit(stock, inputs.copy(), labels).predict(tested.copy())[1]

    @abstractmethod
    def scores(self, inputs: np.ndarray) -> np.ndarray:
        """Float64, and higher for abusive: the decision function, or else the probability."""

    def predict(self, inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Scores, and whether the library's `predict` calls each row abusive."""
        scores = self.scores(inputs)
        return scores, scores > 0

    def shap(self, centre: np.ndarray) -> ExactShap | TreeShap | None:
        """`centre` is the mean training input. With None, the values are sampled."""
        return None

    def weights(self) -> Weights:
        """What a saved model holds: by default, every attribute as an array."""
        return {name: np.asarray(value) for name, value in vars(self).items()}

    @classmethod
    def from_weights(cls, weights: Weights, trust: Collection[str]) -> Self:
        """`trust` names the classes that the user allows to be imported."""
        return cls(**{name: array[()] for name, array in weights.items()})


def draws_no_lots(
    params: Mapping[str, Any], harmless: Collection[str], only_at: Mapping[str, tuple[Any, ...]]
) -> bool:
    """Whether each parameter is one that never brings in chance, or at a value that does not."""
    return all(name in harmless or value in only_at.get(name, ()) for name, value in params.items())


def linear_shap(coefficients: np.ndarray, centre: np.ndarray, output: OfInputs) -> ExactShap:
    # One row of coefficients has two axes in some estimators, and one in others.
    flat = np.ravel(coefficients)
    return ExactShap("exact linear SHAP", lambda inputs: flat * (inputs - centre), output)
