"""The bounds of a 95% interval: the outermost of three, since each fails where another holds."""

from functools import cache

import numpy as np
from scipy.special import ndtri, stdtrit

from abuse_acoustics.evaluation.residuals import (
    Terms,
    codes,
    decision_residuals,
    degrees_of_freedom,
    unit_residuals,
)
from abuse_acoustics.evaluation.sample import Sample

# With more units the resampled sum is as good as normal, and resamples only cost memory.
_MOST_RESAMPLED = 1024
# After this many errors, how they fall among the speakers counts as half known.
_TELLING_ERRORS = 2


def bounds(
    value: float, lowest: float, sample: Sample, terms: Terms, resamples: int
) -> tuple[float, float]:
    """`value` can lie between `lowest` and 1."""
    residuals = unit_residuals(sample, terms)
    t = stdtrit(degrees_of_freedom(sample, terms.weight), 0.975)
    resampled = value + t / ndtri(0.975) * _percentiles(residuals, resamples)
    if lowest == 0 and 0 < sample.abusive.mean() < 1:
        # Towards a score's nearer limit resamples overshoot and Wilson's bound holds, unless so few
        # clips keep the score from that limit that resamples reach it. The rate of one class, whose
        # errors cluster more, needs both bounds.
        is_outward = (resampled - value) * (value - 0.5) > 0
        resampled = resampled[~is_outward | (resampled <= 0) | (resampled >= 1)]
    ends = [
        *resampled,
        *_wilson(value, lowest, np.square(residuals).sum(), t),
        *value + _unseen(lowest, sample, terms),
    ]
    return float(max(min(ends), lowest)), float(min(max(ends), 1.0))


def _percentiles(residuals: np.ndarray, resamples: int) -> np.ndarray:
    """The bootstrap of the units' residuals. Unlike one of their clips, it cannot lose a class."""
    if len(residuals) > _MOST_RESAMPLED:
        return ndtri([0.025, 0.975]) * np.sqrt(np.square(residuals).sum())
    copies = _extra_copies(resamples)[: len(residuals)]
    # Not a matrix product, whose last digits depend on the number of threads.
    return np.percentile(np.einsum("u,ur->r", residuals, copies), [2.5, 97.5])


@cache
def _extra_copies(resamples: int) -> np.ndarray:
    """How often each unit is in each resample, less the once that it is in the sample."""
    return np.random.default_rng(0).poisson(1, (_MOST_RESAMPLED, resamples)) - 1.0


def _wilson(value: float, lowest: float, variance: float, t: float) -> np.ndarray:
    """Wilson's interval at the effective sample size: near an end, a sample varies too little."""
    below, above = value - lowest, 1 - value
    if below * above < 1e-12:
        return np.array([value, value])
    pull = t**2 * variance / (below * above)
    middle = (lowest + 1) / 2
    half_width = np.sqrt(t**2 * variance + (pull * (1 - middle)) ** 2)
    return (value + pull * middle + np.array([-half_width, half_width])) / (1 + pull)


def _unseen(lowest: float, sample: Sample, terms: Terms) -> np.ndarray:
    """The rule of three: n units miss, one time in 20, a kind that makes up 3/n of all.

    n counts speakers where no error shows how errors cluster, and nears the clips as more do.
    """
    residuals, changes = decision_residuals(sample, terms), []
    for part in (sample.abusive, ~sample.abusive, np.ones(len(residuals), bool)):
        if not part.any():
            continue
        unit, weight, credit = codes(sample.unit[part]), terms.weight[part], terms.credit[part]
        total = weight.sum()
        clips, units = (total**2 / np.square(w).sum() for w in (weight, np.bincount(unit, weight)))
        errors = np.square(np.bincount(unit, residuals[part]) * clips / total).sum()
        n = units * (clips / units) ** (errors / (errors + _TELLING_ERRORS))
        missed = 1 - 0.05 ** (1 / n)
        changes += [missed * (end * total - credit.sum()) for end in (lowest, 1)]
    return np.array(changes)
