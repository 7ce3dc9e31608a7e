"""The rank tests take speakers, not clips, as independent."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from abuse_acoustics.analysis.importance import meaningful_tests
from abuse_acoustics.analysis.mann_whitney import compare_clips, has_too_few_speakers
from abuse_acoustics.analysis.speaker_ranks import sign_flip_p

from evaluations import benchmark, spoken

simulation = benchmark("rank_test_errors")


@pytest.mark.parametrize(
    "design",
    [
        "24, by speaker",
        "60, by speaker, a fifth abusive, rare values",
        "40 of uneven size, within, own effects",
    ],
)
def test_the_familys_error_rate_holds_where_that_of_the_papers_test_does_not(design):
    by_clip, by_speaker = simulation.error_rates(simulation.DESIGNS[design], 20, 100)
    assert by_clip > 0.3 and by_speaker <= 0.05


@given(st.integers(0, 10_000), st.floats(0.5, 2))
def test_the_sign_flip_p_is_near_that_of_all_the_flips(seed, shift):
    scores = np.random.default_rng(seed).normal(shift, size=(14, 1))
    sums = np.array(list(product([-1, 1], repeat=14))) @ scores
    exact = np.mean(np.abs(sums) >= np.abs(scores.sum()) - 1e-9)
    assert 0.7 * exact <= sign_flip_p(scores)[0] <= 3 * exact


def test_a_real_effect_passes_among_as_many_features_as_compare_has():
    clips, random = spoken("A", "train", 24), np.random.default_rng(0)
    rows = np.repeat(random.normal(size=(24, 6373)), 10, axis=0) + random.normal(size=(240, 6373))
    rows[:, 7] += [2 * clip.abusive for clip in clips]
    assert list(meaningful_tests(compare_clips(rows, clips), 0.05, 0.672).index) == [7]


def test_labels_dealt_to_speakers_give_no_finding_unless_speakers_are_unknown():
    rows, clips = simulation.simulate(simulation.Design(24, True), 88, np.random.default_rng(0))
    known = compare_clips(rows, clips)
    unknown = compare_clips(rows, [clip._replace(speaker="") for clip in clips])
    assert meaningful_tests(known, 0.05, 0.672).empty
    assert len(meaningful_tests(unknown, 0.05, 0.672)) > 5
    assert unknown["p_speakers"].isna().all()
    assert known[["u", "p", "p_holm", "cles"]].equals(unknown[["u", "p", "p_holm", "cles"]])


@pytest.mark.parametrize(
    ("speakers", "features", "too_few"), [(10, 88, True), (13, 88, False), (13, 6373, True)]
)
def test_too_few_speakers_for_any_feature_to_pass(speakers, features, too_few):
    # If all n speakers agree, the chance of that is 2 in 2ⁿ.
    assert (2 / 2**speakers * features >= 0.05) == too_few
    assert has_too_few_speakers(spoken("A", "train", speakers), features, 0.05) == too_few
