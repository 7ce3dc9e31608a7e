"""Scores from counts of decisions. Counts may be arrays, such as one per resample."""

from typing import NamedTuple

import numpy as np
from scipy.stats import rankdata

CHANCE = 0.5


class Counts(NamedTuple):
    abusive: np.ndarray
    other: np.ndarray
    hits: np.ndarray  # abusive clips called abusive
    false_alarms: np.ndarray

    @property
    def recall(self) -> np.ndarray:
        return self.hits / self.abusive

    @property
    def false_positive_rate(self) -> np.ndarray:
        return self.false_alarms / self.other

    @property
    def uar(self) -> np.ndarray:
        """Unweighted average recall: the mean of the two classes' recalls."""
        return (self.recall + 1 - self.false_positive_rate) / 2

    @property
    def f1(self) -> np.ndarray:
        """F1 of the abusive class: 2 TP / (2 TP + FP + FN)."""
        return 2 * self.hits / (self.abusive + self.hits + self.false_alarms)

    @property
    def macro_f1(self) -> np.ndarray:
        mirrored = Counts(
            self.other, self.abusive, self.other - self.false_alarms, self.abusive - self.hits
        )
        return (self.f1 + mirrored.f1) / 2

    @property
    def share_called(self) -> np.ndarray:
        return (self.hits + self.false_alarms) / (self.abusive + self.other)

    @property
    def precision_at_1(self) -> np.ndarray:
        return self._precision_at(0.01)

    @property
    def precision_at_10(self) -> np.ndarray:
        return self._precision_at(0.1)

    def _precision_at(self, prevalence: float) -> np.ndarray:
        """Precision where this share of all recordings is abusive."""
        right = self.recall * prevalence
        return right / (right + self.false_positive_rate * (1 - prevalence))


def count(abusive: np.ndarray, predicted: np.ndarray) -> Counts:
    """Count one set of decisions.

    >>> float(count(np.array([True, True, False]), np.array([True, False, False])).uar)
    0.75
    """
    masks = (abusive, ~abusive, predicted & abusive, predicted & ~abusive)
    return Counts(*(mask.sum(axis=0) for mask in masks))


def auc(abusive: np.ndarray, scores: np.ndarray) -> float:
    """The chance that an abusive clip outscores another one, ties counting half."""
    positives, negatives = int(abusive.sum()), int((~abusive).sum())
    rank_sum = rankdata(scores)[abusive].sum()
    return float((rank_sum - positives * (positives + 1) / 2) / (positives * negatives))
