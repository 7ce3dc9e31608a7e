"""P-values of paired differences. They come from a distribution, so no resamples bound them."""

import numpy as np
from scipy.special import ndtr, stdtr

from abuse_acoustics.evaluation.estimates import Estimate
from abuse_acoustics.evaluation.residuals import degrees_of_freedom, unit_residuals


def paired_p(difference: Estimate) -> float:
    """Two-sided, by a t statistic over speakers. NaN where the difference has no interval.

    Speakers who happen to agree hold no more evidence than independent clips would, so it is at
    least the p-value of McNemar's test.
    """
    if difference.interval.why:
        return np.nan
    if not (size := abs(difference.value)) > 1e-12:
        return 1.0
    scored = difference.terms.weight > 0
    sample, terms = difference.sample.where(scored), difference.terms.where(scored)
    by_speaker, by_clip = map(np.linalg.norm, (unit_residuals(sample, terms), terms.credit))
    with np.errstate(divide="ignore"):
        t_tail = stdtr(degrees_of_freedom(sample, terms.weight), -size / by_speaker)
        return float(2 * max(t_tail, ndtr(-size / by_clip)))
