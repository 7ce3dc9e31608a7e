"""How an exported model's raw scores become probabilities and labels."""

from typing import NamedTuple

import numpy as np

# Beyond these log-odds a probability is within 3e-7 of 0 or 1.
_NEAR_CERTAIN = 15.0


class Platt(NamedTuple):
    slope: float  # positive
    intercept: float

    def probabilities(self, scores: np.ndarray | float) -> np.ndarray:
        """The logistic curve, with tails so slow that no two scores round to the same 0 or 1."""
        log_odds = self.slope * scores + self.intercept
        inner = np.clip(log_odds, -_NEAR_CERTAIN, _NEAR_CERTAIN)
        tail = np.sign(log_odds) * np.log1p(np.log1p(np.abs(log_odds - inner)))
        odds = np.exp(-np.abs(inner + tail))
        lesser = odds / (1 + odds)
        return np.where(log_odds > 0, 1 - lesser, lesser)

    def score_at(self, probability: float) -> float:
        with np.errstate(divide="ignore"):
            log_odds = np.log(probability) - np.log1p(-probability)
        return float((log_odds - self.intercept) / self.slope)


class DecisionRule(NamedTuple):
    """Labels come from raw scores, so no calibration can reorder or tie them."""

    platt: Platt | None
    threshold: float | None  # abusive above this raw score; None for the estimator's own
    why_no_probability: str = ""
    gives_labels: bool = True
