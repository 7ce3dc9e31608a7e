"""An interval holds its estimate and covers the truth, or says why there is none."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats.proportion import proportion_confint

from abuse_acoustics.common.text import with_interval
from abuse_acoustics.evaluation.decisions import score_decisions
from abuse_acoustics.evaluation.estimates import estimate
from abuse_acoustics.evaluation.sample import sample_of

from evaluations import benchmark, corpus, evaluated, right_in, spoken

simulation = benchmark("interval_coverage")


@pytest.mark.parametrize(
    ("design", "uar"),
    [
        ("5 speakers", 0.5),
        ("5 who differ much", 0.99),
        ("5 per class, one class each", 0.8),
        ("20 speakers", 0.8),
        ("Unknown, 12 clips", 0.95),
    ],
)
def test_intervals_cover_the_truth_90_times_in_100(design, uar):
    found = simulation.coverage(simulation.DESIGNS[design], uar, 150)
    scores = ("uar", "f1", "difference", "recall", "precision")
    assert all(found[name] >= 0.9 for name in scores), found
    if design == "20 speakers":
        assert found["width"] <= 1.2


@pytest.mark.parametrize("one_class", [False, True])
@pytest.mark.parametrize("speakers", [1, 2, 3, 4])
def test_under_five_speakers_in_a_class_there_is_a_reason_and_no_interval(speakers, one_class):
    clips = corpus(speakers * (1 + one_class), "A", one_class=one_class)
    good, bad = (evaluated(clips, right_in(share)).means["all"].uar for share in (1, 0))
    for found in (good.interval, good.minus(bad).interval):
        assert found.value == 1 and np.isnan([found.low, found.high]).all()
        assert found.why.startswith(f"only {speakers} test speaker") and not found.excludes_zero
    assert with_interval(good.interval.columns("uar"), "uar") == "1.00 (interval not estimable)"


@given(
    speakers=st.sampled_from([10, 11, 30, [""], [""] * 7]),
    each=st.integers(2, 6),
    one_class=st.booleans(),
    share=st.sampled_from([0, 0.02, 0.5, 0.9, 0.98, 1]),
    salt=st.text("ab"),
)
def test_with_enough_or_unknown_speakers_every_interval_has_width(
    speakers, each, one_class, share, salt
):
    clips = spoken("A", "test", speakers, each, one_class and speakers != [""])
    predicted = np.array([clip.abusive == right_in(share, salt)(clip) for clip in clips])
    for name, found in score_decisions(clips, predicted, [], 200)[-1].intervals.items():
        if predicted.any() or not name.startswith("precision"):
            assert 0 <= found.low <= found.value <= found.high <= 1 and found.low < found.high


def test_two_models_that_agree_on_every_clip_may_still_differ():
    uar = evaluated(corpus(), right_in(0.8)).means["all"].uar
    found = uar.minus(uar).interval
    assert found.low < found.value == 0 < found.high


def test_a_speaker_of_several_languages_counts_once():
    clips = [clip for name in "ABCDE" for clip in spoken(name, "test", ["x", "y"])]
    found = score_decisions(clips, np.arange(100) % 3 == 0, [], 200)[-1].intervals["uar"]
    assert found.units == 2 and found.why


@pytest.mark.parametrize("clips", [400, 4000])
def test_with_independent_clips_a_recall_has_the_textbook_interval(clips):
    sample = sample_of(spoken("A", "test", [""], clips, one_class=True))
    found = estimate("recall", sample, np.arange(clips)[:, None] % 5 > 0, 2000).interval
    expected = proportion_confint(clips * 0.8, clips, method="wilson")
    assert (found.low, found.high) == pytest.approx(expected, abs=np.ptp(expected) / 20)


@pytest.mark.parametrize(
    ("ends", "text"),
    [((0.616, 0.38, 0.616), "0.62 (0.38 to 0.62)"), ((1, 0.997, 1), "1.000 (0.997 to 1.000)")],
)
def test_a_printed_interval_holds_its_printed_estimate_and_has_width(ends, text):
    assert with_interval(dict(zip(("x", "x_low", "x_high"), ends, strict=True)), "x") == text
