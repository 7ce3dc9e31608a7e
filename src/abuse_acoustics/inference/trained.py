"""A model with all that it takes to judge a new clip's features."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from abuse_acoustics.features.voicing import is_voiced
from abuse_acoustics.inference.calibration import Calibration
from abuse_acoustics.inference.windowing import Hearing
from abuse_acoustics.models.model import Model

# A clip is far out when this share of its features lies beyond the training clips' range,
_FAR_SHARE = 0.1
# by more than this share of that range.
_FAR_MARGIN = 0.1


class Verdicts(NamedTuple):
    """One entry per clip."""

    score: np.ndarray
    probability: np.ndarray
    abusive: np.ndarray  # never without speech
    has_speech: np.ndarray
    is_far_out: np.ndarray


@dataclass
class Trained:
    model: Model
    calibration: Calibration
    hearing: Hearing | None  # None where the features came from a table
    names: list[str]
    lowest: np.ndarray
    highest: np.ndarray
    centre: np.ndarray  # the mean training input, for explanations

    def judge(self, rows: np.ndarray, reference: np.ndarray | None) -> Verdicts:
        scores = self.model.scores(self.model.inputs(rows, reference))
        probability = self.calibration.probabilities(scores)
        has_speech = is_voiced(rows, self.names) if self.hearing else np.ones(len(rows), bool)
        margin = _FAR_MARGIN * (self.highest - self.lowest)
        beyond = (rows < self.lowest - margin) | (rows > self.highest + margin)
        abusive = has_speech & (probability > self.calibration.threshold)
        return Verdicts(scores, probability, abusive, has_speech, beyond.mean(axis=1) > _FAR_SHARE)
