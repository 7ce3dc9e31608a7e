"""Scores with 95% intervals, and their means and paired differences."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from abuse_acoustics.evaluation.bootstrap import bounds
from abuse_acoustics.evaluation.metrics import Counts, count
from abuse_acoustics.evaluation.residuals import Terms
from abuse_acoustics.evaluation.sample import Sample

FEWEST_SPEAKERS = 5  # in each class, for an interval
ROUGH_UNDER = 10  # speakers or clips
_CLASS_NAMES = {True: "positive", False: "negative"}  # true whatever the corpus calls them
_ONE_CLASS_METRICS = {"recall": [True], "false_positive_rate": [False]}
_STEP = 1e-4
# F1 = 0 does not depend on the non-abusive clips, but they still count as scored.
_LEAST_WEIGHT = 1e-12


class Interval(NamedTuple):
    """The bounds are NaN exactly when `why` says why they cannot be estimated."""

    value: float
    low: float = np.nan
    high: float = np.nan
    why: str = ""
    units: int = 0  # speakers, and clips whose speaker is unknown

    @property
    def too_few(self) -> bool:
        return self.units < ROUGH_UNDER

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0

    def columns(self, name: str) -> dict[str, float]:
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}


@dataclass(frozen=True)
class Estimate:
    """A score that still knows each clip's part in it, so that it can be paired and averaged."""

    value: float
    sample: Sample
    terms: Terms
    resamples: int
    lowest: float = 0.0
    undefined: str = ""  # why there is no value

    @cached_property
    def interval(self) -> Interval:
        scored = self.terms.weight > 0
        sample = self.sample.where(scored)
        units = len(np.unique(sample.unit))
        if why := self.undefined or _lack_of_speakers(sample):
            return Interval(self.value, why=why, units=units)
        ends = bounds(self.value, self.lowest, sample, self.terms.where(scored), self.resamples)
        return Interval(self.value, *ends, units=units)

    def minus(self, other: Estimate) -> Estimate:
        """The paired difference of two scores of the same clips."""
        mine, theirs = self.terms, other.terms
        terms = Terms(
            (mine.weight + theirs.weight) / 2,
            mine.credit - theirs.credit,
            mine.influence - theirs.influence,
        )
        undefined = self.undefined or other.undefined
        return replace(
            self, value=self.value - other.value, terms=terms, lowest=-1.0, undefined=undefined
        )


def estimate(
    metric: str,
    sample: Sample,
    predicted: np.ndarray,
    resamples: int,
    rows: np.ndarray | None = None,
) -> Estimate:
    """A metric of `Counts`, averaged over the fits.

    `predicted` has a column per fit, and a row for each of the sample's `rows` (default: all).
    """
    rows = np.arange(len(predicted)) if rows is None else rows
    abusive, terms = sample.abusive[rows], Terms(*np.zeros((3, len(sample.abusive))))
    labels = _ONE_CLASS_METRICS.get(metric, [True, False])
    if missing := [_CLASS_NAMES[label] for label in labels if label not in abusive]:
        kind = f" of the {missing[0]} class" if len(rows) else ""
        return Estimate(np.nan, sample, terms, resamples, undefined=f"no test clip{kind} is left")
    counts = count(abusive[:, None], predicted)
    for label in labels:
        of_class, called = rows[abusive == label], predicted[abusive == label]
        if_called, if_not = (_slope(metric, counts, label, call) for call in (True, False))
        influence = np.where(called, if_called, if_not)
        terms.weight[of_class] = max(np.abs(if_called - if_not).mean(), _LEAST_WEIGHT)
        terms.credit[of_class] = (influence - np.minimum(if_called, if_not)).mean(axis=1)
        terms.influence[of_class] = influence.mean(axis=1)
    return Estimate(float(getattr(counts, metric).mean()), sample, terms, resamples)


def estimate_share(sample: Sample, marked: np.ndarray, resamples: int) -> Estimate:
    """The share of clips that are marked, whatever their class."""
    one_class = sample._replace(abusive=np.ones(len(marked), bool))
    return estimate("recall", one_class, marked, resamples)


def mean_of(estimates: Sequence[Estimate]) -> Estimate:
    """The mean of those that have a value."""
    defined = [one for one in estimates if not one.undefined]
    if not defined:
        return estimates[0]
    terms = Terms(*np.mean([one.terms for one in defined], axis=0))
    return replace(defined[0], value=float(np.mean([one.value for one in defined])), terms=terms)


def _slope(metric: str, counts: Counts, abusive: bool, called: bool) -> np.ndarray:
    """The metric's derivative by the number of clips with this class and decision."""
    clip = np.array(count(np.array([abusive]), np.array([called]))) * _STEP
    more, fewer = (Counts(*map(np.add, counts, step, strict=True)) for step in (clip, -clip))
    return (getattr(more, metric) - getattr(fewer, metric)) / (2 * _STEP)


def _lack_of_speakers(sample: Sample) -> str:
    labels = np.unique(sample.abusive).tolist()
    for label in reversed(labels):
        of_class = sample.where(sample.abusive == label)
        speakers = len(np.unique(of_class.unit))
        if speakers < FEWEST_SPEAKERS and of_class.has_speaker.any():
            who = "1 test speaker has" if speakers == 1 else f"{speakers} test speakers have"
            what = (
                f"clips of the {_CLASS_NAMES[label]} class"
                if len(labels) > 1
                else "clips that count"
            )
            return f"only {who} {what}, and an interval needs {FEWEST_SPEAKERS}"
    return ""
