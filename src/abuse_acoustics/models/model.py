"""A fitted classifier together with its scaling."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from abuse_acoustics.models.classifier import Classifier
from abuse_acoustics.models.estimators.base import Estimator
from abuse_acoustics.models.importing import estimator_class
from abuse_acoustics.models.scaling import Scaler


@dataclass
class Preprocessing:
    """From feature rows to what the estimator sees."""

    classifier: Classifier
    scaler: Scaler | None

    def inputs(self, rows: np.ndarray, reference: np.ndarray | None = None) -> np.ndarray:
        """`reference` is unlabelled rows of the same language."""
        scaler = self.scaler
        if self.classifier.needs_reference:
            assert reference is not None
            scaler = Scaler.fit(reference)
        if scaler is None:
            return rows
        scaled, limit = scaler.transform(rows), self.classifier.clip
        return scaled.clip(-limit, limit, out=scaled) if limit else scaled

    def stacked_inputs(
        self, rows: Mapping[str, np.ndarray], references: Mapping[str, np.ndarray]
    ) -> np.ndarray:
        """The inputs of several languages, in order."""
        return np.concatenate(
            [self.inputs(part, references.get(name)) for name, part in rows.items() if len(part)]
        )


@dataclass
class Model(Preprocessing):
    estimator: Estimator

    def scores(self, inputs: np.ndarray) -> np.ndarray:
        """Higher for abusive: the decision function, or else the probability."""
        return self.estimator.scores(inputs)

    def predict(self, inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Scores, and the labels at the estimator's own threshold."""
        return self.estimator.predict(inputs)


def fit_model(
    classifier: Classifier,
    seed: int,
    rows: Mapping[str, np.ndarray],
    abusive: np.ndarray,
    references: Mapping[str, np.ndarray] | None = None,
    copies: Sequence[int] = (),
) -> Model:
    """Fit on each language's rows; `abusive` labels them all, in order, and `copies` weighs them.

    A language that is not in `references` is its own. Scaling counts each row once.
    """
    scaling = fit_preprocessing(classifier, rows)
    inputs = scaling.stacked_inputs(rows, {**rows, **(references or {})})
    stock, labels = new_estimator(classifier, seed), abusive.astype(np.int64)
    if copies:
        inputs, labels = inputs.repeat(copies, axis=0), labels.repeat(copies)
    return Model(classifier, scaling.scaler, classifier.implementation.fit(stock, inputs, labels))


def fit_preprocessing(classifier: Classifier, rows: Mapping[str, np.ndarray]) -> Preprocessing:
    if classifier.standardize != "train":
        return Preprocessing(classifier, None)
    return Preprocessing(classifier, Scaler.fit(np.concatenate(list(rows.values()))))


def new_estimator(classifier: Classifier, seed: int) -> Any:
    """The library's own object, unfitted."""
    assert not classifier.search, "Its values must be picked first: see models.picks.tuned."
    # An estimator without random_state may still draw from NumPy's global generator.
    np.random.seed(seed)
    estimator = estimator_class(classifier.estimator)(**classifier.params)
    if "random_state" in estimator.get_params():
        estimator.set_params(random_state=seed)
    return estimator
