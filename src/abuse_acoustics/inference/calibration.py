"""Choose a model's probabilities and threshold, from training rows alone."""

from collections.abc import Mapping

import numpy as np
from scipy.special import stdtrit
from scipy.stats import rankdata
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score

from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.inference.decision_rule import DecisionRule, Platt
from abuse_acoustics.inference.held_out import CannotHoldOut, HeldOut, held_out_scores
from abuse_acoustics.models.model import Model

_FEWEST_PER_CLASS = 10
_CONFIDENCE = 0.975
# The curve's threshold may cost this much UAR on the training clips, against the estimator's own.
_MOST_UAR_LOST = 0.05


def decision_rule(
    model: Model,
    seed: int,
    rows: Mapping[str, np.ndarray],
    clips: list[Clip],
    false_positive_rate: float | None,
) -> DecisionRule:
    """`rows` are the model's training rows by language, and `clips` are theirs, in order."""
    try:
        held_out = held_out_scores(model, seed, rows, clips)
    except CannotHoldOut as cause:
        return DecisionRule(None, None, str(cause))
    abusive = np.array([clip.abusive for clip in clips])
    rule = calibrate(held_out, model.predict(model.stacked_inputs(rows, rows)), abusive)
    if false_positive_rate is None:
        return rule
    return rule._replace(threshold=threshold_for(false_positive_rate, held_out.scores[~abusive]))


def calibrate(
    held_out: HeldOut, in_sample: tuple[np.ndarray, np.ndarray], abusive: np.ndarray
) -> DecisionRule:
    """Platt scaling, where the data bear it out. `in_sample` is the final model's prediction.

    For calibrated probabilities, UAR peaks where the threshold is the proportion of abusive clips,
    so that needs no search over noisy scores.
    """
    if min(abusive.sum(), (~abusive).sum()) < _FEWEST_PER_CLASS:
        return DecisionRule(None, None, f"a class has under {_FEWEST_PER_CLASS} training clips")
    if not _tells_classes_apart(held_out, abusive):
        why = "its scores do not clearly tell the classes apart on held-out training clips"
        return DecisionRule(None, None, why)
    platt = _fit_platt(held_out.scores, abusive)
    if platt.slope > 0:
        threshold = platt.score_at(abusive.mean())
        # The copies' scores can lie on other scales than each other's, or than the model's.
        losses = (
            balanced_accuracy_score(abusive, predicted)
            - balanced_accuracy_score(abusive, scores > threshold)
            for scores, predicted in ((held_out.scores, held_out.predicted), in_sample)
        )
        if max(losses) <= _MOST_UAR_LOST:
            return DecisionRule(platt, threshold)
    return DecisionRule(None, None, "its scores shift too much from one held-out fold to the next")


def threshold_for(false_positive_rate: float, negatives: np.ndarray) -> float:
    """A new clip tops the k-th highest of n scores with a chance of k / (n + 1).

    With too few scores for the rate, the highest of them comes nearest to it.
    """
    rank = max(1, int(false_positive_rate * (len(negatives) + 1)))
    return float(np.sort(negatives)[-rank])


def _tells_classes_apart(held_out: HeldOut, abusive: np.ndarray) -> bool:
    """A one-sided t-test of the covariance of rank and label, with a group as the unit."""
    ranks = rankdata(held_out.scores)
    by_group = np.bincount(held_out.groups, (ranks - ranks.mean()) * (abusive - abusive.mean()))
    error = by_group.std(ddof=1) / np.sqrt(len(by_group))
    return bool(by_group.mean() > stdtrit(len(by_group) - 1, _CONFIDENCE) * error)


def _fit_platt(scores: np.ndarray, abusive: np.ndarray) -> Platt:
    # One wild score would flatten the curve, and the solver stalls on scores far from unit size.
    quartiles = [np.percentile(scores[mask], [25, 75]) for mask in (abusive, ~abusive)]
    low, high = np.min(quartiles), np.max(quartiles)
    tamed = scores.clip(2 * low - high, 2 * high - low) if high > low else scores
    mean, deviation = tamed.mean(), tamed.std()
    positives, negatives = abusive.sum(), (~abusive).sum()
    targets = np.where(abusive, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    curve = LogisticRegression(C=1e9, tol=1e-8, max_iter=1000).fit(
        np.tile((tamed - mean) / deviation, 2)[:, None],
        np.repeat([1, 0], len(scores)),
        sample_weight=np.concatenate([targets, 1 - targets]),
    )
    slope = curve.coef_[0, 0] / deviation
    return Platt(float(slope), float(curve.intercept_[0] - slope * mean))
