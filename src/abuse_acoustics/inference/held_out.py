"""Score each training clip with a copy of the model that did not learn from it."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold

from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.models.model import Model, fit_model

_FOLDS = 5


class HeldOut(NamedTuple):
    """One entry per training clip."""

    scores: np.ndarray
    predicted: np.ndarray  # at the estimator's own threshold
    groups: np.ndarray  # clips of one group were held out together


class CannotHoldOut(Exception):
    """The message says why, in words for the model card."""


def held_out_scores(
    model: Model, seed: int, rows: Mapping[str, np.ndarray], clips: list[Clip]
) -> HeldOut:
    abusive, groups = np.array([clip.abusive for clip in clips]), _groups(clips)
    languages = np.array([clip.language for clip in clips])

    def rows_where(mask: np.ndarray) -> dict[str, np.ndarray]:
        return {name: part[mask[languages == name]] for name, part in rows.items()}

    scores, predicted = np.empty(len(clips)), np.empty(len(clips), bool)
    for held in _folds(abusive, groups):
        try:
            copy = fit_model(model.classifier, seed, rows_where(~held), abusive[~held])
            inputs = copy.stacked_inputs(rows_where(held), references=rows)
            scores[held], predicted[held] = copy.predict(inputs)
        except ValueError as error:  # Such as fewer rows than an estimator's neighbours.
            cause = str(error).partition("\n")[0].rstrip(".")
            raise CannotHoldOut(f"the estimator fails on a part of its clips ({cause})") from None
    if not np.isfinite(scores).all():
        raise CannotHoldOut("some held-out scores are not finite")
    return HeldOut(scores, predicted, groups)


def holds_out_speakers(clips: list[Clip]) -> bool:
    """Otherwise recordings are held out, and the copies have learnt from the same voices."""
    return len({clip.speaker for clip in clips} - {""}) > 1


def _groups(clips: list[Clip]) -> np.ndarray:
    by_speaker = holds_out_speakers(clips)
    names = [(by_speaker and clip.speaker) or clip.audio.digest for clip in clips]
    return np.unique(names, return_inverse=True)[1]


def _folds(abusive: np.ndarray, groups: np.ndarray) -> list[np.ndarray]:
    count = min(_FOLDS, groups.max() + 1, abusive.sum(), (~abusive).sum())
    if count > 1:
        parts = StratifiedGroupKFold(count).split(abusive, abusive, groups)
        masks = [np.isin(np.arange(len(groups)), held) for _, held in parts if len(held)]
        if all(len(set(abusive[~held])) == 2 for held in masks):
            return masks
    raise CannotHoldOut("a class has too few training speakers or recordings to hold any out")
