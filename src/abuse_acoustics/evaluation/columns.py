"""The columns that several result tables share."""

import numpy as np

from abuse_acoustics.evaluation.cells import Mean
from abuse_acoustics.evaluation.estimates import Estimate, Interval

Pair = tuple[str, str]  # feature set and classifier
Columns = dict[str, object]


def named(model: Pair, prefix: str = "") -> Columns:
    return {f"{prefix}feature_set": model[0], f"{prefix}classifier": model[1]}


def unheard_columns(name: str, interval: Interval | None) -> Columns:
    """Empty where the split keeps speakers apart, so that every study has the same columns."""
    found = interval or Interval(np.nan)
    return {**found.columns(f"{name}_unheard"), "why_unheard": found.why}


def unheard_uar(mean: Mean) -> Interval | None:
    return mean.uar_unheard.interval if mean.uar_unheard else None


def paired(first: Mean, second: Mean) -> tuple[Estimate, Estimate | None]:
    """The difference in UAR on all test speakers, and on the unheard ones."""
    overall = first.uar.minus(second.uar)
    if first.uar_unheard and second.uar_unheard:
        return overall, first.uar_unheard.minus(second.uar_unheard)
    return overall, None


def uar_differences(first: Mean, second: Mean) -> tuple[Interval, Interval | None]:
    overall, unheard = paired(first, second)
    return overall.interval, unheard.interval if unheard else None
