"""How the exported model's own labels score on the test clips."""

from collections.abc import Mapping
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from abuse_acoustics.common.text import is_missing
from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.evaluation.decisions import DecisionScores, score_decisions
from abuse_acoustics.evaluation.estimates import ROUGH_UNDER
from abuse_acoustics.evaluation.leakage import is_heard, repeats_audio
from abuse_acoustics.evaluation.metrics import CHANCE, count
from abuse_acoustics.inference.exported import ExportedModel

METRICS = ("uar", "recall", "false_positive_rate", "precision_at_1", "precision_at_10")
Row = dict[str, Any]  # as model.json holds it


class CardScores(NamedTuple):
    rows: list[Row]  # per language, and then for all
    unheard: list[Row]  # the same for speakers who are not in train; empty unless some are
    left_out: int
    own_threshold_uar: float | None  # the same clips, labelled as in the study's predictions
    rough_under: int = ROUGH_UNDER

    @property
    def leading(self) -> list[Row]:
        """The rows that claims rest on."""
        return self.unheard if self.unheard and self.unheard[-1]["uar"] is not None else self.rows


def evaluate_export(
    exported: ExportedModel,
    references: Mapping[str, np.ndarray],
    train_clips: list[Clip],
    test_rows: Mapping[str, np.ndarray],
    test_clips: list[Clip],
    resamples: int,
) -> CardScores:
    """Rows are given by language, and the clips are theirs, in order."""
    called = np.concatenate(
        [exported.predict(rows, references.get(name)).abusive for name, rows in test_rows.items()]
    )
    _, own = exported.model.predict(exported.model.stacked_inputs(test_rows, references))
    return score_labels(called, own, train_clips, test_clips, resamples)


def score_labels(
    called: np.ndarray,
    own: np.ndarray,
    train_clips: list[Clip],
    test_clips: list[Clip],
    resamples: int,
) -> CardScores:
    """The test clips' labels at the exported threshold, and at the estimator's own."""

    def rows_of(part: np.ndarray) -> list[Row]:
        clips = list(compress(test_clips, part))
        return list(map(_as_row, score_decisions(clips, called[part], train_clips, resamples)))

    rows = rows_of(np.ones(len(test_clips), bool))
    is_scored, heard = ~repeats_audio(test_clips, train_clips), is_heard(test_clips, train_clips)
    unheard = rows_of(~heard) if (heard & is_scored).any() else []
    own_uar = None
    if rows[-1]["uar"] is not None:
        abusive = np.array([clip.abusive for clip in test_clips])
        own_uar = float(count(abusive[is_scored], own[is_scored]).uar)
    return CardScores(rows, unheard, int((~is_scored).sum()), own_uar)


def against_chance(row: Row) -> str:
    if row["uar"] is None:
        return "untested"
    if row["uar"] <= CHANCE:
        return "no better"
    if row["uar_low"] is None:
        return "unknown"
    return "better" if row["uar_low"] > CHANCE else "unclear"


def _as_row(scores: DecisionScores) -> Row:
    intervals = {metric: scores.intervals[metric] for metric in METRICS}
    return {
        "language": scores.language,
        "clips": scores.clips,
        "false_alarms": scores.false_positives,
        **{
            name: None if is_missing(value) else value  # JSON has no NaN.
            for metric, interval in intervals.items()
            for name, value in interval.columns(metric).items()
        },
        "too_few": intervals["uar"].too_few,
        "why": {metric: interval.why for metric, interval in intervals.items() if interval.why},
    }
