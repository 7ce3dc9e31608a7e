"""Mann-Whitney, Holm and SHAP against their definitions."""

import math
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from abuse_acoustics.analysis.importance import meaningful_tests
from abuse_acoustics.analysis.mann_whitney import mann_whitney
from abuse_acoustics.analysis.shapley import Explainer, sampled_shapley
from abuse_acoustics.models.model import fit_model
from abuse_acoustics.settings.loading import load_settings


@given(st.integers(0, 10_000), st.integers(2, 12), st.integers(2, 12))
def test_cles_p_and_holm_equal_brute_force(seed, positives, negatives):
    abusive = np.arange(positives + negatives) < positives
    rows = np.random.default_rng(seed).integers(0, 4, (len(abusive), 6)) + np.outer(
        abusive, range(6)
    )
    rows[:, 0] = 7
    found = mann_whitney(rows.astype(np.float32), abusive)
    n, pairs, ps = len(abusive), positives * negatives, []
    for column, cles in zip(rows.T, found["cles"], strict=True):
        u = sum((a > b) + (a == b) / 2 for a in column[abusive] for b in column[~abusive])
        ties = sum(t**3 - t for t in np.unique(column, return_counts=True)[1])
        variance = pairs / 12 * (n + 1 - ties / (n * (n - 1)))
        ps.append(
            min(1, math.erfc((abs(u - pairs / 2) - 0.5) / math.sqrt(2 * variance)))
            if variance
            else 1
        )
        assert cles == pytest.approx(u / pairs)
    holm = [min(1, max((6 - i) * q for i, q in enumerate(sorted(ps)) if q <= p)) for p in ps]
    assert list(found["p"]) == pytest.approx(ps)
    assert list(found["p_holm"]) == pytest.approx(holm)


def test_the_rule_is_strict_and_has_a_mirror():
    tested = pd.DataFrame(
        {"cles": [0.7, 0.672, 0.7, 0.3, 0.33], "p_holm": [0.01, 0.01, 0.05, 0.01, 0.01]}
    )
    tested["p_speakers_holm"] = np.nan
    assert meaningful_tests(tested, 0.05, 0.672)["direction"].to_dict() == {0: "higher", 3: "lower"}


@pytest.mark.parametrize("name", ["lr", "svm", "rf", "xgboost", "adapted"])
def test_shap_finds_the_planted_feature_and_adds_up(name):
    random = np.random.default_rng(0)
    abusive = random.random(150) < 0.4
    rows = (random.normal(size=(150, 8)) + np.outer(abusive, np.arange(8) == 5) * 3).astype(
        np.float32
    )
    model = fit_model(load_settings({}).classifier(name), 0, {"L": rows}, abusive)
    inputs = model.inputs(rows, rows)
    shap, scores = (
        Explainer(model, inputs.mean(axis=0)).values(inputs[:20]),
        model.scores(inputs[:20]),
    )
    assert np.abs(shap).mean(axis=0).argmax() == 5
    assert np.corrcoef(shap[:, 5], rows[:20, 5])[0, 1] > 0.7
    explained = np.log(scores / (1 - scores)) if name == "xgboost" else scores
    assert np.ptp(explained - shap.sum(axis=1)) < 1e-3


def test_sampled_values_approach_the_definition():
    def score(rows):
        return rows[:, 0] * rows[:, 1] * rows[:, 2] + rows[:, 3]

    row, exact = np.array([1.0, 2, 3, 4]), np.zeros(4)
    for order in permutations(range(4)):
        steps = np.array([row * np.isin(range(4), order[:count]) for count in range(5)])
        exact[list(order)] += np.diff(score(steps)) / 24
    assert sampled_shapley(score, row, np.zeros(4), orders=1000) == pytest.approx(exact, abs=0.15)
