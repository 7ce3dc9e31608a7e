"""Open a model of format 1, which held scikit-learn's own objects in a skops archive.

Those load only under some versions of scikit-learn. So the built-in estimators are rebuilt from
the archive's plain arrays, and neither library is imported for them.
"""

import io
import json
import re
import zipfile
from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np

from abuse_acoustics.inference.audio_settings import AudioSettings
from abuse_acoustics.inference.decision_rule import DecisionRule, Platt
from abuse_acoustics.inference.exported import ExportedModel, TrainingRanges
from abuse_acoustics.inference.folder import CARD, blaming_libraries, mixed_up, read_card
from abuse_acoustics.models.classifier import Classifier
from abuse_acoustics.models.estimators.base import Estimator
from abuse_acoustics.models.estimators.boosted import BoostedTrees
from abuse_acoustics.models.estimators.forest import Forest, Tree
from abuse_acoustics.models.estimators.generic import Generic, load_skops
from abuse_acoustics.models.estimators.linear import Linear
from abuse_acoustics.models.estimators.svm import SupportVectors
from abuse_acoustics.models.model import Model
from abuse_acoustics.models.scaling import Scaler

_RANGES, _PARTS, _BOOSTER = "ranges.npz", "model.skops", "xgboost.ubj"
_NODE_FIELDS = ("left_child", "right_child", "feature", "threshold", "weighted_n_node_samples")
_INVERTED = (
    "an earlier abuse-acoustics calibrated it backwards, so it gives no label either, only its "
    "raw score. Run its study to export it again"
)
# In log-odds. A score exactly at the threshold was not abusive, and rounding must not make it so.
_TIE_MARGIN = 1e-9


def read(folder: Path, description: dict[str, Any], trust: Collection[str]) -> ExportedModel:
    with np.load(folder / _RANGES) as arrays:
        ranges = TrainingRanges(*(arrays[name] for name in TrainingRanges._fields))
    with zipfile.ZipFile(folder / _PARTS) as archive:
        parts = json.loads(archive.read("schema.json"))["content"]
        scaling = _plain(parts["scaler"], archive)
        scaler = scaling and Scaler(scaling["mean_"], scaling["scale_"])
        saved = parts.get("estimator")
        estimator = _rebuilt(saved, archive) if saved else None
    classifier = Classifier(**description["classifier"])
    _refuse_a_mixture(folder, description, saved, scaler, ranges)
    booster = None if saved else (folder / _BOOSTER).read_bytes()
    with blaming_libraries(folder, description["versions"]):
        if booster is not None:
            missing = classifier.params.get("missing", np.nan)
            estimator = BoostedTrees.from_weights({_BOOSTER: booster, "missing": missing}, trust)
        elif estimator is None:
            estimator = Generic(load_skops((folder / _PARTS).read_bytes(), trust)["estimator"])
        estimator.predict(ranges.centre[None])
    if audio := description["audio"]:
        audio = AudioSettings({"opensmile": audio.pop("smile_set")}, **audio)
    model, rule = Model(classifier, scaler, estimator), _rule(**description["calibration"])
    return ExportedModel(model, rule, audio, description["features"], ranges)


def _rule(slope: float, intercept: float, threshold: float) -> DecisionRule:
    """Format 1 set its threshold on the probability."""
    if slope <= 0:
        return DecisionRule(None, None, _INVERTED, gives_labels=False)
    platt = Platt(slope, intercept)
    return DecisionRule(platt, platt.score_at(threshold) + _TIE_MARGIN / slope)


def _rebuilt(saved: dict[str, Any], archive: zipfile.ZipFile) -> Estimator | None:
    """None for an estimator that only its own library can rebuild."""
    if not saved["__module__"].startswith(("sklearn.", "abuse_acoustics.")):
        return None
    match saved["__class__"]:
        case "LogisticRegression" | "PassiveAggressiveClassifier":  # 1.10 lacks the second.
            state = _plain(saved, archive)
            return Linear(state["coef_"], state["intercept_"])
        case "SVC":
            state = _plain(saved, archive)
            solution = state["support_vectors_"], state["dual_coef_"][0], state["intercept_"][0]
            kernel = (state[name] for name in ("kernel", "_gamma", "degree", "coef0"))
            return SupportVectors(*solution, *kernel)
        case "KernelSVC":
            state = _plain(saved, archive)
            solution = state["support_vectors"], state["weights"], state["intercept"]
            return SupportVectors(*solution, "rbf", state["gamma"], degree=0, coef0=0.0)
        case "RandomForestClassifier" | "ExtraTreesClassifier":
            trees = (member["tree_"] for member in _plain(saved, archive)["estimators_"])
            return Forest.of_trees([_tree(tree["nodes"], tree["values"]) for tree in trees])
    return None


def _tree(nodes: np.ndarray, values: np.ndarray) -> Tree:
    return Tree._make([*(nodes[name] for name in _NODE_FIELDS), values[:, 0]])


def _plain(node: dict[str, Any], archive: zipfile.ZipFile) -> Any:
    """A node of skops's schema, with each object as the dictionary of its attributes."""
    match node["__loader__"]:
        case "JsonNode":
            return json.loads(node["content"])
        case "NdArrayNode" if node["type"] == "numpy":
            return np.load(io.BytesIO(archive.read(node["file"])), allow_pickle=False)[()]
        case "DictNode":
            return {name: _plain(value, archive) for name, value in node["content"].items()}
        case "ListNode":
            return [_plain(value, archive) for value in node["content"]]
        case "ObjectNode" | "TreeNode" if "content" in node:
            return _plain(node["content"], archive)
    return None  # No estimator above needs any other kind.


def _refuse_a_mixture(
    folder: Path,
    description: dict[str, Any],
    saved: dict[str, Any] | None,
    scaler: Scaler | None,
    ranges: TrainingRanges,
) -> None:
    """Format 1 holds no digests, so this can only look for files that contradict each other."""
    if len(ranges.centre) != len(description["features"]):
        raise mixed_up(folder, _RANGES)
    classifier = Classifier(**description["classifier"])
    library, *_, name = classifier.estimator.split(".")
    held = saved["__class__"].replace("KernelSVC", "SVC") if saved else None
    expected = {"sklearn": name, "xgboost": None}.get(library, held)
    if held != expected or (classifier.standardize == "train") != bool(scaler):
        raise mixed_up(folder, _PARTS)
    if scaler and not _within(scaler.mean, ranges):
        raise mixed_up(folder, f"{_PARTS} or {_RANGES}")
    card, threshold = read_card(folder), description["calibration"]["threshold"]
    stated = {
        r"\(digest\s+(\w+)\)": description["corpus"]["digest"],
        r"above a probability of ([\d.]+),": f"{threshold:.3f}",
        r"The estimator is ([\w.]+), with seed": classifier.estimator,
        r"SHA-256 digest `(\w+)`": None,  # Only later formats name one.
    }
    for pattern, value in stated.items():
        if (found := re.search(pattern, card.replace("\\", ""))) and found[1] != value:
            raise mixed_up(folder, CARD)


def _within(means: np.ndarray, ranges: TrainingRanges) -> bool:
    if len(means) != len(ranges.lowest):
        return False
    rounded = means.astype(ranges.lowest.dtype)
    return bool(((ranges.lowest <= rounded) & (rounded <= ranges.highest)).all())
