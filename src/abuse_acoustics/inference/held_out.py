"""Score each training clip with a copy of the model that did not learn from it."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.models.fitting import rows_where
from abuse_acoustics.models.model import Model, fit_model
from abuse_acoustics.splits.grouping import held_out_folds
from abuse_acoustics.splits.links import held_out_groups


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
    abusive, groups = np.array([clip.abusive for clip in clips]), held_out_groups(clips)
    if not (folds := held_out_folds(clips)):
        raise CannotHoldOut("a class has too few training speakers or recordings to hold any out")
    scores, predicted = np.empty(len(clips)), np.empty(len(clips), bool)
    for held in folds:
        try:
            copy = fit_model(model.classifier, seed, rows_where(rows, ~held), abusive[~held])
            inputs = copy.stacked_inputs(rows_where(rows, held), references=rows)
            scores[held], predicted[held] = copy.predict(inputs)
        except ValueError as error:  # Such as fewer rows than an estimator's neighbours.
            cause = str(error).partition("\n")[0].rstrip(".")
            raise CannotHoldOut(f"the estimator fails on a part of its clips ({cause})") from None
    if not np.isfinite(scores).all():
        raise CannotHoldOut("some held-out scores are not finite")
    return HeldOut(scores, predicted, np.array(groups))
