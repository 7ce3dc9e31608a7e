"""The preset `fast`: the same study, with quicker estimators in place of two of the paper's."""

import platform
from collections.abc import Collection
from importlib.util import find_spec
from typing import Any

FAST = "fast"
_INTEL_FOREST = {
    "estimator": "sklearnex.ensemble.RandomForestClassifier",
    "params": {"max_bins": 32},
}


def fast_defaults() -> dict[str, Any]:
    """To lay over the defaults, and under the user's own settings."""
    forest = {} if _why_no_intel_forest() else {"rf": _INTEL_FOREST}
    return {"classifier_settings": {"xgboost": {"params": {"max_bin": 32}}, **forest}}


def fallback_notice(preset: str, classifiers: Collection[str]) -> str:
    why = preset == FAST and "rf" in classifiers and _why_no_intel_forest()
    return f"preset=fast uses the stock forest: {why}." if why else ""


def _why_no_intel_forest() -> str:
    if platform.machine().lower() not in ("x86_64", "amd64"):
        return "Intel's forest needs an x86 processor"
    if not find_spec("sklearnex"):
        return (
            "Intel's forest is not installed (in a clone, on Python 3.14: pip install -e '.[fast]')"
        )
    return ""
