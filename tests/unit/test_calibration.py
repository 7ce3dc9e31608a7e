"""The exported model ranks clips as the study's does, and gives probabilities only if it can."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

from abuse_acoustics.inference.calibration import calibrate, threshold_for
from abuse_acoustics.inference.decision_rule import Platt
from abuse_acoustics.inference.held_out import HeldOut, held_out_scores
from abuse_acoustics.models.classifier import FOREST, Classifier
from abuse_acoustics.models.model import fit_model

from exports import DEFAULTS, ORIGIN, export, part


def rule_for(scores, abusive, own_threshold):
    predicted = scores > own_threshold
    held_out = HeldOut(scores, predicted, np.arange(len(scores)))
    return calibrate(held_out, (scores, predicted), abusive)


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e7, 0), (1e7, 3e7), (1e-7, 0)])
def test_true_probabilities_are_recovered_on_any_scale(scale, shift):
    random = np.random.default_rng(0)
    unit = random.normal(size=20_000)
    truth, scores = expit(2 * unit - 1), scale * unit + shift
    abusive = random.random(len(unit)) < truth
    rule = rule_for(scores, abusive, shift)
    assert rule.platt.probabilities(scores) == pytest.approx(truth, abs=0.02)
    assert rule.platt.probabilities(rule.threshold) == pytest.approx(abusive.mean())


def test_held_out_scores_that_run_backwards_do_not_invert_the_model():
    # Holding out one of few one-class speakers tips each copy towards the other class.
    train = part("train", 6, one_class=True, effect=1.5, spread=1, width=20, seed=3)
    test = part("test", 60, one_class=True, effect=1.5, spread=1, width=20)
    exported = export(train, DEFAULTS.classifier("svm"))
    held_out = held_out_scores(exported.model, 0, {"L": train.rows}, train.clips)
    assert roc_auc_score(train.abusive, held_out.scores) < 0.4
    scores, labels = exported.model.predict(exported.model.inputs(test.rows))
    found = exported.predict(test.rows, None)
    assert np.array_equal(found.score, scores) and np.array_equal(found.abusive, labels)
    assert np.isnan(found.probability).all() and "held-out" in exported.rule.why_no_probability


@settings(max_examples=25)
@given(
    st.integers(0, 999),
    st.sampled_from(["lr", "svm", "adapted"]),
    st.integers(2, 10),
    st.sampled_from([0, 1, 3]),
    st.booleans(),
)
def test_on_small_corpora_it_ranks_and_scores_as_the_study(seed, name, speakers, effect, one_class):
    design = {"effect": effect, "seed": seed, "one_class": one_class, "spread": 0.7}
    train, test = part("train", speakers, **design), part("test", 50, **design)
    exported = export(train, DEFAULTS.classifier(name))
    scores, labels = exported.model.predict(exported.model.inputs(test.rows, train.rows))
    found, order = exported.predict(test.rows, train.rows), np.argsort(scores)
    assert not (np.diff(found.probability[order]) < 0).any()
    assert (np.diff(found.abusive[order].astype(int)) >= 0).all()
    study = balanced_accuracy_score(test.abusive, labels)
    assert balanced_accuracy_score(test.abusive, found.abusive) > study - 0.05


def test_far_out_scores_keep_their_order_as_probabilities():
    scores = np.array([-1e9, -1e3, -50, -1, 0, 1, 50, 1e3, 1e9])
    assert (np.diff(Platt(2.0, -1.0).probabilities(scores)) > 0).all()


def test_a_false_positive_rate_is_met_on_new_clips():
    origin, test = ORIGIN._replace(false_positive_rate=0.05), part("test", 500, effect=1)
    exported = export(part("train", 200, effect=1), origin=origin)
    rate = exported.predict(test.rows, None).abusive[~test.abusive].mean()
    assert rate == pytest.approx(0.05, abs=0.02)
    assert threshold_for(0.1, np.arange(19.0)) == 17


def test_held_out_scores_do_not_profit_from_knowing_a_speaker():
    train = part("train", 60, 4, effect=0, one_class=True, spread=100)
    rows = {"L": train.rows}
    model = fit_model(Classifier(FOREST, {"n_estimators": 20}), 0, rows, train.abusive)
    assert (model.predict(train.rows)[1] == train.abusive).all()
    assert (held_out_scores(model, 0, rows, train.clips).predicted == train.abusive).mean() < 0.7
