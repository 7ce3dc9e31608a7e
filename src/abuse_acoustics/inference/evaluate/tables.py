"""The tables of an evaluation."""

from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

import numpy as np
import pandas as pd

from abuse_acoustics.corpus.clips import LABELS, Clip
from abuse_acoustics.corpus.describing import describing_columns
from abuse_acoustics.evaluation.decisions import score_decisions
from abuse_acoustics.evaluation.estimates import estimate_share
from abuse_acoustics.evaluation.metrics import auc, count
from abuse_acoustics.evaluation.sample import sample_of
from abuse_acoustics.inference.decisions import status_of
from abuse_acoustics.inference.exported import Predictions
from abuse_acoustics.splits.conditions import ALL

_BINS = 10
_CALIBRATION_COLUMNS = [
    *("language", "probability_from", "probability_to", "clips", "mean_probability"),
    *("observed", "observed_low", "observed_high", "why"),
]


class Outcome(NamedTuple):
    """One entry per clip."""

    clips: list[Clip]
    found: Predictions
    learnt: np.ndarray  # whether the model was trained on this audio

    @property
    def abusive(self) -> np.ndarray:
        return np.array([clip.abusive for clip in self.clips])

    def scored(self) -> Iterator[tuple[str, np.ndarray]]:
        """The clips that count for each language, and then for all."""
        languages = np.array([clip.language for clip in self.clips])
        for name in sorted({clip.language for clip in self.clips}):
            yield name, (languages == name) & ~self.learnt
        yield ALL, ~self.learnt


def prediction_table(outcome: Outcome) -> pd.DataFrame:
    clips, found, learnt = outcome
    ours = {
        "language": [clip.language for clip in clips],
        "speaker": [clip.speaker for clip in clips],
        "split": [clip.split for clip in clips],
        "label": [LABELS[clip.abusive] for clip in clips],
        "prediction": [LABELS[called] for called in found.abusive.tolist()],
        "probability": found.probability,
        "score": found.score,
        "status": list(map(status_of, found.has_speech, found.is_far_out, strict=True)),
        "learnt": learnt,
    }
    naming = describing_columns(clips, carried=False)
    return pd.DataFrame(naming | ours | describing_columns(clips, taken=ours))


def score_table(
    outcome: Outcome, baselines: pd.DataFrame, adapts: bool, resamples: int
) -> pd.DataFrame:
    clips, found, learnt = outcome
    abusive, rows = outcome.abusive, []
    # A clip without speech counts as No, so it ranks below all others.
    ranked = np.where(found.has_speech, found.score, -np.inf)
    decided = score_decisions(clips, found.abusive, [*compress(clips, learnt)], resamples)
    for scores, (language, part) in zip(decided, outcome.scored(), strict=True):
        counts = count(abusive[part], found.abusive[part])
        row: dict[str, object] = {"language": language, "clips": scores.clips}
        for metric, interval in scores.intervals.items():
            row |= interval.columns(metric)
        rows.append(
            row
            | {"why": scores.intervals["uar"].why, "too_few": scores.intervals["uar"].too_few}
            | {"auc": auc(abusive[part], ranked[part])}
            | {
                "true_positives": counts.true_positives,
                "false_negatives": counts.positives - counts.true_positives,
                "false_positives": counts.false_positives,
                "true_negatives": counts.negatives - counts.false_positives,
                "no_speech": (part & ~found.has_speech).sum(),
                "out_of_range": (part & found.has_speech & found.is_far_out).sum(),
                "learnt": scores.left_out,
            }
            | _calibration_errors(abusive[part], found.probability[part])
            | ({"reference": "each language's own clips"} if adapts else {})
        )
    best = baselines.loc[baselines["best_baseline"]].filter(regex="^language|^baseline|^lead")
    return pd.DataFrame(rows).merge(best, on="language", how="left")


def calibration_table(outcome: Outcome, resamples: int) -> pd.DataFrame:
    """How often clips are positive, by the probability that they got."""
    sample, probability, rows = sample_of(outcome.clips), outcome.found.probability, []
    for language, part in outcome.scored():
        for number, in_bin in _bins(np.where(part, probability, np.nan)):
            own = sample.where(in_bin)
            observed = estimate_share(own, own.abusive[:, None], resamples).interval
            edges = number / _BINS, (number + 1) / _BINS
            rows.append([language, *edges, in_bin.sum(), probability[in_bin].mean(), *observed[:4]])
    return pd.DataFrame(rows, columns=_CALIBRATION_COLUMNS)


def _calibration_errors(abusive: np.ndarray, probability: np.ndarray) -> dict[str, float]:
    misses = probability - abusive
    if not (clips := np.isfinite(misses).sum()):
        return {"brier": np.nan, "calibration_error": np.nan}
    gaps = sum(abs(misses[in_bin].sum()) for _, in_bin in _bins(probability))
    return {"brier": np.nanmean(misses**2), "calibration_error": gaps / clips}


def _bins(probability: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    """Those that hold a clip. A clip without a probability is in none."""
    numbers = np.minimum(np.floor(probability * _BINS), _BINS - 1)
    return ((number, numbers == number) for number in range(_BINS) if number in numbers)
