"""Pick a classifier's parameters by UAR, on folds of one fit's own training clips."""

import json
import pickle
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from abuse_acoustics.common.files import replacing
from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.corpus.splits import groups_of
from abuse_acoustics.features.matrix import Matrices
from abuse_acoustics.models.classifier import Classifier
from abuse_acoustics.models.fitting import ByLanguage, inputs_of, rows_where
from abuse_acoustics.models.model import fit_preprocessing, new_estimator
from abuse_acoustics.models.picks import Pick, memo_file
from abuse_acoustics.models.selection import ModelName
from abuse_acoustics.splits.grouping import speaker_folds
from abuse_acoustics.splits.links import holds_out_speakers

Fold = tuple[np.ndarray, np.ndarray]  # masks of the rows to learn from, and to score


def search_parameters(
    features: list[Path],
    clips: list[Clip],
    serves_new_language: bool,
    model: ModelName,
    classifier: Classifier,
    seed: int,
    memo: Path,
    pick: Path,
) -> None:
    """`memo` keeps each candidate's score, so that a later search tries only its new ones."""
    folds_of, folds = inner_folds(clips, serves_new_language)
    if new := [one for one in classifier.candidates if not memo_file(memo, one).exists()]:
        rows = Matrices(features).by_language([clip.id for clip in clips])
        abusive = np.array([clip.abusive for clip in clips])
        uars = [_uars(classifier, new, seed, rows, abusive, fold) for fold in folds]
        for values, of_folds in zip(new, zip(*uars, strict=True), strict=True):
            with replacing(memo_file(memo, values)) as scratch:
                scratch.write_text(json.dumps(np.mean(of_folds)))
    tried = [(one, json.loads(memo_file(memo, one).read_text())) for one in classifier.candidates]
    best = max(tried, key=lambda pair: pair[1])  # The first of equals, as in GridSearchCV.
    pick.write_bytes(pickle.dumps(Pick(model, *best, folds_of, len(folds))))


def inner_folds(clips: Sequence[Clip], serves_new_language: bool) -> tuple[str, list[Fold]]:
    """What is held out, and the folds. One that leaves a class out of training is passed over."""
    abusive = np.array([clip.abusive for clip in clips])

    def usable(folds: Iterator[Fold]) -> list[Fold]:
        return [(learnt, held) for learnt, held in folds if len(set(abusive[learnt])) == 2]

    if serves_new_language and len(folds := usable(_language_folds(clips))) > 1:
        return "languages", folds
    folds_of = "speakers" if holds_out_speakers(clips) else "recordings"
    return folds_of, usable((~held, held) for held in speaker_folds(clips))


def _language_folds(clips: Sequence[Clip]) -> Iterator[Fold]:
    """A held-out language takes its speakers' clips in other languages out of training too."""
    languages, groups = np.array([clip.language for clip in clips]), np.array(groups_of(clips))
    for held in (languages == name for name in np.unique(languages)):
        yield ~np.isin(groups, groups[held]), held


def _uars(
    classifier: Classifier,
    candidates: list[dict[str, Any]],
    seed: int,
    rows: ByLanguage,
    abusive: np.ndarray,
    fold: Fold,
) -> list[float]:
    """The fold is scaled once for all candidates. With one class in it, its UAR is that recall."""
    (learnt, train), (held, test) = ((mask, rows_where(rows, mask)) for mask in fold)
    scaling = fit_preprocessing(classifier, train)
    stocks = (new_estimator(classifier.at(values), seed) for values in candidates)
    inputs, labels = scaling.stacked_inputs(train, train), abusive[learnt].astype(np.int64)
    tested, truth = inputs_of(scaling, test, train), abusive[held]
    return [
        float(np.mean([np.mean(predicted[truth == one] == one) for one in np.unique(truth)]))
        for predicted in classifier.implementation.predict_each(stocks, inputs, labels, tested)
    ]
