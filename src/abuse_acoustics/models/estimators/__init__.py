"""Which of our classes fits, explains and saves each estimator that the settings can name."""

import pkgutil
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from abuse_acoustics.models.estimators.base import Estimator

# An import path, or a pattern of them, to "module:Class". Modules are named and not imported,
# so that a fit depends on its own estimator's code and libraries alone.
REGISTERED = {
    "sklearn.linear_model.LogisticRegression": f"{__name__}.linear:Linear",
    "abuse_acoustics.models.probe.Probe": f"{__name__}.linear:Linear",
    "sklearn.svm.SVC": f"{__name__}.svm:SupportVectors",
    "sklearn.ensemble.RandomForestClassifier": f"{__name__}.forest:Forest",
    "sklearn.ensemble.ExtraTreesClassifier": f"{__name__}.forest:Forest",
    "sklearnex.ensemble.*": f"{__name__}.intel_forest:IntelForest",
    "xgboost.*": f"{__name__}.boosted:BoostedTrees",
}
_ANY_OTHER = f"{__name__}.generic:Generic"


def registered_for(import_path: str) -> str:
    matches = (name for pattern, name in REGISTERED.items() if fnmatchcase(import_path, pattern))
    return next(matches, _ANY_OTHER)


def class_named(name: str) -> type[Estimator] | None:
    """A saved model names its class. Only a registered one is ever imported for it."""
    for registered in (*REGISTERED.values(), _ANY_OTHER):
        if registered.endswith(f":{name}"):
            return pkgutil.resolve_name(registered)
    return None
