"""A rank test of two classes that takes speakers, not clips, as independent."""

import numpy as np
from scipy.special import ndtr
from scipy.stats import rankdata

_MOST_STEPS = 60


def speaker_p(rows: np.ndarray, abusive: np.ndarray, speaker: np.ndarray) -> np.ndarray:
    """Two-sided p-values for each column. `speaker` numbers the speakers from 0.

    Mann-Whitney's U − n₁n₂/2 is the sum of (label − mean label) × (rank − mean rank), and so a sum
    of one score per speaker. It must stand out both when the scores' signs are flipped at random
    and when speakers exchange their levels. The first test allows for effects that differ by
    speaker; the second for a small class that happens to hold no speaker with a rare value.
    """
    order = np.argsort(speaker, kind="stable")
    sizes = np.bincount(speaker)
    starts = np.cumsum(sizes) - sizes
    ranks = rankdata(rows[order], axis=0) - (len(rows) + 1) / 2
    labels = abusive[order] - abusive.mean()
    scores = np.add.reduceat(ranks * labels[:, None], starts)

    levels = np.add.reduceat(ranks, starts) / sizes[:, None]
    level_variance = np.square(levels).sum(axis=0) / max(len(sizes) - 1, 1)
    spread = np.sqrt(level_variance * np.square(np.add.reduceat(labels, starts)).sum())
    exchanged = 2 * ndtr(-np.abs(scores.sum(axis=0)) / np.maximum(spread, 1e-12))
    return np.maximum(sign_flip_p(scores), exchanged)


def sign_flip_p(scores: np.ndarray) -> np.ndarray:
    """The chance that a column's sum is as far from 0 when each score gets a random sign.

    The saddlepoint approximation holds in the far tail, which random flips could never reach and
    where a t distribution is too hopeful.
    """
    scores = scores / np.maximum(np.linalg.norm(scores, axis=0), 1e-9)
    sizes, total = np.abs(scores), np.abs(scores.sum(axis=0))
    one_pattern = 0.5 ** (sizes > 1e-9).sum(axis=0)
    p = np.where(total < 0.1, ndtr(-total), 0.0)  # the formula is 0/0 at the centre
    inner = (total >= 0.1) & (total < sizes.sum(axis=0) - 1e-9)
    p[inner] = _saddlepoint_tail(sizes[:, inner], total[inner])
    # The approximation leaves out part of the observed pattern's own chance.
    return np.minimum(2 * (p + one_pattern), 1.0)


def _saddlepoint_tail(sizes: np.ndarray, total: np.ndarray) -> np.ndarray:
    """Barndorff-Nielsen's r*, for a sum whose cumulant function is Σ log cosh(s × size)."""
    s = np.zeros(len(total))
    for _ in range(_MOST_STEPS):  # Newton's method, which nears the root from below
        tilted = np.tanh(s * sizes)
        curvature = np.maximum((sizes**2 * (1 - tilted**2)).sum(axis=0), 1e-300)
        gap = total - (sizes * tilted).sum(axis=0)
        if np.all(gap < 1e-11):
            break
        s += np.where(gap < 1e-11, 0, gap / curvature)
    exponent = s * total - (np.logaddexp(s * sizes, -s * sizes) - np.log(2)).sum(axis=0)
    root = np.sqrt(2 * exponent)
    tail = ndtr(-root - np.log(s * np.sqrt(curvature) / root) / root)
    return np.minimum(tail, np.exp(-exponent))  # Chernoff's bound
