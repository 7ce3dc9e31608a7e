"""Scores from counts of decisions. Counts may be arrays, such as one per fit."""

from typing import NamedTuple

import numpy as np
from scipy.stats import rankdata

CHANCE = 0.5


class Counts(NamedTuple):
    positives: np.ndarray
    negatives: np.ndarray
    true_positives: np.ndarray
    false_positives: np.ndarray

    @property
    def recall(self) -> np.ndarray:
        return self.true_positives / self.positives

    @property
    def false_positive_rate(self) -> np.ndarray:
        return self.false_positives / self.negatives

    @property
    def uar(self) -> np.ndarray:
        """Unweighted average recall: the mean of the two classes' recalls."""
        return (self.recall + 1 - self.false_positive_rate) / 2

    @property
    def f1(self) -> np.ndarray:
        """F1 of the abusive class: 2 TP / (2 TP + FP + FN)."""
        return (
            2 * self.true_positives / (self.positives + self.true_positives + self.false_positives)
        )

    @property
    def macro_f1(self) -> np.ndarray:
        mirrored = Counts(
            self.negatives,
            self.positives,
            self.negatives - self.false_positives,
            self.positives - self.true_positives,
        )
        return (self.f1 + mirrored.f1) / 2


def count(abusive: np.ndarray, predicted: np.ndarray) -> Counts:
    """Count decisions, which have a row per clip.

    >>> float(count(np.array([True, True, False]), np.array([True, False, False])).uar)
    0.75
    """
    masks = (abusive, ~abusive, predicted & abusive, predicted & ~abusive)
    return Counts(*(mask.sum(axis=0) for mask in masks))


def auc(abusive: np.ndarray, scores: np.ndarray) -> float:
    """The chance that an abusive clip outscores another one, ties counting half."""
    positives, negatives = int(abusive.sum()), int((~abusive).sum())
    if not positives or not negatives:
        return np.nan
    # Not roc_auc_score: checking its arguments takes several times as long as this.
    rank_sum = rankdata(scores)[abusive].sum()
    return float((rank_sum - positives * (positives + 1) / 2) / (positives * negatives))
