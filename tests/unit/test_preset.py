"""What preset=fast changes, and what it leaves."""

from importlib.metadata import distributions

import numpy as np
import pytest

from abuse_acoustics.evaluation.latex import altered_note
from abuse_acoustics.models.classifier import FOREST
from abuse_acoustics.models.keys import keyed_classifier
from abuse_acoustics.models.model import fit_model, new_estimator
from abuse_acoustics.settings import preset
from abuse_acoustics.settings.loading import load_settings

EXACT = load_settings({})


def fast(monkeypatch, machine="x86_64", is_installed=True, **own):
    monkeypatch.setattr(preset.platform, "machine", lambda: machine)
    monkeypatch.setattr(preset, "find_spec", lambda name: is_installed)
    return load_settings({"preset": "fast", "classifier_settings": own})


def note(settings):
    return altered_note(settings.recipe(*model) for model in settings.models)


def test_it_changes_two_estimators_and_table_one_says_which(monkeypatch):
    settings = fast(monkeypatch)
    assert settings.classifier("rf").estimator.startswith("sklearnex.")
    assert settings.classifier("xgboost").params == {"max_bin": 32}
    assert settings.classifier("xgboost").ignores_seed and "sklearnex" in settings.libraries
    assert (note(EXACT), note(settings)) == ("", "Not the paper's exact estimators: XGBoost, RF.")
    assert not preset.fallback_notice("fast", ["rf"])


def test_own_settings_win(monkeypatch):
    settings = fast(monkeypatch, rf={"estimator": FOREST}, xgboost={"params": {"max_bin": 64}})
    assert settings.classifier("rf") == EXACT.classifier("rf")
    assert settings.classifier("xgboost").params == {"max_bin": 64}


@pytest.mark.parametrize(
    ("machine", "is_installed", "why"), [("arm64", True, "x86"), ("x86_64", False, "[fast]")]
)
def test_the_stock_forest_stands_in_under_its_own_key(monkeypatch, machine, is_installed, why):
    forests = [one.classifier("rf") for one in (fast(monkeypatch, machine, is_installed), EXACT)]
    assert keyed_classifier(forests[0]) == keyed_classifier(forests[1])
    assert why in preset.fallback_notice("fast", ["rf"])
    assert not preset.fallback_notice("exact", ["rf"])


@pytest.mark.skipif(not any(distributions(name="scikit-learn-intelex")), reason="needs '.[fast]'")
def test_its_forest_predicts_as_intels_own_object():
    classifier = load_settings({"preset": "fast"}).classifier("rf")
    assert classifier.estimator.startswith("sklearnex.")
    train, test = np.random.default_rng(0).normal(size=(2, 300, 20)).astype(np.float32)
    abusive = train[:, :3].sum(axis=1) > 0
    theirs = new_estimator(classifier, 1).fit(train, abusive).predict_proba(test)[:, 1]
    ours = fit_model(classifier, 1, {"L": train}, abusive).scores(test)
    assert ours == pytest.approx(theirs, abs=1e-5)
