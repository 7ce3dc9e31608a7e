"""One fit of the grid: train on some languages, and keep each test clip's result."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from abuse_acoustics.features.blocks import read_blocks
from abuse_acoustics.models.model import Model, fit_model
from abuse_acoustics.models.training import Training


class Fitted(NamedTuple):
    model: Model
    train_rows: dict[str, np.ndarray]
    test_rows: dict[str, np.ndarray]
    test_inputs: np.ndarray

    def centre(self) -> np.ndarray:
        """The mean training input."""
        return self.model.stacked_inputs(self.train_rows, self.train_rows).mean(axis=0)


def carry_out(training: Training) -> Fitted:
    rows = read_blocks(training.train)
    model = fit_model(training.classifier, training.seed, rows, np.array(training.abusive))
    unseen = {name: path for name, path in training.references.items() if name not in rows}
    test_rows = read_blocks(training.test)
    return Fitted(
        model, rows, test_rows, model.stacked_inputs(test_rows, rows | read_blocks(unseen))
    )


def fit_and_predict(training: Training, predictions: Path) -> None:
    fitted = carry_out(training)
    scores, predicted = fitted.model.predict(fitted.test_inputs)
    with predictions.open("wb") as file:
        np.savez(file, score=scores, predicted=predicted)
