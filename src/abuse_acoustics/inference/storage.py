"""Save and load a model's folder. No file in it is a pickle, so loading runs none of its code."""

import hashlib
import json
import warnings
import zipfile
import zlib
from collections.abc import Collection, Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.common.files import replacing
from abuse_acoustics.common.versions import library_version, library_versions
from abuse_acoustics.inference import archive, format_1
from abuse_acoustics.inference.audio_settings import AudioSettings
from abuse_acoustics.inference.decision_rule import DecisionRule, Platt
from abuse_acoustics.inference.exported import ExportedModel, TrainingRanges
from abuse_acoustics.inference.folder import (
    CARD,
    DESCRIPTION,
    WEIGHTS,
    blaming_libraries,
    cause_of,
    changed_libraries,
    mixed_up,
    read_card,
)
from abuse_acoustics.models.classifier import Classifier
from abuse_acoustics.models.estimators import class_named
from abuse_acoustics.models.estimators.base import Weights
from abuse_acoustics.models.model import Model
from abuse_acoustics.models.scaling import Scaler

FORMAT_VERSION = 2
_DAMAGE = (OSError, EOFError, LookupError, TypeError, ValueError, zipfile.BadZipFile, zlib.error)


def save(exported: ExportedModel, about: Mapping[str, Any], folder: Path) -> str:
    """Write all but the card, and return the digest that the card must name.

    `about` is for readers: what the model was trained on, and how it scores.
    """
    model, rule = exported.model, exported.rule
    settings = {
        "classifier": model.classifier._asdict(),
        "saved_form": type(model.estimator).__name__,
        "decision": rule._asdict() | {"platt": rule.platt and rule.platt._asdict()},
        "audio": exported.audio and asdict(exported.audio),
        "features": exported.names,
    }
    packed = archive.pack(
        _prefixed("estimator", model.estimator.weights())
        | _prefixed("scaler", model.scaler._asdict() if model.scaler else {})
        | _prefixed("ranges", exported.ranges._asdict())
        | ({} if exported.learnt is None else {"learnt": np.unique(exported.learnt)})
        | {"probe_scores": _probe_scores(model, exported.ranges)}
        # So that exports which differ only in their threshold, say, differ in their digest.
        | {"settings.sha256": _sha256(json.dumps(settings).encode()).encode()}
    )
    digest = _sha256(packed)
    description = {
        "format_version": FORMAT_VERSION,
        "weights_sha256": digest,
        **about,
        "versions": library_versions(),
        **settings,
    }
    text = json.dumps(description, indent=2, ensure_ascii=False) + "\n"
    for name, content in ((WEIGHTS, packed), (DESCRIPTION, text.encode())):
        with replacing(folder / name) as scratch:
            scratch.write_bytes(content)
    return digest


def load(folder: Path, trust: Collection[str] = ()) -> ExportedModel:
    if not (folder / DESCRIPTION).is_file():
        raise InputError(f"{folder} has no {DESCRIPTION}. Give a study's model/ folder.")
    try:
        description = json.loads((folder / DESCRIPTION).read_bytes())
        _check_versions(description, folder)
        read = format_1.read if description["format_version"] == 1 else _read
        return replace(read(folder, description, trust), description=description)
    except _DAMAGE as error:
        message = f"{folder} is damaged or incomplete ({cause_of(error)}). Copy it again."
        raise InputError(message) from None


def _read(folder: Path, description: dict[str, Any], trust: Collection[str]) -> ExportedModel:
    packed, digest = (folder / WEIGHTS).read_bytes(), description["weights_sha256"]
    if _sha256(packed) != digest:
        raise mixed_up(folder, WEIGHTS)
    if (card := read_card(folder)) and digest not in card:
        raise mixed_up(folder, CARD)
    if not (kind := class_named(form := description["saved_form"])):
        raise InputError(f"{folder} holds a {form}, which this abuse-acoustics lacks. Upgrade it.")
    weights, versions = archive.unpack(packed), description["versions"]
    classifier, scaling = Classifier(**description["classifier"]), _under("scaler", weights)
    ranges = TrainingRanges(**_under("ranges", weights))
    with blaming_libraries(folder, versions):
        estimator = kind.from_weights(_under("estimator", weights), trust)
        model = Model(classifier, Scaler(**scaling) if scaling else None, estimator)
        # Another version of a library may load its objects, and yet read them differently.
        if changed_libraries(versions):
            now, then = _probe_scores(model, ranges), weights["probe_scores"]
            if not np.allclose(now, then, rtol=1e-3, atol=1e-3, equal_nan=True):
                raise ValueError("it gives other scores than when it was saved")
    decision = description["decision"]
    rule = DecisionRule(**decision | {"platt": decision["platt"] and Platt(**decision["platt"])})
    audio = description["audio"] and AudioSettings(**description["audio"])
    return ExportedModel(model, rule, audio, description["features"], ranges, weights.get("learnt"))


def _check_versions(description: dict[str, Any], folder: Path) -> None:
    if description["format_version"] > FORMAT_VERSION:
        raise InputError(f"{folder} comes from a later abuse-acoustics. Upgrade to load it.")
    then, now = description["versions"]["opensmile"], library_version("opensmile")
    if then != now:
        message = f"The model was trained with opensmile {then}; with {now}, features may differ."
        warnings.warn(message, stacklevel=1)


def _probe_scores(model: Model, ranges: TrainingRanges) -> np.ndarray:
    """The scores of the mean training input, and of two inputs beside it."""
    return model.scores(np.stack([ranges.centre, ranges.centre - 0.5, ranges.centre + 0.5]))


def _prefixed(prefix: str, weights: Weights) -> Weights:
    return {f"{prefix}/{name}": value for name, value in weights.items()}


def _under(prefix: str, weights: Weights) -> Weights:
    parts = ((name.partition("/"), value) for name, value in weights.items())
    return {rest: value for (first, _, rest), value in parts if first == prefix}


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
