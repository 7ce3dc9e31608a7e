"""The forests of scikit-learn-intelex, kept as any other forest, so scoring does without it."""

from typing import Any

import numpy as np

from abuse_acoustics.models.estimators.forest import Forest


class IntelForest(Forest):
    """With `class_weight`, Intel would weigh the leaves again; here each tree has one vote."""

    @staticmethod
    def proportions_of(tree: Any) -> np.ndarray:
        """Intel predicts from a leaf's proportions, but shows only its winner and Gini impurity."""
        shown = tree.value[:, 0]
        margin = np.sqrt(np.maximum(1 - 2 * tree.impurity, 0))[:, None]
        shows_only_winner = (shown.max(axis=1) == 1)[:, None]
        return np.where(shows_only_winner, 0.5 + (shown - 0.5) * margin, shown)
