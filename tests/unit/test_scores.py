"""Scores against scikit-learn's, and which clips they count."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from abuse_acoustics.corpus.clips import Audio, Clip
from abuse_acoustics.evaluation.baselines import measure
from abuse_acoustics.evaluation.decisions import score_decisions
from abuse_acoustics.evaluation.metrics import auc, count
from abuse_acoustics.evaluation.pooling import Outputs, validation_uar
from abuse_acoustics.evaluation.summary import rank
from abuse_acoustics.figures.heatmap import heatmap_layout
from abuse_acoustics.splits.split import Split

from evaluations import corpus, evaluated, right_in, spoken


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 4))))
def test_metrics_equal_scikit_learns(pairs):
    abusive, scores = map(np.array, zip((True, 1), (False, 3), *pairs, strict=True))
    counts = count(abusive, scores > 2)
    assert counts.uar == pytest.approx(metrics.recall_score(abusive, scores > 2, average="macro"))
    assert counts.f1 == pytest.approx(metrics.f1_score(abusive, scores > 2))
    assert counts.macro_f1 == pytest.approx(metrics.f1_score(abusive, scores > 2, average="macro"))
    assert auc(abusive, scores) == pytest.approx(metrics.roc_auc_score(abusive, scores))


def test_precision_at_a_prevalence_is_the_precision_of_such_a_sample():
    clips = [
        clip._replace(abusive=n < 100) for n, clip in enumerate(spoken("A", "test", [""], 1000))
    ]
    overall = score_decisions(clips, np.arange(1000) % 300 < 80, [], 200)[-1]
    assert (overall.clips, overall.false_positives) == (1000, 240)
    assert overall.intervals["precision_at_10"].value == pytest.approx(80 / 320)


def test_within_the_margin_the_smaller_feature_set_wins():
    uars = {("wide", "a"): 0.8, ("slim", "a"): 0.78, ("wide", "b"): 0.785}
    assert rank(uars, {"wide": 9, "slim": 1}, 0.01) == [("wide", "a"), ("slim", "a"), ("wide", "b")]


def test_a_test_clip_with_a_train_clips_audio_is_left_out_and_counted():
    train, test = spoken("A", "train", 6), spoken("A", "test", 6)
    copies = [clip._replace(file=f"copy of {clip.file}", split="test") for clip in train[:20]]
    is_right = right_in(0.6)
    clean = evaluated(train + test, is_right)
    found = evaluated(train + test + copies, lambda clip: clip in copies or is_right(clip))
    assert found.means["all"].uar.interval == pytest.approx(clean.means["all"].uar.interval)
    assert {(fit.n, fit.left_out, fit.uar) for fit in found.fits} == {(60, 20, clean.fits[0].uar)}
    assert found.means["all"].left_out == found.cells["all", "A"].left_out == 20
    overall = score_decisions(test + copies, np.ones(80, bool), train, 200)[-1]
    assert (overall.clips, overall.left_out, overall.false_positives) == (60, 20, 30)


def test_a_language_whose_test_clips_are_all_copies_is_in_no_mean():
    train = spoken("B", "train", 6)
    copies = [clip._replace(file=f"copy of {clip.file}", split="test") for clip in train]
    found = evaluated(corpus(languages="A") + train + copies, right_in(0.8))
    assert found.cells["all", "B"].uar.why == "no test clip is left"
    assert found.means["multi-train"].uar.interval == found.cells["without-A", "A"].uar


def test_unheard_speakers_are_scored_beside_the_given_split():
    heard, unheard = list("abcdef"), list("uvwxyz")
    clips = spoken("A", "train", heard) + spoken("A", "test", heard + unheard)
    found = evaluated(clips, lambda clip: clip.speaker in heard or clip.abusive)
    mean = found.means["all"]
    assert (mean.uar.value, mean.uar_unheard.value) == (0.75, 0.5)
    assert {(fit.uar, fit.uar_unheard) for fit in found.fits} == {(0.75, 0.5)}
    assert evaluated(corpus(), right_in(0.8)).means["all"].uar_unheard is None


def test_a_speaker_is_unheard_by_a_model_that_learnt_from_another_language():
    clips = [clip for split in ("train", "test") for clip in spoken("A", split, list("abcdef"))]
    cells = evaluated(clips + corpus(languages="B"), right_in(0.8)).cells
    assert cells["only-B", "A"].uar_unheard == cells["only-B", "A"].uar
    assert np.isnan(cells["only-A", "A"].uar_unheard.value)


@pytest.mark.parametrize(
    ("trained", "headline", "top"),
    [("AB", "cross-language", ["without-A", "without-B"]), ("A", "multi-test", ["without-A"])],
)
def test_a_language_with_test_clips_only_has_a_column_and_no_row(trained, headline, top):
    found = evaluated(corpus(languages=trained) + spoken("T", "test", 6), right_in(0.8))
    layout = heatmap_layout(found.cells)
    assert found.headline == headline and not found.means[headline].uar.interval.why
    assert list(layout.index) == ["All others", *trained]
    assert list(layout.columns) == [*trained, "T", "All others"]
    assert [cell[0] for cell in layout.iloc[0]] == [*top, "all", "all"]


def test_models_are_ranked_by_the_mean_of_multi_train_and_multi_test():
    clips = [*corpus(languages="AB"), *spoken("C", "train", 6), *spoken("C", "test", 40)]
    means = evaluated(clips, lambda clip: clip.language != "C").means
    assert means["multi-train"].uar.value == pytest.approx(2 / 3)
    assert means["multi-test"].uar.value == pytest.approx((1 + 2 * 12 / 52) / 3)
    assert means["cross-language"].uar.value == pytest.approx((3 + 2 * 12 / 52) / 6)


def test_the_best_model_is_picked_by_its_validation_clips_alone():
    train, test, held = (spoken("A", side, 1, 4) for side in ("train", "test", "held"))
    right, wrong = ([[clip.abusive == is_right] for clip in held] for is_right in (True, False))
    outputs = [Outputs(np.zeros((8, 1)), np.array(wrong + right))]
    split = Split.of("one", train, test, validation=held)
    assert validation_uar([split], outputs, train + test + held) == 1


def test_what_the_baselines_read():
    names = ["MeanVoicedSegmentLengthSec", "loudness_sma3_amean", "VoicedSegmentsPerSec"]
    clip = Clip("a.wav", "A", True, audio=Audio(seconds=7.0))
    found = measure([clip], np.array([[0.25, 3, 2]]), names).loc["a.wav"]
    assert dict(found) == {"loudness": 3, "speech": 0.5, "duration": 7}
