"""Settings mean what was typed, and a slip is named at once."""

import pytest
import yaml

from abuse_acoustics.bundled import ROOT, read_yaml
from abuse_acoustics.common.errors import InputError
from abuse_acoustics.models.classifier import Classifier
from abuse_acoustics.models.validation import check_classifiers
from abuse_acoustics.settings.loading import load_settings


def typed(text):
    """As --config hands it over: every nested value is a string."""
    settings = load_settings(yaml.load(text, yaml.BaseLoader))
    check_classifiers({name: settings.classifier(name) for name in settings.classifiers})
    return settings


def test_strings_mean_what_was_typed():
    settings = typed("""
        seeds: [8, 7]
        share_seeds: false
        classifiers: rf
        positive_label: 1
        mann_whitney: {alpha: 1e-2}
        classifier_settings:
          rf: {params: {max_depth: 5, bootstrap: false, max_features: null, class_weight: {1: 2.5}}}
    """)
    assert (settings.seeds, settings.share_seeds, settings.classifiers) == ([7, 8], False, ["rf"])
    assert (settings.positive_label, settings.mann_whitney) == (
        "1",
        {"alpha": 0.01, "min_cles": 0.672},
    )
    expected = {"max_depth": 5, "bootstrap": False, "max_features": None, "class_weight": {1: 2.5}}
    assert settings.classifier("rf").params == expected


def test_another_estimator_inherits_nothing():
    settings = typed("classifier_settings: {lr: {estimator: sklearn.naive_bayes.GaussianNB}}")
    assert settings.classifier("lr") == Classifier("sklearn.naive_bayes.GaussianNB", {})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seed: 1", "Unknown setting 'seed'. Did you mean 'seeds'"),
        ("figures: {dip: 1}", "'figures.dip'"),
        ("seeds: [a]", "'seeds' must be a whole number"),
        ("skip_unusable: perhaps", "'skip_unusable' must be true or false"),
        ("batch_size: 0", "'batch_size'"),
        ("classifiers: [forest]", "'classifiers': unknown classifier 'forest'"),
        ("feature_sets: [egemap]", "'feature_sets'.*Did you mean 'egemaps'"),
        ("chosen: egemaps/knn", "'chosen'"),
        ("classifier_settings: {rf: {standardize: yes}}", "'classifier_settings.rf.standardize'"),
        ("classifier_settings: {rf: {estimator: no.Such}}", "'classifier_settings.rf.estimator'"),
        (
            "classifier_settings: {rf: {params: {trees: 5}}}",
            "'classifier_settings.rf.params.trees'",
        ),
        ("classifier_settings: {rf: {params: {max_depth: deep}}}", "rf.params.*max_depth"),
        ("classifier_settings: {rf: {params: {random_state: 1}}}", "'seeds' sets it"),
        ("classifier_settings: {xgboost: {params: {max_dept: 5}}}", "Did you mean 'max_depth'"),
        ("classifier_settings: {xgboost: {params: {subsample: 2}}}", "xgboost.params.subsample"),
    ],
)
def test_a_slip_names_its_key(text, message):
    with pytest.raises(InputError, match=message):
        typed(text)


def test_every_setting_is_documented():
    page = (ROOT / "config/README.md").read_text()
    assert [key for key in read_yaml("config/config.yaml") if f"`{key}" not in page] == []
