"""Turn raw scores into probabilities and choose a threshold, from training rows alone."""

import zlib
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.models.model import Model, fit_model

FOLDS = 5


class Calibration(NamedTuple):
    slope: float
    intercept: float
    threshold: float  # a clip is called abusive when its probability is over this

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        return expit(self.slope * scores + self.intercept)


def calibrate(
    scores: np.ndarray, abusive: np.ndarray, false_positive_rate: float | None
) -> Calibration:
    """Platt scaling. For calibrated probabilities, UAR peaks where the threshold is the share
    of abusive clips, so that needs no search over noisy scores.
    """
    positives, negatives = abusive.sum(), (~abusive).sum()
    targets = np.where(abusive, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    curve = LogisticRegression(C=1e9, tol=1e-8, max_iter=1000).fit(
        np.tile(scores, 2)[:, None],
        np.repeat([1, 0], len(scores)),
        sample_weight=np.concatenate([targets, 1 - targets]),
    )
    found = Calibration(float(curve.coef_[0, 0]), float(curve.intercept_[0]), float(abusive.mean()))
    if false_positive_rate is None:
        return found
    highest_first = np.sort(found.probabilities(scores[~abusive]))[::-1]
    return found._replace(threshold=float(highest_first[int(false_positive_rate * negatives)]))


def held_out_scores(
    model: Model, seed: int, rows: Mapping[str, np.ndarray], clips: list[Clip]
) -> np.ndarray:
    """Score each training clip with a copy of the model that has not heard its speaker."""
    abusive, folds = np.array([clip.abusive for clip in clips]), assign_folds(clips)
    languages = np.array([clip.language for clip in clips])

    def rows_where(mask: np.ndarray) -> dict[str, np.ndarray]:
        return {name: part[mask[languages == name]] for name, part in rows.items()}

    scores = np.empty(len(clips))
    for fold in np.unique(folds):
        held = folds == fold
        # In a tiny corpus one fold can hold a whole class, and nothing can be fitted without it.
        can_fit = len(set(abusive[~held])) == 2
        copy = (
            fit_model(model.classifier, seed, rows_where(~held), abusive[~held])
            if can_fit
            else model
        )
        scores[held] = copy.scores(copy.stacked_inputs(rows_where(held), references=rows))
    return scores


def assign_folds(clips: list[Clip]) -> np.ndarray:
    """Deal out whole speakers, or recordings where speakers are few, evenly by label."""
    by_speaker = len({clip.speaker or clip.audio.digest for clip in clips}) >= FOLDS
    units = [(by_speaker and clip.speaker) or clip.audio.digest for clip in clips]
    labels = defaultdict(list)
    for unit, clip in zip(units, clips, strict=True):
        labels[unit].append(clip.abusive)
    order = sorted(labels, key=lambda unit: (np.mean(labels[unit]), zlib.crc32(unit.encode())))
    fold_of = {unit: place % FOLDS for place, unit in enumerate(order)}
    return np.array([fold_of[unit] for unit in units])
