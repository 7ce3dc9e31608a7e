"""A fitted classifier together with its scaling."""

import os
import pkgutil
import sys
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from abuse_acoustics.models.allocation import returning_freed_memory
from abuse_acoustics.models.classifier import FOREST, XGBOOST, Classifier
from abuse_acoustics.models.kernel_svm import KernelSVC


@dataclass
class Model:
    classifier: Classifier
    estimator: Any = None
    scaler: StandardScaler | None = None

    def inputs(self, rows: np.ndarray, reference: np.ndarray | None = None) -> np.ndarray:
        """What the estimator sees. `reference` is unlabelled rows of the same language."""
        scaler = StandardScaler().fit(reference) if self.classifier.needs_reference else self.scaler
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

    def scores(self, inputs: np.ndarray) -> np.ndarray:
        """Higher for abusive: the decision function, or else the probability."""
        if hasattr(self.estimator, "decision_function"):
            return self.estimator.decision_function(inputs).astype(np.float64)
        return self.estimator.predict_proba(inputs)[:, 1].astype(np.float64)

    def decide(self, inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Scores, and the labels that the estimator's `predict` gives."""
        # For these two, predict would repeat the costly part.
        if self.classifier.estimator == FOREST:
            shares = self.estimator.predict_proba(inputs)
            return shares[:, 1], shares[:, 1] > shares[:, 0]
        scores = self.scores(inputs)
        if type(self.estimator) in (SVC, KernelSVC):
            return scores, scores >= 0
        return scores, self.estimator.predict(inputs) == 1


def fit_model(
    classifier: Classifier, seed: int, rows: Mapping[str, np.ndarray], abusive: np.ndarray
) -> Model:
    """Fit on each language's rows; `abusive` labels them all, in order."""
    model = Model(classifier)
    if classifier.standardize == "train":
        model.scaler = StandardScaler().fit(np.concatenate(list(rows.values())))
    inputs = model.stacked_inputs(rows, references=rows)
    model.estimator = new_estimator(classifier, seed)
    if KernelSVC.suits(model.estimator, *inputs.shape):
        model.estimator = KernelSVC(model.estimator)
    with returning_freed_memory() if classifier.estimator == XGBOOST else nullcontext():
        model.estimator.fit(inputs, abusive.astype(np.int64))
    return model


def estimator_class(import_path: str) -> type:
    """Installed packages come first; a user's own module may also lie in the current folder."""
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    return pkgutil.resolve_name(import_path)


def new_estimator(classifier: Classifier, seed: int) -> Any:
    # An estimator without random_state may still draw from NumPy's global generator.
    np.random.seed(seed)
    estimator = estimator_class(classifier.estimator)(**classifier.params)
    if "random_state" in estimator.get_params():
        estimator.set_params(random_state=seed)
    return estimator
