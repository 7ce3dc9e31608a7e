"""One fit of the grid: learn from a split's train clips, and predict its other clips."""

from pathlib import Path

import numpy as np

from abuse_acoustics.features.matrix import Matrices
from abuse_acoustics.models.classifier import Classifier
from abuse_acoustics.models.model import Model, fit_model
from abuse_acoustics.splits.split import Split

ByLanguage = dict[str, np.ndarray]


def fit_and_predict(
    train: list[Path],
    test: list[Path],
    split: Split,
    classifier: Classifier,
    seed: int,
    predictions: Path,
) -> None:
    """The predictions are in the order of the split's test ids, then its validation ids."""
    learnt, predicted = Matrices(train), Matrices(test)
    rows = learnt.by_language(split.train)
    model = fit_model(classifier, seed, rows, np.array(split.labels))
    references = rows | (learnt.by_language(split.reference) if classifier.needs_reference else {})
    parts = [
        model.predict(inputs_of(model, predicted.by_language(ids), references))
        for ids in (split.test, split.validation)
        if ids
    ]
    score, labels = map(np.concatenate, zip(*parts, strict=True))
    with predictions.open("wb") as file:
        np.savez(file, score=score, predicted=labels)


def inputs_of(model: Model, rows: ByLanguage, references: ByLanguage) -> np.ndarray:
    """A language that has no other unlabelled clips is its own reference."""
    return model.stacked_inputs(rows, rows | references)
