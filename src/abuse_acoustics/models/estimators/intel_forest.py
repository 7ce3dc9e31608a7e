"""The forests of scikit-learn-intelex, kept as any other forest, so scoring does without it."""

from dataclasses import replace
from typing import Any, Self

import numpy as np

from abuse_acoustics.models.estimators.base import TreeShap
from abuse_acoustics.models.estimators.forest import Forest


class IntelForest(Forest):
    """With `class_weight`, a leaf's vote counts as much as its training rows weigh on average."""

    @classmethod
    def fit(cls, stock: Any, inputs: np.ndarray, labels: np.ndarray) -> Self:
        from sklearn.utils.class_weight import compute_class_weight

        forest = super().fit(stock, inputs, labels)
        # For settings that Intel lacks, scikit-learn has grown the trees and would predict.
        if stock.class_weight is None or not hasattr(stock, "_onedal_estimator"):
            return forest
        setting = "balanced" if isinstance(stock.class_weight, str) else stock.class_weight
        weights = compute_class_weight(setting, classes=np.array([0, 1]), y=labels)
        rows_per_weight = (forest.proportions / weights).sum(axis=1, keepdims=True)
        return replace(forest, proportions=forest.proportions / rows_per_weight)

    @staticmethod
    def proportions_of(tree: Any) -> np.ndarray:
        """Intel predicts from a leaf's proportions, but shows only its winner and Gini impurity."""
        shown = tree.value[:, 0]
        margin = np.sqrt(np.maximum(1 - 2 * tree.impurity, 0))[:, None]
        shows_only_winner = (shown.max(axis=1) == 1)[:, None]
        return np.where(shows_only_winner, 0.5 + (shown - 0.5) * margin, shown)

    def predict(self, inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        other, abusive = self.mean_votes(inputs)
        return abusive / (other + abusive), abusive > other

    def shap(self, centre: np.ndarray) -> TreeShap:
        """A share of weighted votes is no sum over trees. Half their margin, which decides, is."""
        margins = (self.proportions - self.proportions[:, ::-1]) / 2
        return Forest(**vars(self) | {"proportions": margins}).shap(centre)
