"""A model with all that it takes to label a new clip's features."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np

from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.inference.audio_settings import AudioSettings
from abuse_acoustics.inference.decision_rule import DecisionRule
from abuse_acoustics.models.model import Model
from abuse_acoustics.models.scaling import Scaler

FEWEST_REFERENCE_CLIPS = 20
# A clip is far out when this proportion of its features lies beyond the training clips' range,
_FAR_PROPORTION = 0.1
# by more than this proportion of that range.
_FAR_MARGIN = 0.1


class Predictions(NamedTuple):
    """One entry per clip."""

    score: np.ndarray
    probability: np.ndarray  # NaN without speech, and from a model that is not calibrated
    abusive: np.ndarray  # never without speech
    has_speech: np.ndarray
    is_far_out: np.ndarray


class TrainingRanges(NamedTuple):
    """One entry per feature."""

    lowest: np.ndarray
    highest: np.ndarray
    centre: np.ndarray  # the mean training input, for explanations

    def is_far_out(self, rows: np.ndarray) -> np.ndarray:
        margin = _FAR_MARGIN * (self.highest - self.lowest)
        beyond = (rows < self.lowest - margin) | (rows > self.highest + margin)
        return beyond.mean(axis=1) > _FAR_PROPORTION


@dataclass
class ExportedModel:
    model: Model
    rule: DecisionRule
    audio: AudioSettings | None  # None where the features came from a table
    names: list[str]
    ranges: TrainingRanges
    learnt: np.ndarray | None = None  # the training clips' `audio_digests`; format 1 has none
    description: Mapping[str, Any] = field(default_factory=dict)  # model.json, once it is loaded

    @property
    def class_name(self) -> str:
        return self.description.get("class_name", "abusive")

    def adapted_to(self, reference: np.ndarray) -> Self:
        """A model that adapts, with its scaling fixed for one language."""
        classifier = self.model.classifier._replace(standardize="train")
        return replace(self, model=Model(classifier, Scaler.fit(reference), self.model.estimator))

    def predict(
        self, rows: np.ndarray, reference: np.ndarray | None, is_voiced: np.ndarray | None = None
    ) -> Predictions:
        """Without `is_voiced`, a clip has speech unless its own features show otherwise."""
        scores, abusive = self.model.predict(self.model.inputs(rows, reference))
        if self.rule.threshold is not None:
            abusive = scores > self.rule.threshold
        if is_voiced is None and self.audio:
            is_voiced = self.audio.extractor.is_voiced(rows)
        has_speech = np.ones(len(rows), bool) if is_voiced is None else is_voiced
        probability = np.full(len(rows), np.nan)
        if self.rule.platt:
            probability[has_speech] = self.rule.platt.probabilities(scores[has_speech])
        is_far_out = self.ranges.is_far_out(rows)
        return Predictions(scores, probability, abusive & has_speech, has_speech, is_far_out)


def audio_digests(clips: Iterable[Clip]) -> np.ndarray:
    return np.array([clip.audio.digest for clip in clips], "S")
