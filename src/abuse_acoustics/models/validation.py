"""Refuse a classifier's settings before any work depends on them."""

import inspect

import numpy as np

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.common.text import suggestion
from abuse_acoustics.models.classifier import Classifier
from abuse_acoustics.models.importing import estimator_class
from abuse_acoustics.models.model import new_estimator


def check_classifiers(classifiers: dict[str, Classifier]) -> None:
    for name, classifier in classifiers.items():
        key = f"classifier_settings.{name}"
        kind = _import_class(classifier.estimator, f"{key}.estimator")
        _check_parameter_names(kind, classifier, f"{key}.params")
        _check_parameter_values(classifier, key)


def _import_class(path: str, key: str) -> type:
    try:
        kind = estimator_class(path)
    except (ImportError, AttributeError) as error:
        raise InputError(f"Setting '{key}': cannot import {path} ({error}).") from None
    has_scores = hasattr(kind, "predict_proba") or hasattr(kind, "decision_function")
    if not (has_scores and all(hasattr(kind, name) for name in ("fit", "predict", "get_params"))):
        raise InputError(
            f"Setting '{key}': {path} is not a classifier with fit, predict, get_params, "
            "and predict_proba or decision_function."
        )
    return kind


def _check_parameter_names(kind: type, classifier: Classifier, key: str) -> None:
    parameters = inspect.signature(kind).parameters.values()
    known = {parameter.name for parameter in parameters if parameter.kind != parameter.VAR_KEYWORD}
    # XGBoost takes any keyword, and ignores those that it does not know.
    if len(known) < len(parameters):
        known |= set(kind().get_params())
    for name in classifier.params:
        if name not in known:
            raise InputError(f"Unknown setting '{key}.{name}'. {suggestion(str(name), known)}")
        if name == "random_state":
            raise InputError(f"Setting '{key}.{name}': remove it; the setting 'seeds' sets it.")


def _check_parameter_values(classifier: Classifier, key: str) -> None:
    try:
        estimator = new_estimator(classifier, seed=0)
        if hasattr(estimator, "_parameter_constraints"):
            estimator._validate_params()
    except (TypeError, ValueError) as error:
        raise InputError(f"Setting '{key}.params': {error}") from None
    if classifier.implementation.checks_params_at_fit:
        for name, value in classifier.params.items():
            _try_fit(classifier._replace(params={name: value}), f"{key}.params.{name}")


def _try_fit(classifier: Classifier, key: str) -> None:
    try:
        new_estimator(classifier, seed=0).fit(np.eye(4), [0, 1, 0, 1])
    except (TypeError, ValueError) as error:
        raise InputError(f"Setting '{key}': {str(error).splitlines()[0]}") from None
