"""Holm's correction. Not statsmodels' multipletests, which runs the garbage collector each call."""

import numpy as np


def holm(p: np.ndarray) -> np.ndarray:
    """A NaN is no test: it stays, and costs the others nothing.

    >>> holm(np.array([0.04, np.nan, 0.01, 0.03])).tolist()
    [0.06, nan, 0.03, 0.06]
    """
    order = np.argsort(p)  # NaN goes last.
    corrected = np.maximum.accumulate(p[order] * (np.sum(~np.isnan(p)) - np.arange(len(p))))
    return np.minimum(corrected, 1)[np.argsort(order)]
