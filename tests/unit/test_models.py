"""The fast paths give what stock estimators give."""

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from xgboost import XGBClassifier

from abuse_acoustics.models.classifier import FOREST, LOGISTIC, SVM, XGBOOST, Classifier
from abuse_acoustics.models.estimators.svm import precomputes_kernel
from abuse_acoustics.models.model import fit_model
from abuse_acoustics.models.scaling import Scaler
from abuse_acoustics.settings.loading import load_settings

DEFAULTS = load_settings({})
STOCK = {
    "lr": lambda seed: make_pipeline(
        StandardScaler(), LogisticRegression(max_iter=1000, random_state=seed)
    ),
    "svm": lambda seed: make_pipeline(StandardScaler(), SVC(random_state=seed)),
    "rf": lambda seed: RandomForestClassifier(random_state=seed),
    "xgboost": lambda seed: XGBClassifier(random_state=seed, n_jobs=1),
}


def data(width, rows=120, seed=0):
    random = np.random.default_rng(seed)
    abusive = random.random(rows) < 0.4
    values = random.normal(size=(rows, width)) + 1.5 * abusive[:, None] / np.sqrt(width)
    return (values * np.linspace(1, 50, width)).astype(np.float32), abusive


def predict(classifier, seed, train, abusive, test):
    model = fit_model(classifier, seed, {"L": train}, abusive)
    return model.predict(model.inputs(test, train))


@pytest.mark.parametrize("name", STOCK)
def test_a_fit_gives_stock_predictions_for_every_seed_that_it_serves(name):
    classifier, (train, abusive), (test, _) = DEFAULTS.classifier(name), data(30), data(30, seed=1)
    assert classifier.ignores_seed == (name != "rf")
    for seed in (0, 3):
        scores, predicted = predict(
            classifier, 0 if classifier.ignores_seed else seed, train, abusive, test
        )
        stock = STOCK[name](seed).fit(train, abusive)
        assert np.array_equal(predicted, stock.predict(test))
        is_linear = name in ("lr", "svm")
        expected = stock.decision_function(test) if is_linear else stock.predict_proba(test)[:, 1]
        assert scores == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    "params",
    [
        *({}, {"C": 5, "gamma": "auto"}, {"class_weight": "balanced", "gamma": 1e-3}),
        *({"kernel": kernel, "coef0": 0.5} for kernel in ("linear", "poly", "sigmoid")),
    ],
)
def test_the_wide_svm_gives_stock_predictions(params):
    (train, abusive), (test, _) = data(900), data(900, rows=1100, seed=1)
    model = fit_model(Classifier(SVM, params, "train"), 0, {"L": train}, abusive)
    scores, predicted = model.predict(model.inputs(test))
    stock = make_pipeline(StandardScaler(), SVC(**params)).fit(train, abusive)
    assert scores == pytest.approx(stock.decision_function(test), abs=1e-5)
    assert np.array_equal(predicted, stock.predict(test))


@pytest.mark.parametrize("precision", [np.float32, np.float64])
def test_scaling_gives_stock_values_also_for_constant_features(precision):
    rows = data(30)[0].astype(precision)
    rows[:, :2] = 0, 1234.567
    stock = StandardScaler().fit(rows).transform(rows + 1)
    assert Scaler.fit(rows).transform(rows + 1) == pytest.approx(stock, rel=1e-6, abs=1e-6)


def test_the_kernel_matrix_is_bounded_and_only_for_the_usual_kernels():
    assert precomputes_kernel("rbf", 8_128, 6_373)
    assert not precomputes_kernel("rbf", 81_280, 6_373)
    assert not precomputes_kernel("poly", 100, 6_373)


@pytest.mark.parametrize(
    "classifier",
    [
        Classifier(XGBOOST, {"subsample": 0.8}),
        Classifier(XGBOOST, {"colsample_bynode": 0.5}),
        Classifier(XGBOOST, {"booster": "dart"}),
        Classifier(LOGISTIC, {"solver": "saga"}),
        Classifier(SVM, {"probability": True}),
        Classifier(FOREST, {}),
        Classifier("somebody.Else", {}),
    ],
)
def test_in_doubt_every_seed_is_fitted(classifier):
    assert not classifier.ignores_seed


def test_adapted_is_blind_to_a_languages_own_scale():
    (train, abusive), (test, _), (unlabelled, _) = (data(30, seed=seed) for seed in range(3))
    model = fit_model(DEFAULTS.classifier("adapted"), 0, {"L": train}, abusive)
    moved = model.scores(model.inputs(3 * test + 100, 3 * unlabelled + 100))
    assert moved == pytest.approx(model.scores(model.inputs(test, unlabelled)), abs=1e-4)


def test_standardised_values_are_capped_on_both_sides():
    train, abusive = data(3)
    model = fit_model(DEFAULTS.classifier("adapted"), 0, {"L": train}, abusive)
    assert model.inputs(np.float32([[-1e6, 1e6, -1e6]]), train).tolist() == [[-3, 3, -3]]


def test_a_value_on_a_trees_threshold_goes_as_in_the_stock_forest():
    train, abusive = np.float32([[0], [2]] * 10), np.array([False, True] * 10)
    stock = RandomForestClassifier(random_state=0).fit(train, abusive).predict([[1]])
    assert predict(DEFAULTS.classifier("rf"), 0, train, abusive, np.float32([[1]]))[1] == stock
