"""Score one model's decisions on test clips, per language and over all."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.evaluation.estimates import Estimate, Interval, estimate
from abuse_acoustics.evaluation.leakage import repeats_audio
from abuse_acoustics.evaluation.metrics import count
from abuse_acoustics.evaluation.residuals import unit_residuals
from abuse_acoustics.evaluation.sample import sample_of
from abuse_acoustics.splits.conditions import ALL

_METRICS = ("uar", "f1", "recall", "false_positive_rate")
_PREVALENCES = {"precision_at_1": 0.01, "precision_at_10": 0.1}


class DecisionScores(NamedTuple):
    language: str  # or ALL
    clips: int  # that were scored
    left_out: int
    false_positives: int
    intervals: dict[str, Interval]  # by the names in _METRICS and _PREVALENCES


def score_decisions(
    test: Sequence[Clip], predicted: np.ndarray, train: Iterable[Clip], resamples: int
) -> list[DecisionScores]:
    """A row per language, then one for all. Test clips whose audio is in `train` are left out."""
    sample, repeated = sample_of(test), repeats_audio(test, train)
    languages = np.array([clip.language for clip in test])
    parts = [(name, languages == name) for name in sorted({clip.language for clip in test})]
    found = []
    for name, part in [*parts, (ALL, np.ones(len(test), bool))]:
        scored, called = sample.where(part & ~repeated), predicted[part & ~repeated]
        rates = {one: estimate(one, scored, called[:, None], resamples) for one in _METRICS}
        intervals = {metric: rate.interval for metric, rate in rates.items()} | {
            metric: precision_at(prevalence, rates["recall"], rates["false_positive_rate"])
            for metric, prevalence in _PREVALENCES.items()
        }
        false_positives = int(count(scored.abusive, called).false_positives)
        left_out = int((part & repeated).sum())
        found.append(DecisionScores(name, len(called), left_out, false_positives, intervals))
    return found


def precision_at(prevalence: float, recall: Estimate, false_positive_rate: Estimate) -> Interval:
    """Precision where this share of all recordings is abusive.

    It is so steep near a false-positive rate of 0 that its bounds come from those of the two rates.
    """
    true, false = recall.interval, false_positive_rate.interval
    units = min(true.units, false.units)
    if true.value == false.value == 0:
        return Interval(np.nan, why="no test clip was predicted to be positive", units=units)
    odds = prevalence / (1 - prevalence)
    value = odds * true.value / (odds * true.value + false.value)
    if why := true.why or false.why:
        return Interval(value, why=why, units=units)
    correlation = _correlation(recall, false_positive_rate)
    least, least_inverse = (
        _least_ratio(*pair, correlation) for pair in ((true, false), (false, true))
    )
    low, high = odds * least / (odds * least + 1), odds / (odds + least_inverse)
    return Interval(value, min(low, value), max(high, value), units=units)


def _least_ratio(top: Interval, bottom: Interval, correlation: float) -> float:
    """The lower bound of a ratio, from the bounds of its parts (Donner and Zou's MOVER)."""
    down, up = top.value - top.low, bottom.high - bottom.value
    a, c = bottom.value**2 - up**2, top.value**2 - down**2
    b = top.value * bottom.value - correlation * down * up
    return float(c / (b + np.sqrt(max(b**2 - a * c, 0)))) if c > 0 else 0.0


def _correlation(first: Estimate, second: Estimate) -> float:
    by_unit = np.zeros((2, first.sample.unit.max() + 1))
    for residuals, one in zip(by_unit, (first, second), strict=True):
        scored = one.terms.weight > 0
        sample = one.sample.where(scored)
        residuals[np.unique(sample.unit)] = unit_residuals(sample, one.terms.where(scored))
    scale = np.sqrt(np.square(by_unit).sum(axis=1).prod())
    # A gain from a positive correlation is not taken: few speakers show it badly.
    return min(float(by_unit.prod(axis=0).sum() / scale), 0.0) if scale > 1e-12 else 0.0
