"""Metrics against scikit-learn's, and the intervals' coverage by simulation."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import ndtr
from sklearn import metrics

from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.evaluation.bootstrap import pooled, resample
from abuse_acoustics.evaluation.metrics import auc, count
from abuse_acoustics.evaluation.summary import rank


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 4))))
def test_metrics_equal_scikit_learns(pairs):
    abusive, scores = map(np.array, zip((True, 1), (False, 3), *pairs, strict=True))
    counts = count(abusive, scores > 2)
    assert counts.uar == pytest.approx(metrics.recall_score(abusive, scores > 2, average="macro"))
    assert counts.f1 == pytest.approx(metrics.f1_score(abusive, scores > 2))
    assert counts.macro_f1 == pytest.approx(metrics.f1_score(abusive, scores > 2, average="macro"))
    assert auc(abusive, scores) == pytest.approx(metrics.roc_auc_score(abusive, scores))


def test_precision_at_a_prevalence_is_the_precision_of_such_a_sample():
    abusive, predicted = np.arange(1000) < 100, np.arange(1000) % 300 < 80
    assert count(abusive, predicted).precision_at_10 == pytest.approx(80 / 320)


def test_within_the_margin_the_smaller_feature_set_wins():
    uars = {("wide", "a"): 0.8, ("slim", "a"): 0.78, ("wide", "b"): 0.785}
    assert rank(uars, {"wide": 9, "slim": 1}, 0.01) == [("wide", "a"), ("slim", "a"), ("wide", "b")]


def simulated(random, language, speakers, clips_each, spread):
    """Two models whose skill varies by speaker, and which err on the same clips."""
    speaker = np.repeat(range(speakers), clips_each)
    ease = spread * random.normal(size=speakers)[speaker] + random.normal(size=len(speaker))
    is_right = ease[:, None] + random.normal(0, 0.5, (len(ease), 2)) + [0.9, 0.6] > 0
    abusive = random.random(len(ease)) < 0.4
    names = [str(one) if spread else "" for one in speaker]
    clips = [
        Clip("", language, bool(a), "test", name) for a, name in zip(abusive, names, strict=True)
    ]
    return resample(clips, is_right == abusive[:, None], draws=400)


def coverage(languages, speakers, clips_each, spread):
    """How often intervals hold a model's true UAR and its true lead, and whether they warn."""
    random, covered = np.random.default_rng(0), []
    first, second = ndtr(np.array([0.9, 0.6]) / np.sqrt(1.25 + spread**2))
    for _ in range(400):
        both = pooled(
            simulated(random, str(n), speakers, clips_each, spread) for n in range(languages)
        )
        one, other = (both.of_fits([column]).estimate("uar") for column in (0, 1))
        (low, high), lead = one.interval(), one.lead_columns(other)
        covered.append(
            [low <= first <= high, lead["lead_low"] <= first - second <= lead["lead_high"]]
        )
    return np.mean(covered, axis=0), both.units.too_few


@pytest.mark.parametrize("design", [(1, 200, 1, 0), (1, 20, 12, 0.6), (4, 4, 15, 0.6)])
def test_intervals_cover_the_truth_95_times_in_100(design):
    covered, too_few = coverage(*design)
    assert covered == pytest.approx([0.95, 0.95], abs=0.035)
    assert not too_few


def test_with_five_speakers_they_cover_less_and_say_so():
    covered, too_few = coverage(1, 5, 20, 0.6)
    assert covered.min() > 0.9 and too_few
