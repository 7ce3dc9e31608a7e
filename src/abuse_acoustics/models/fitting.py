"""One fit of the grid: learn from a split's train clips, and predict its other clips."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from abuse_acoustics.common.files import replacing
from abuse_acoustics.features.matrix import Matrices
from abuse_acoustics.models.classifier import Classifier
from abuse_acoustics.models.model import Model, Preprocessing, fit_model
from abuse_acoustics.models.picks import memo_file, tuned
from abuse_acoustics.splits.split import Split

ByLanguage = dict[str, np.ndarray]


def fit_and_predict(
    train: list[Path],
    test: list[Path],
    picks: list[Path],
    split: Split,
    classifier: Classifier,
    seed: int,
    memo: Path | None,
    predictions: Path,
) -> None:
    """After a search, `memo` keeps the predictions for any later one that picks the same."""
    classifier = tuned(classifier, picks)
    if (kept := memo and memo_file(memo, classifier.params)) and kept.exists():
        shutil.copyfile(kept, predictions)
        return
    score, labels = predict_split(Matrices(train), Matrices(test), split, classifier, seed)
    with predictions.open("wb") as file:
        np.savez(file, score=score, predicted=labels)
    if kept:
        with replacing(kept) as scratch:
            shutil.copyfile(predictions, scratch)


def predict_split(
    learnt: Matrices, predicted: Matrices, split: Split, classifier: Classifier, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """Scores and labels, in the order of the split's test ids, then its validation ids."""
    rows = learnt.by_language(split.train)
    unlabelled = learnt.by_language(split.reference) if classifier.needs_reference else {}
    model = fit_model(classifier, seed, rows, np.array(split.labels), unlabelled, split.copies)
    parts = []
    if split.test:
        parts.append(
            predict_test(model, split, predicted.by_language(split.test), rows, unlabelled)
        )
    if split.validation:
        validation = predicted.by_language(split.validation)
        parts.append(model.predict(inputs_of(model, validation, rows | unlabelled)))
    score, labels = map(np.concatenate, zip(*parts, strict=True))
    return score, labels


def predict_test(
    model: Model, split: Split, test: ByLanguage, train: ByLanguage, unlabelled: ByLanguage
) -> tuple[np.ndarray, np.ndarray]:
    """`unlabelled` are the split's reference rows. With folds, none serves its own fold."""
    if not (split.reference_folds and model.classifier.needs_reference):
        return model.predict(inputs_of(model, test, train | unlabelled))
    reference_folds, inputs = dict(_cut(split.reference_folds, unlabelled)), []
    for language, folds in _cut(split.test_folds, test):
        rows = test[language].copy()
        for fold in np.unique(folds):
            reference = train.get(language)
            if reference is None:
                reference = unlabelled[language][reference_folds[language] != fold]
            rows[folds == fold] = model.inputs(rows[folds == fold], reference)
        inputs.append(rows)
    return model.predict(np.concatenate(inputs))


def inputs_of(model: Preprocessing, rows: ByLanguage, references: ByLanguage) -> np.ndarray:
    """A language that has no other unlabelled clips is its own reference."""
    return model.stacked_inputs(rows, rows | references)


def rows_where(rows: Mapping[str, np.ndarray], mask: np.ndarray) -> ByLanguage:
    """`mask` runs over all languages' rows, in order. A language with none left is dropped."""
    return {language: rows[language][own] for language, own in _cut(mask, rows) if own.any()}


def _cut(
    values: Sequence | np.ndarray, rows: Mapping[str, np.ndarray]
) -> Iterator[tuple[str, np.ndarray]]:
    """One value per row of all languages, by language."""
    ends = np.cumsum([len(part) for part in rows.values()])
    return zip(rows, np.split(np.asarray(values), ends[:-1]), strict=True)
