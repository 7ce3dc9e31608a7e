"""Save and load a model's folder. No file in it is a pickle, so loading runs none of its code."""

import json
import warnings
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import skops.io
from sklearn.ensemble import RandomForestClassifier

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.inference.calibration import Calibration
from abuse_acoustics.inference.trained import Trained
from abuse_acoustics.inference.windowing import Hearing
from abuse_acoustics.models.classifier import Classifier
from abuse_acoustics.models.model import Model
from abuse_acoustics.runtime.keys import library_version, library_versions

FORMAT_VERSION = 1
_DESCRIPTION, _ARRAYS, _PARTS, _BOOSTER = "model.json", "ranges.npz", "model.skops", "xgboost.ubj"
_ARRAY_NAMES = ("lowest", "highest", "centre")
# Plain holders of numbers that fitted estimators contain, beyond those that skops trusts itself.
_TRUSTED = {
    "abuse_acoustics.models.kernel_svm.KernelSVC",
    "sklearn.ensemble._hist_gradient_boosting.predictor.TreePredictor",
    "sklearn.neural_network._stochastic_optimizers.AdamOptimizer",
    "sklearn.tree._tree.Tree",
}


def save(trained: Trained, about: dict[str, Any], folder: Path) -> None:
    """`about` is for readers: what the model was trained on, and how it scores."""
    model = trained.model
    folder.mkdir()
    parts = {"scaler": model.scaler, "estimator": model.estimator}
    if type(model.estimator).__module__.startswith("xgboost."):
        parts.pop("estimator").save_model(folder / _BOOSTER)
    elif type(model.estimator).__module__.startswith("sklearnex.ensemble."):
        parts["estimator"] = _stock_forest(model.estimator)
    skops.io.dump(parts, folder / _PARTS, compression=zipfile.ZIP_DEFLATED, compresslevel=1)
    np.savez(folder / _ARRAYS, **{name: getattr(trained, name) for name in _ARRAY_NAMES})
    description = {
        "format_version": FORMAT_VERSION,
        **about,
        "classifier": model.classifier._asdict(),
        "calibration": trained.calibration._asdict(),
        "audio": trained.hearing and trained.hearing._asdict(),
        "versions": library_versions(),
        "features": trained.names,
    }
    text = json.dumps(description, indent=2, ensure_ascii=False)
    (folder / _DESCRIPTION).write_text(text + "\n", "utf-8")


def load(folder: Path, trust: Iterable[str] = ()) -> Trained:
    if not (folder / _DESCRIPTION).is_file():
        raise InputError(f"{folder} has no {_DESCRIPTION}. Give a study's model/ folder.")
    try:
        description = json.loads((folder / _DESCRIPTION).read_bytes())
        _check_versions(description, folder)
        with np.load(folder / _ARRAYS) as arrays:
            return Trained(
                _load_model(Classifier(**description["classifier"]), folder, trust),
                Calibration(**description["calibration"]),
                description["audio"] and Hearing(**description["audio"]),
                description["features"],
                *(arrays[name] for name in _ARRAY_NAMES),
            )
    except (OSError, EOFError, KeyError, TypeError, ValueError, zipfile.BadZipFile) as error:
        cause = f"{type(error).__name__}: {error}".splitlines()[0]
        raise InputError(f"{folder} is damaged or incomplete ({cause}). Copy it again.") from None


def _stock_forest(intel_forest: Any) -> RandomForestClassifier:
    """The same trees, without the compiled object that only a pickle can hold."""
    forest = RandomForestClassifier()
    for name in ("estimators_", "classes_", "n_classes_", "n_outputs_", "n_features_in_"):
        setattr(forest, name, getattr(intel_forest, name))
    return forest


def _check_versions(description: dict[str, Any], folder: Path) -> None:
    if description["format_version"] > FORMAT_VERSION:
        raise InputError(f"{folder} comes from a later abuse-acoustics. Upgrade to load it.")
    then, now = description["versions"]["opensmile"], library_version("opensmile")
    if then != now:
        message = f"The model was trained with opensmile {then}; with {now}, features may differ."
        warnings.warn(message, stacklevel=1)


def _load_model(classifier: Classifier, folder: Path, trust: Iterable[str]) -> Model:
    needed = skops.io.get_untrusted_types(file=folder / _PARTS)
    if unknown := sorted(set(needed) - _TRUSTED - set(trust)):
        options = " ".join(f"--trust {name}" for name in unknown)
        raise InputError(
            f"Loading {folder} would import {', '.join(unknown)}. "
            f"If you know that code to be safe, allow it with {options}"
        )
    parts = skops.io.load(folder / _PARTS, trusted=needed)
    if "estimator" not in parts:
        # Imported here because other models do without it.
        import xgboost

        parts["estimator"] = xgboost.XGBClassifier(n_jobs=1)
        parts["estimator"].load_model(folder / _BOOSTER)
    return Model(classifier, **parts)
