"""The paired p-values of differences.csv."""

from itertools import compress, product

import numpy as np
import pytest
from scipy.stats import ttest_1samp
from statsmodels.stats.multitest import multipletests

from abuse_acoustics.evaluation.estimates import estimate
from abuse_acoustics.evaluation.sample import sample_of
from abuse_acoustics.evaluation.significance import paired_p
from abuse_acoustics.evaluation.summary import difference_table

from evaluations import corpus, evaluated, spoken


def p_of(clips, first, second):
    """Both say which clips a model gets right."""
    sample = sample_of(clips)
    one, other = (
        estimate("uar", sample, (sample.abusive == right)[:, None], 200)
        for right in (first, second)
    )
    return paired_p(one.minus(other))


def rights(random, speakers, each, mean, spread):
    skill = np.repeat(mean + spread * random.uniform(-1, 1, speakers), each)
    return random.random(len(skill)) < skill


def test_even_speakers_give_the_paired_t_test():
    random = np.random.default_rng(0)
    first, second = rights(random, 12, 40, 0.7, 0.3), rights(random, 12, 40, 0.55, 0.3)
    by_speaker = (1.0 * first - second).reshape(12, 40).mean(axis=1)
    expected = ttest_1samp(by_speaker, 0).pvalue
    assert p_of(spoken("A", "test", 12, 40), first, second) == pytest.approx(expected)


def test_equal_models_pass_one_time_in_twenty_at_most():
    random, clips = np.random.default_rng(0), spoken("A", "test", 8, 30)
    p = [p_of(clips, *(rights(random, 8, 30, 0.7, 0.25) for _ in "ab")) for _ in range(300)]
    assert 0.01 < np.mean(np.array(p) < 0.05) < 0.07


def test_speakers_who_agree_exactly_are_no_proof():
    clips, right = spoken("A", "test", 5, 4), np.ones(20, bool)
    assert 0.02 < p_of(clips, right, np.arange(20) % 4 > 0) < 0.07
    assert p_of(clips, right, right) == 1
    assert np.isnan(p_of(clips[:8], right[:8], ~right[:8]))


def test_a_lead_of_fifteen_points_passes_among_ten_models_and_no_other_does():
    clips = corpus(test_speakers=12, languages="ABCD", each=10)
    tested, random = [clip for clip in clips if clip.split == "test"], np.random.default_rng(0)

    def right_on(share):
        """Exactly this share of each class, which alternate."""
        order = np.column_stack([random.permutation(240), random.permutation(240)]).ravel()
        return set(compress(tested, order < 240 * share)).__contains__

    shares = zip(product("xy", "abcde"), [0.85] + [0.7] * 9, strict=True)
    table = difference_table({name: evaluated(clips, right_on(share)) for name, share in shares})
    for _, rows in table.groupby("condition"):
        expected = multipletests(rows["p_speakers"], method="holm")[1]
        assert len(rows) == 45 and rows["p_speakers_holm"].to_numpy() == pytest.approx(expected)
        assert (rows["p_speakers_holm"] < 0.05).tolist() == [True] * 9 + [False] * 36
    assert table["p_speakers"].min() < 1e-6  # which 200 resamples could not show
    assert (table["clear"] == ((table["lead_low"] > 0) | (table["lead_high"] < 0))).all()
