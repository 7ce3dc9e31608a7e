"""Parameters that would fail in a fit are refused before any."""

import pytest

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.models.classifier import FOREST, LOGISTIC, SVM, XGBOOST, Classifier
from abuse_acoustics.models.validation import check_classifiers

NEIGHBOURS = "sklearn.neighbors.KNeighborsClassifier"
BAGGING = "sklearn.ensemble.BaggingClassifier"
LBFGS = {"solver": "lbfgs"}


@pytest.mark.parametrize(
    ("estimator", "params", "search", "message"),
    [
        (LOGISTIC, {"l1_ratio": 0.5, "max_iter": 9} | LBFGS, {}, r"own.params.l1_ratio.*lbfgs"),
        (LOGISTIC, LBFGS, {"l1_ratio": [0, 1]}, r"own.search.l1_ratio': .* refuses 1\. .*lbfgs"),
        (LOGISTIC, {"class_weight": {"Yes": 2}}, {}, r"own.params.class_weight"),
        (FOREST, {"bootstrap": False, "max_samples": 0.5}, {}, "max_sample"),
        (SVM, {"kernel": "precomputed"}, {}, "own.params.kernel"),
        (SVM, {}, {"c": [1]}, "Unknown setting 'classifier_settings.own.search.c'"),
        (SVM, {}, {"C": [1, -1]}, r"own.search.C': .* refuses -1"),
        (SVM, {"C": -1, "degree": -1}, {}, r"own.params': .* refuses {'C': -1, 'degree': -1}"),
        (FOREST, {}, {"random_state": [1, 2]}, "'seeds' sets it"),
        (XGBOOST, {"n_estimators": 2}, {"booster": ["gbtree", "tree"]}, "own.search.booster"),
        (BAGGING, {"max_features": 100}, {}, "own.params.max_features"),
        ("sklearn.ensemble.VotingClassifier", {}, {}, "own.params.*estimators"),
    ],
)
def test_a_refused_parameter_is_named(estimator, params, search, message):
    with pytest.raises(InputError, match=message):
        check_classifiers({"own": Classifier(estimator, params, search=search)})


@pytest.mark.parametrize(
    ("estimator", "params"),
    [
        (LOGISTIC, {"l1_ratio": 0.5, "solver": "saga"}),
        (NEIGHBOURS, {"n_neighbors": 200}),
        (BAGGING, {"max_features": 100, "n_estimators": 2}),
        ("sklearn.naive_bayes.MultinomialNB", {"alpha": 2}),
    ],
)
def test_what_a_corpus_could_satisfy_passes(estimator, params):
    assert check_classifiers({"own": Classifier(estimator, params)}, width=120) is None
