"""Refuse a classifier's settings before any work depends on them."""

import inspect
import re
import warnings
from typing import Any

import numpy as np

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.common.text import suggestion
from abuse_acoustics.models.classifier import Classifier
from abuse_acoustics.models.importing import estimator_class
from abuse_acoustics.models.model import fit_model

_FEW_ROWS, _MANY_ROWS = 40, 1_000
_SOURCE_LINE = re.compile(r"^\[[\d:]+\] \S+:\d+: ")  # How XGBoost's messages begin.


def check_classifiers(classifiers: dict[str, Classifier], width: int = 88) -> None:
    """`width` is the fewest features that they will meet."""
    for name, classifier in classifiers.items():
        key = f"classifier_settings.{name}"
        kind = _import_class(classifier.estimator, f"{key}.estimator")
        _check_parameter_names(kind, classifier.params, f"{key}.params")
        _check_parameter_names(kind, classifier.search or {}, f"{key}.search")
        for values in classifier.candidates:
            _check_parameter_values(classifier, values, width, key)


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


def _check_parameter_names(kind: type, given: dict[str, Any], key: str) -> None:
    parameters = inspect.signature(kind).parameters.values()
    known = {parameter.name for parameter in parameters if parameter.kind != parameter.VAR_KEYWORD}
    # XGBoost takes any keyword, and ignores those that it does not know.
    if len(known) < len(parameters):
        known |= set(kind().get_params())
    for name in given:
        if name not in known:
            raise InputError(f"Unknown setting '{key}.{name}'. {suggestion(str(name), known)}")
        if name == "random_state":
            raise InputError(f"Setting '{key}.{name}': remove it; the setting 'seeds' sets it.")


def _check_parameter_values(
    classifier: Classifier, searched: dict[str, Any], width: int, key: str
) -> None:
    """Many values are refused only together, or only by a fit, so one is tried."""
    tried = classifier.at(searched)
    if not tried.params:
        try:
            estimator_class(tried.estimator)()
        except TypeError as error:
            raise InputError(f"Setting '{key}.params': {error}") from None
        return
    # A parameter may be right for a corpus and yet need more rows, such as 50 neighbours.
    if not (_refusal(tried, _FEW_ROWS, width) and (why := _refusal(tried, _MANY_ROWS, width))):
        return
    for name, value in (searched | tried.params).items():  # A searched value is blamed first.
        rest = {other: item for other, item in tried.params.items() if other != name}
        if not _refusal(tried._replace(params=rest), _FEW_ROWS, width):
            where = f"{key}.{'search' if name in searched else 'params'}.{name}"
            raise InputError(f"Setting '{where}': the estimator refuses {value!r}. {why}")
    raise InputError(f"Setting '{key}.params': the estimator refuses {tried.params}. {why}")


def _refusal(classifier: Classifier, rows: int, width: int) -> str:
    """The estimator's complaint, if it cannot learn from made-up rows and score them."""
    abusive = np.arange(rows) % 2 == 0
    values = np.random.default_rng(0).random((rows, width), np.float32) + abusive[:, None]
    try:
        with warnings.catch_warnings(action="ignore"):
            model = fit_model(classifier, 0, {"": values}, abusive)
            scores, _ = model.predict(model.inputs(values[:2], reference=values))
    except Exception as error:  # Each library has its own kinds.
        return _SOURCE_LINE.sub("", str(error).strip()).partition("\n")[0] or repr(error)
    return "" if scores.shape == (2,) else "It gives no single score for a clip."
