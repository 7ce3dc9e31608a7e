"""Any other scikit-learn-style estimator, kept whole and saved with skops."""

import zipfile
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.models.estimators.base import (
    Estimator,
    ExactShap,
    TreeShap,
    Weights,
    linear_shap,
)
from abuse_acoustics.models.estimators.older_trees import with_current_trees
from abuse_acoustics.models.importing import allow_own_modules

# Plain holders of numbers that fitted estimators contain, beyond those that skops trusts itself.
_TRUSTED = {
    "sklearn._loss._loss.CyExponentialLoss",
    "sklearn._loss._loss.CyHalfBinomialLoss",
    "sklearn.ensemble._hist_gradient_boosting.predictor.TreePredictor",
    "sklearn.neural_network._stochastic_optimizers.AdamOptimizer",
    "sklearn.tree._tree.Tree",
}
# TreeSHAP explains these libraries' log-odds, which `predict` gives with these arguments.
_LOG_ODDS: dict[str, dict[str, Any]] = {
    "catboost": {"prediction_type": "RawFormulaVal"},
    "lightgbm": {"raw_score": True},
    "xgboost": {"output_margin": True},
}


@dataclass
class Generic(Estimator):
    stock: Any

    @classmethod
    def fit(cls, stock: Any, inputs: np.ndarray, labels: np.ndarray) -> Self:
        stock.fit(inputs, labels)
        return cls(stock)

    def scores(self, inputs: np.ndarray) -> np.ndarray:
        if hasattr(self.stock, "decision_function"):
            return self.stock.decision_function(inputs).astype(np.float64)
        return self.stock.predict_proba(inputs)[:, 1].astype(np.float64)

    def predict(self, inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return self.scores(inputs), self.stock.predict(inputs) == 1

    def shap(self, centre: np.ndarray) -> ExactShap | TreeShap:
        from sklearn.linear_model._base import LinearClassifierMixin

        if isinstance(self.stock, LinearClassifierMixin):
            return linear_shap(self.stock.coef_, centre, self.scores)
        # Only shap knows which estimators it takes for trees. The rest are sampled.
        return TreeShap(self.stock, self._output_of_trees)

    def weights(self) -> Weights:
        import skops.io

        archive = skops.io.dumps(self.stock, compression=zipfile.ZIP_STORED)
        return {"estimator.skops": archive}

    @classmethod
    def from_weights(cls, weights: Weights, trust: Collection[str]) -> Self:
        return cls(load_skops(weights["estimator.skops"], trust))

    def _output_of_trees(self, inputs: np.ndarray) -> np.ndarray:
        for kind in type(self.stock).__mro__:
            if arguments := _LOG_ODDS.get(kind.__module__.partition(".")[0]):
                return self.stock.predict(inputs, **arguments)
        return self.scores(inputs)


def load_skops(archive: bytes, trust: Collection[str]) -> Any:
    import skops.io

    archive = with_current_trees(archive)
    needed = skops.io.get_untrusted_types(data=archive)
    if unknown := sorted(set(needed) - _TRUSTED - set(trust)):
        options = " ".join(f"--trust {name}" for name in unknown)
        raise InputError(
            f"Loading this model would import {', '.join(unknown)}. "
            f"If you know that code to be safe, allow it with {options}"
        )
    if trust:
        allow_own_modules()
    return skops.io.loads(archive, trusted=needed)
