"""Every kind of estimator's SHAP values add up, and a new kind needs one class and one line."""

from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pytest
import shap
from scipy.special import logit
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import RidgeClassifier

from abuse_acoustics import InputError
from abuse_acoustics.analysis.shapley import Explainer
from abuse_acoustics.inference import storage
from abuse_acoustics.models.classifier import FOREST, Classifier
from abuse_acoustics.models.cost import fit_cost
from abuse_acoustics.models.estimators import REGISTERED
from abuse_acoustics.models.estimators.base import Estimator, linear_shap
from abuse_acoustics.models.estimators.intel_forest import IntelForest
from abuse_acoustics.models.model import fit_model

from exports import part, write

TRAIN, TEST = part("train", effect=1), part("test", effect=1)
CENTRE = TRAIN.rows.mean(axis=0)
RIDGE = "sklearn.linear_model.RidgeClassifier"
FEW = {"n_estimators": 5}


@dataclass
class Ridge(Estimator):
    coefficients: np.ndarray
    intercept: np.ndarray

    @staticmethod
    def ignores_seed(import_path, params):
        return "solver" not in params

    @staticmethod
    def cost(train_rows, test_rows, width):
        return fit_cost(1e-7 * train_rows * width, train_rows + test_rows, width)

    @classmethod
    def fit(cls, stock, inputs, labels):
        stock.fit(inputs, labels)
        return cls(stock.coef_.ravel(), stock.intercept_)

    def scores(self, inputs):
        return (inputs @ self.coefficients + self.intercept).astype(np.float64)

    def shap(self, centre):
        return linear_shap(self.coefficients, centre, self.scores)


def fitted(estimator, params):
    return fit_model(Classifier(estimator, params), 0, {"L": TRAIN.rows}, TRAIN.abusive)


def test_a_registered_class_gives_the_seed_rule_cost_shap_and_saved_form(tmp_path, monkeypatch):
    classifier = Classifier(RIDGE, {})
    assert not classifier.ignores_seed
    monkeypatch.setitem(REGISTERED, RIDGE, f"{__name__}:Ridge")
    assert classifier.ignores_seed and classifier.cost(9, 9, 9) == Ridge.cost(9, 9, 9)
    write(tmp_path, TRAIN, TEST, classifier)
    model, stock = storage.load(tmp_path).model, RidgeClassifier().fit(TRAIN.rows, TRAIN.abusive)
    assert "estimator/coefficients" in np.load(tmp_path / "weights.npz")
    assert model.scores(TEST.rows) == pytest.approx(stock.decision_function(TEST.rows), abs=1e-5)
    assert Explainer(model, CENTRE).method == "exact linear SHAP"


def test_ridge_gets_shaps_own_linear_values():
    stock = RidgeClassifier().fit(TRAIN.rows, TRAIN.abusive)
    expected = shap.LinearExplainer(stock, TRAIN.rows).shap_values(TEST.rows)
    assert Explainer(fitted(RIDGE, {}), CENTRE).values(TEST.rows) == pytest.approx(
        expected, abs=1e-5
    )


def test_a_forests_arrays_give_the_stock_forests_values():
    params = FEW | {"class_weight": "balanced", "min_samples_leaf": 3}
    stock = RandomForestClassifier(**params, random_state=0).fit(TRAIN.rows, TRAIN.abusive)
    expected = shap.TreeExplainer(stock).shap_values(TEST.rows)[..., 1]
    assert Explainer(fitted(FOREST, params), CENTRE).values(TEST.rows) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("estimator", "params"),
    [
        ("sklearn.linear_model.RidgeClassifierCV", {}),
        ("sklearn.linear_model.SGDClassifier", {}),
        ("sklearn.discriminant_analysis.LinearDiscriminantAnalysis", {}),
        ("sklearn.svm.LinearSVC", {}),
        ("sklearn.svm.NuSVC", {}),
        ("sklearn.naive_bayes.GaussianNB", {}),
        ("sklearn.tree.DecisionTreeClassifier", {"max_depth": 3}),
        ("sklearn.ensemble.ExtraTreesClassifier", FEW),
        ("sklearn.ensemble.AdaBoostClassifier", {"n_estimators": 2}),
        ("sklearn.ensemble.GradientBoostingClassifier", FEW),
        ("sklearn.ensemble.HistGradientBoostingClassifier", {"max_iter": 5}),
        ("xgboost.XGBRFClassifier", FEW),
    ],
)
def test_the_values_add_up_to_the_output(estimator, params):
    model, rows = fitted(estimator, params), TEST.rows[:4]
    output = logit(model.scores(rows)) if "xgboost" in estimator else model.scores(rows)
    assert np.ptp(output) > 0.01
    assert np.ptp(output - Explainer(model, CENTRE).values(rows).sum(axis=1)) < 1e-4


def test_values_that_do_not_add_up_are_an_error(monkeypatch):
    def first_coefficient_for_all(self, centre):
        return linear_shap(self.coefficients[0], centre, self.scores)

    monkeypatch.setitem(REGISTERED, RIDGE, f"{__name__}:Ridge")
    monkeypatch.setattr(Ridge, "shap", first_coefficient_for_all)
    with pytest.raises(InputError, match="miss its output"):
        Explainer(fitted(RIDGE, {}), CENTRE).values(TEST.rows)


def test_intels_leaves_get_back_their_proportions():
    # scikit-learn-intelex, which the tests do not install, shows only a leaf's winner.
    tree = RandomForestClassifier(1, max_depth=3).fit(TRAIN.rows, TRAIN.abusive)[0].tree_
    winners = np.eye(2)[tree.value.argmax(axis=2)]
    shown = SimpleNamespace(value=winners, impurity=tree.impurity)
    assert IntelForest.proportions_of(shown) == pytest.approx(tree.value[:, 0], abs=1e-6)


@pytest.mark.parametrize("weights", [None, "balanced", {1: 5}])
def test_intels_forest_predicts_and_is_explained_as_intels_own_object(weights):
    intel = pytest.importorskip("sklearnex.ensemble")
    params = {"n_estimators": 9, "min_samples_leaf": 4, "class_weight": weights}
    rows, abusive = TRAIN.rows[:, 1:], TRAIN.rows[:, 1] + TRAIN.rows[:, 0] > 3
    model = fit_model(
        Classifier(f"{intel.__name__}.RandomForestClassifier", params), 0, {"L": rows}, abusive
    )
    stock = intel.RandomForestClassifier(**params, random_state=0).fit(rows, abusive.astype(int))
    scores, predicted = model.predict(tested := TEST.rows[:, 1:])
    assert scores == pytest.approx(stock.predict_proba(tested)[:, 1], abs=1e-5)
    assert predicted.tolist() == (stock.predict(tested) == 1).tolist()
    totals = Explainer(model, rows.mean(axis=0)).values(tested).sum(axis=1)
    assert totals[predicted].min() > totals[~predicted].max()


def test_xgboosts_linear_booster_is_explained_by_sampling():
    model = fitted("xgboost.XGBClassifier", {"booster": "gblinear", "n_estimators": 5})
    explainer = Explainer(model, CENTRE)
    expected = model.scores(TEST.rows[:3]) - model.scores(CENTRE[None])
    assert explainer.values(TEST.rows[:3]).sum(axis=1) == pytest.approx(expected, abs=1e-5)
    assert "sampled" in explainer.method
