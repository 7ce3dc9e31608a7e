"""Scores by group, and the gaps between groups."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import balanced_accuracy_score, recall_score
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from abuse_acoustics.corpus.groups import Grouping, grouping_problems, groups_of
from abuse_acoustics.evaluation.estimates import Interval, estimate
from abuse_acoustics.evaluation.sample import sample_of
from abuse_acoustics.evaluation.subgroups import gap, subgroup_table
from abuse_acoustics.inference.card_scores import score_labels

from evaluations import spoken


def with_column(cells, name="Gender", each=10):
    """A speaker per cell."""
    clips = spoken("A", "test", len(cells), each)
    return [c._replace(other_columns=((name, cells[n // each]),)) for n, c in enumerate(clips)]


def table(clips, predicted, *report_by):
    groups = groups_of(clips, Grouping(report_by, {}))
    return subgroup_table(clips, predicted, groups, 200).set_index(["column", "value"]).sort_index()


def labels(clips):
    return np.array([clip.abusive for clip in clips])


@given(st.integers(0, 1000))
def test_scores_equal_scikit_learns(seed):
    clips = with_column(["f", "m"] * 2, each=4)
    predicted = np.random.default_rng(seed).random(len(clips)) < 0.5
    found, own = table(clips, predicted, "gender").loc["gender"], np.arange(16) // 4 % 2 == 0
    truth, called = labels(clips)[own], predicted[own]
    assert list(found.loc["f", ["n", "uar", "recall", "negative_recall"]]) == pytest.approx(
        [
            8,
            balanced_accuracy_score(truth, called),
            recall_score(truth, called),
            recall_score(truth, called, pos_label=False),
        ]
    )
    assert found.loc["f", "false_positive_rate"] == pytest.approx(called[~truth].mean())


def test_a_gap_is_newcombes():
    rates = [(30, 50), (70, 80)]
    own, rest = (Interval(k / n, *proportion_confint(k, n, method="wilson")) for k, n in rates)
    expected = confint_proportions_2indep(*rates[0], *rates[1], method="newcomb")
    assert gap(own, rest, 1)[1:3] == pytest.approx(expected)


@pytest.mark.parametrize(("groups", "true_gap"), [(2, 0.0), (2, 0.2), (6, 0.0)])
def test_all_of_a_columns_gaps_hold_the_truth_when_speakers_differ(groups, true_gap):
    clips = with_column([str(n % groups) for n in range(10 * groups)])
    random, only = (
        np.random.default_rng(0),
        {"g": groups_of(clips, Grouping(["gender"], {}))["gender"]},
    )
    truth = np.array([true_gap, -true_gap, *[0] * (groups - 2)])
    missed = 0
    for _ in range(60):
        skill = 0.65 + random.uniform(-0.15, 0.15, 10 * groups)
        skill[::groups] += true_gap
        is_right = random.random(len(clips)) < skill.repeat(10)
        found = subgroup_table(clips, labels(clips) == is_right, only, 200)
        missed += (
            not (truth.round(9) >= found["uar_gap_low"]).all()
            or (truth > found["uar_gap_high"]).any()
        )
    assert missed <= 6


def test_the_gap_of_one_speaker_among_many_is_that_to_all_the_others():
    clips = spoken("A", "test", 120)
    predicted = labels(clips) == (np.random.default_rng(0).random(len(clips)) < 0.7)
    found = table(clips, predicted).loc["speaker", clips[0].speaker]
    rest = estimate("uar", sample_of(clips[10:]), predicted[10:, None], 200).interval
    expected = gap(Interval(*found[["uar", "uar_low", "uar_high"]]), rest, 120)
    assert found["uar_gap"] == pytest.approx(expected.value)
    assert list(found[["uar_gap_low", "uar_gap_high"]]) == pytest.approx(expected[1:3], abs=0.002)


def test_a_small_group_says_so_and_an_empty_cell_is_compared_with_none():
    clips = with_column(["Female", " female", "Female"] * 4 + ["m"] * 12 + ["x"] * 2 + [""] * 6)
    is_right = np.array([dict(clip.other_columns)["Gender"] != "" for clip in clips])
    found = table(clips, labels(clips) == is_right, "gender").loc["gender"]
    assert found["n"].to_dict() == {"Female": 120, "m": 120, "x": 20, "(empty)": 60}
    assert found.loc["x", "why"].startswith("too small to judge: only 2 test speakers")
    assert found.loc["x", ["uar_low", "uar_gap"]].isna().all() and found.loc["x", "too_few"]
    assert found.loc["m", "uar_gap"] == 0 and np.isnan(found.loc["(empty)", "uar_gap"])
    assert not found.loc["m", "too_few"] and not found.loc["m", "why"]


def test_speaker_length_and_original_class_come_unasked():
    clips = [
        clip._replace(
            original_class="angry" if clip.abusive else ["calm", "happy"][n % 4 // 2],
            audio=clip.audio._replace(seconds=1 + n % 3),
        )
        for n, clip in enumerate(spoken("A", "test", 12, each=12))
    ]
    found = table(clips, np.array([clip.original_class != "calm" for clip in clips]))
    assert list(found.loc["clip_length", "n"]) == [48] * 3 and len(found.loc["speaker"]) == 12
    assert found.loc["speaker", "uar_low"].notna().all()
    happy = found.loc["original_class", "happy"]
    assert np.isnan(happy["uar"]) and happy["false_positive_rate_gap_low"] > 0.5
    assert happy["why"] == "it has no clip of the positive class" and not happy["too_few"]


def test_the_cards_groups_count_the_exported_labels_and_name_no_speaker():
    clips = with_column(["f", "m"] * 6)
    called = labels(clips) & [clip.other_columns == (("Gender", "m"),) for clip in clips]
    scores = score_labels(called, labels(clips), [], clips, 200)
    [(caption, _, rows)] = scores.labelled.tables(Grouping(["gender"], {}), "abusive")
    assert caption == "Scores by gender" and [row[2][:4] for row in rows] == ["0.50", "1.00"]


def test_a_column_is_found_under_its_role_and_an_unknown_one_is_a_problem():
    clips = with_column(["f", "m"])
    grouping = Grouping(["Voice", "lang", "gendre", "split"], {"speaker": "voice"})
    misspelt, split = map(str, grouping_problems(clips, grouping))
    assert "no column 'gendre'" in misspelt and "Did you mean 'Gender'?" in misspelt
    assert "Known: Gender, language, speaker" in split
    assert list(groups_of(clips, grouping._replace(report_by=["Voice", "lang"]))) == [
        "speaker",
        "language",
    ]
