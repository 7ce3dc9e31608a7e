"""Score new recordings with an exported model."""

import math
import os
import warnings
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from abuse_acoustics.analysis.shapley import Explainer
from abuse_acoustics.audio.arrays import array_pieces
from abuse_acoustics.common.errors import InputError
from abuse_acoustics.corpus.clips import LABELS
from abuse_acoustics.features.names import readable
from abuse_acoustics.inference import storage
from abuse_acoustics.inference.exported import ExportedModel
from abuse_acoustics.inference.recordings import Paths, find_recordings
from abuse_acoustics.inference.windowing import Window, cut, extract_files, with_features
from abuse_acoustics.runtime.workers import available_cores

FEWEST_REFERENCE_CLIPS = 20
# Scoring this many rows takes little longer than scoring one.
_WINDOWS_AT_ONCE = 32
_DRIVERS = 5


class Driver(NamedTuple):
    """A feature behind a decision. A positive `shap` pushes the raw score towards abusive."""

    feature: str
    name: str
    shap: float


class Decision(NamedTuple):
    """What the model makes of one recording, or of one window of a long one."""

    file: str
    start: float | None
    end: float | None
    probability: float | None  # None as for the label, and from a model that is not calibrated
    label: str | None  # Yes or No; None without speech, and after an error
    status: str  # ok, no_speech, out_of_range, or "error: " and the cause
    score: float | None = None  # uncalibrated, as the study's predictions hold it
    drivers: tuple[Driver, ...] = ()


class Detector:
    """A trained model that scores files and arrays. Make one with `Detector.load`."""

    def __init__(self, exported: ExportedModel, reference: Paths | None, cores: int | None) -> None:
        if exported.audio is None:
            raise InputError("This model reads features from a table, so it cannot score audio.")
        self._exported, self._audio = exported, exported.audio
        self._cores = cores or available_cores()
        self._reference = self._reference_rows(reference)
        if not exported.rule.gives_labels:
            warnings.warn(self.notice, stacklevel=3)

    @classmethod
    def load(
        cls,
        folder: str | os.PathLike[str],
        reference: Paths | None = None,
        cores: int | None = None,
        trust: Iterable[str] = (),
    ) -> Self:
        """Open a study's model/ folder.

        `reference` is unlabelled audio of the language to be scored, which `adapted` needs.
        `trust` names the classes of a custom estimator that loading may import.
        """
        return cls(storage.load(Path(folder), set(trust)), reference, cores)

    @property
    def notice(self) -> str:
        """Why this model gives no probability. Empty where it gives one."""
        why = self._exported.rule.why_no_probability
        return why and f"This model gives no probability: {why}."

    def score_files(self, paths: Paths, explain: bool = False) -> Iterator[Decision]:
        """Score files and folders in order. A bad file gets a decision that says so."""
        return self._predict(
            extract_files(find_recordings(paths), self._audio, self._cores), explain
        )

    def score_array(self, samples: np.ndarray, rate: int, explain: bool = False) -> list[Decision]:
        """Score samples in memory: floats within ±1, or PCM integers, of one or more channels."""
        windows = cut("", array_pieces(samples, rate), rate, self._audio)
        return list(self._predict((with_features(one, self._audio) for one in windows), explain))

    def _predict(self, windows: Iterator[Window], explain: bool) -> Iterator[Decision]:
        while batch := list(islice(windows, _WINDOWS_AT_ONCE)):
            decisions = self._decisions([window for window in batch if not window.fault], explain)
            for window in batch:
                failure = Decision(
                    window.file, window.start, window.end, None, None, f"error: {window.fault}"
                )
                yield failure if window.fault else next(decisions)

    def _decisions(self, windows: list[Window], explain: bool) -> Iterator[Decision]:
        rows = np.array([window.values for window in windows])
        predictions = self._exported.predict(rows, self._reference)
        drivers = self._drivers(rows) if explain else [()] * len(rows)
        for window, why, *row in zip(windows, drivers, *predictions, strict=True):
            score, probability, abusive, has_speech, is_far_out = (one.item() for one in row)
            yield Decision(
                window.file,
                window.start,
                window.end,
                None if math.isnan(probability) else probability,
                LABELS[abusive] if has_speech and self._exported.rule.gives_labels else None,
                "no_speech" if not has_speech else "out_of_range" if is_far_out else "ok",
                score,
                why,
            )

    def _drivers(self, rows: np.ndarray) -> list[tuple[Driver, ...]]:
        names = self._exported.names
        return [
            tuple(
                Driver(names[column], readable(names[column]), float(shap[column]))
                for column in np.argsort(-np.abs(shap), kind="stable")[:_DRIVERS]
            )
            for shap in self._explainer.values(self._exported.model.inputs(rows, self._reference))
        ]

    @cached_property
    def _explainer(self) -> Explainer:
        return Explainer(self._exported.model, self._exported.ranges.centre)

    def _reference_rows(self, reference: Paths | None) -> np.ndarray | None:
        if not self._exported.model.classifier.needs_reference:
            if reference:
                raise InputError("This model does not use reference audio. Leave it out.")
            return None
        windows = list(extract_files(find_recordings(reference or []), self._audio, self._cores))
        if faults := [f"{window.file} {window.fault}" for window in windows if window.fault]:
            raise InputError("Some reference audio is unusable:\n" + "\n".join(faults))
        if len(windows) < FEWEST_REFERENCE_CLIPS:
            raise InputError(
                f"This model adapts to each language, and needs at least {FEWEST_REFERENCE_CLIPS} "
                f"unlabelled clips of it, not {len(windows)}. Give them with --reference FOLDER."
            )
        return np.array([window.values for window in windows])
