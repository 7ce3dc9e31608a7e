"""What the chosen model made of each test clip, in condition `all` at the first seed."""

import pickle
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow.parquet as pq
from scipy.special import expit

from abuse_acoustics.corpus.clips import LABELS, Clip, clip_id
from abuse_acoustics.models.classifier import LOGISTIC
from abuse_acoustics.models.recipe import Recipe
from abuse_acoustics.models.selection import ModelName, selected
from abuse_acoustics.splits.conditions import ALL

_GIVE_LOG_ODDS = (LOGISTIC, "abuse_acoustics.models.probe.Probe")


class Predicted(NamedTuple):
    score: float
    positive: bool


class Outcomes(NamedTuple):
    """The arrays have an entry per clip. Clips that no score counts are not among them."""

    model: ModelName
    clips: list[Clip]
    score: np.ndarray
    predicted: np.ndarray
    threshold: float  # the score at which the estimator's own label changes
    probability: np.ndarray | None  # None where the estimator gives none, as an SVM

    @property
    def abusive(self) -> np.ndarray:
        return np.array([clip.abusive for clip in self.clips], bool)

    @property
    def margin(self) -> np.ndarray:
        """How sure the model is."""
        return np.abs(self.score - self.threshold).round(12)

    @property
    def errors(self) -> np.ndarray:
        """The places of the wrong clips, surest first."""
        wrong = np.flatnonzero(self.predicted != self.abusive)
        return wrong[np.argsort(-self.margin[wrong], kind="stable")]


def gather_outcomes(
    predictions: list[Path],
    selection: list[Path],
    clips: list[Clip],
    candidates: dict[ModelName, Recipe],
    seed: int,
    outcomes: Path,
) -> None:
    """`predictions` are those of the candidates, in order."""
    model = selected(selection) or next(iter(candidates))
    found = read_predictions(predictions[list(candidates).index(model)], seed)
    scored = [clip for clip in clips if clip.id in found]
    score = np.array([found[clip.id].score for clip in scored], float)
    predicted = np.array([found[clip.id].positive for clip in scored], bool)
    is_log_odds = candidates[model].classifier.estimator in _GIVE_LOG_ODDS
    outcomes.write_bytes(pickle.dumps(outcomes_of(model, scored, score, predicted, is_log_odds)))


def outcomes_of(
    model: ModelName,
    clips: Sequence[Clip],
    score: np.ndarray,
    predicted: np.ndarray,
    is_log_odds: bool = False,
) -> Outcomes:
    """A score is a probability or a decision function, and only the labels tell which."""
    above, below = score[predicted].min(initial=np.inf), score[~predicted].max(initial=-np.inf)
    # A decision function within 0 and 1 would call every clip positive, whatever its score.
    is_share = ((score >= 0) & (score <= 1)).all() and (above >= 0.5 or below > 0)
    probability = expit(score) if is_log_odds else score if is_share else None
    usual = 0.5 if is_share and not is_log_odds else 0.0
    threshold = float(min(max(usual, below), above))
    return Outcomes(model, list(clips), score, predicted, threshold, probability)


def read_outcomes(path: Path) -> Outcomes:
    return pickle.loads(path.read_bytes())


def read_predictions(table: Path, seed: int) -> dict[str, Predicted]:
    """By clip id."""
    wanted = [("condition", "=", ALL), ("seed", "=", seed), ("left_out", "=", False)]
    return {
        clip_id(row["file"], (row.get("start"), row.get("end"))): Predicted(
            row["score"], row["prediction"] == LABELS[True]
        )
        for row in pq.read_table(table, filters=wanted).to_pylist()
    }
