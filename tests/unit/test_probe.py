"""The classifier `probe` against its definition, and as a saved model."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from abuse_acoustics.analysis.shapley import Explainer
from abuse_acoustics.inference import storage
from abuse_acoustics.models.probe import Probe

from exports import DEFAULTS, part, write

PROBE = DEFAULTS.classifier("probe")


def uneven(seed, rows=40, width=6):
    labels = (np.arange(rows) % 4 == 0).astype(int)
    noise = np.random.default_rng(seed).normal(size=(rows, width))
    return noise + np.outer(labels, np.linspace(0, 1, width)), labels


@given(st.integers(0, 10_000))
def test_it_minimises_the_balanced_loss_under_its_prior(seed):
    rows, labels = uneven(seed)
    probe = Probe(C=3).fit(rows, labels)
    gaps = np.abs(rows[labels == 1].mean(axis=0) - rows[labels == 0].mean(axis=0)) ** 1.5
    balance = len(labels) / 2 / np.bincount(labels)[labels]
    residuals = balance * (labels - expit(probe.decision_function(rows)))
    assert probe.coef_[0] == pytest.approx(3 * gaps / gaps.sum() * (residuals @ rows), abs=0.02)


@given(st.integers(0, 10_000))
def test_a_weight_counts_as_so_many_rows(seed):
    (rows, labels), copies = uneven(seed), np.random.default_rng(seed).integers(1, 5, 40)
    weighted = Probe(C=3).fit(rows, labels, sample_weight=copies)
    repeated = Probe(C=3).fit(rows.repeat(copies, axis=0), labels.repeat(copies))
    assert weighted.decision_function(rows) == pytest.approx(repeated.decision_function(rows))


def test_a_few_telling_features_are_not_drowned_by_thousands():
    train, test = (part(split, effect=2, width=3_000, each=16) for split in ("train", "test"))
    plain, probe = (
        one.fit(train.rows, train.abusive).score(test.rows, test.abusive)
        for one in (LogisticRegression(), Probe())
    )
    assert probe > plain + 0.1


def test_constant_features_give_even_odds():
    assert not Probe().fit(np.zeros((4, 2)), np.array([0, 0, 0, 1])).coef_.any()


def test_it_is_saved_without_code_and_explained_exactly(tmp_path):
    train, test = part("train"), part("test")
    inputs = (fitted := write(tmp_path, train, test, PROBE).model).inputs(test.rows)
    loaded = storage.load(tmp_path)
    assert np.array_equal(loaded.model.scores(inputs), fitted.scores(inputs))
    explainer = Explainer(loaded.model, centre := loaded.ranges.centre)
    added = explainer.values(inputs).sum(axis=1) + fitted.scores(centre[None])
    assert explainer.method == "exact linear SHAP"
    assert added == pytest.approx(fitted.scores(inputs), abs=1e-4)


def test_it_is_ours_and_needs_one_seed():
    assert PROBE.ignores_seed
    assert DEFAULTS.recipe("egemaps", "probe").origin == "ours"
