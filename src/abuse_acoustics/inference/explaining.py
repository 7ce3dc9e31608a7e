"""What drove a decision: features that have a name, and for an encoder, seconds."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from abuse_acoustics.analysis.shapley import Explainer
from abuse_acoustics.features.extractors.base import Audio, Extractor
from abuse_acoustics.features.names import readable
from abuse_acoustics.inference.decisions import Driver, Moment
from abuse_acoustics.inference.exported import ExportedModel
from abuse_acoustics.inference.extraction import Extraction
from abuse_acoustics.inference.windowing import Window

_FEATURES_NAMED = 5
# A moment lasts about a second, or less where a window would have fewer than these.
_FEWEST_MOMENTS = 4
_LINEAR = "exact linear SHAP"


class Drivers:
    def __init__(self, exported: ExportedModel) -> None:
        assert exported.audio
        self._model, self._names, self._audio = exported.model, exported.names, exported.audio
        self._centre = exported.ranges.centre
        self._explainer = Explainer(exported.model, self._centre)
        encoders = [part for part in self._audio.parts if not part.has_named_features]
        unnamed = {name for part in encoders for name in part.names}
        # A combination puts a number after a name that two of its parts share.
        self._is_named = np.array([name.partition(" (")[0] not in unnamed for name in self._names])

    def of(
        self, windows: list[Window], abusive: np.ndarray, extraction: Extraction
    ) -> Iterator[tuple[Driver | Moment, ...]]:
        inputs = self._model.inputs(np.array([window.features for window in windows]))
        values = self._explainer.values(inputs)
        timelines = self._timelines(windows, inputs, values, extraction)
        for window, shap, timeline, called in zip(windows, values, timelines, abusive, strict=True):
            if timeline is None:
                yield self._features(shap, np.arange(len(shap)))
            else:
                towards = 1 if called else -1
                moments = sorted(_moments(window, timeline), key=lambda one: -towards * one.shap)
                yield (*moments, *self._features(shap, np.flatnonzero(self._is_named)))

    def _features(self, shap: np.ndarray, columns: np.ndarray) -> tuple[Driver, ...]:
        largest = columns[np.argsort(-np.abs(shap[columns]), kind="stable")[:_FEATURES_NAMED]]
        names = (self._names[column] for column in largest)
        return tuple(
            Driver(name, readable(name), float(value))
            for name, value in zip(names, shap[largest], strict=True)
        )

    def _timelines(
        self, windows: list[Window], inputs: np.ndarray, values: np.ndarray, extraction: Extraction
    ) -> list[np.ndarray | None]:
        if not self._audio.has_encoder:
            return [None] * len(windows)
        calls: list[dict[str, Any]] = [
            {"extractor": self._audio.extractor, "samples": window.samples}
            | {"shap": shap, "slopes": self._slopes(row)}
            for window, row, shap in zip(windows, inputs, values, strict=True)
        ]
        # Wherever the encoder is loaded already.
        if not extraction.uses_workers:
            return [timeline_of(**call) for call in calls]
        found = extraction.workers.results("inference.explaining:timeline_of", calls)
        return [future.result() for _, future in found]

    def _slopes(self, inputs: np.ndarray) -> np.ndarray | None:
        """How a linear model's score rises with each feature. It does not with a capped one."""
        if self._explainer.method != _LINEAR:
            return None
        scaler, cap = self._model.scaler, self._model.classifier.clip
        coefficients = self._explainer.values(self._centre[None] + 1.0)[0]
        return coefficients / (scaler.scale if scaler else 1) * (np.abs(inputs) < (cap or np.inf))


def timeline_of(
    extractor: Extractor, samples: Audio, shap: np.ndarray, slopes: np.ndarray | None
) -> np.ndarray | None:
    return extractor.timeline(samples, shap, slopes)


def _moments(window: Window, timeline: np.ndarray) -> list[Moment]:
    assert window.start is not None and window.end is not None
    number = min(max(_FEWEST_MOMENTS, round(window.end - window.start)), len(timeline))
    edges = np.linspace(0, len(timeline), number + 1).round().astype(int)
    times = np.interp(edges, [0, len(timeline)], [window.start, window.end]).round(3).tolist()
    return list(map(Moment, times, times[1:], np.add.reduceat(timeline, edges[:-1]).tolist()))
