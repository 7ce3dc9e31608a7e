"""How the exported model's own labels score on the test clips."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from sklearn.metrics import balanced_accuracy_score

from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.evaluation.bootstrap import pooled, resample
from abuse_acoustics.inference.exported import ExportedModel
from abuse_acoustics.models.conditions import ALL

METRICS = ("uar", "recall", "false_positive_rate", "precision_at_1", "precision_at_10")


class CardScores(NamedTuple):
    rows: list[dict[str, Any]]  # per language, and then for all; none if no language is scored
    clips: list[Clip]  # those that were scored
    left_out: int
    own_threshold_uar: float | None  # the same clips, labelled as in the study's predictions

    def as_json(self) -> list[dict[str, Any]]:
        """JSON has no NaN, which is the precision of a model that calls nothing abusive."""
        return [
            {name: value if value == value else None for name, value in row.items()}
            for row in self.rows
        ]


def evaluate_export(
    exported: ExportedModel,
    train_rows: Mapping[str, np.ndarray],
    train_clips: list[Clip],
    test_rows: Mapping[str, np.ndarray],
    test_clips: Mapping[str, list[Clip]],
    resamples: int,
) -> CardScores:
    """Leaves out audio that is also in train, and a language that then lacks a class."""
    model, learnt = exported.model, {clip.audio.digest for clip in train_clips}
    clips, called, own_labels = {}, {}, []
    for language, rows in test_rows.items():
        is_new = [clip.audio.digest not in learnt for clip in test_clips[language]]
        kept = [clip for clip, new in zip(test_clips[language], is_new, strict=True) if new]
        if len({clip.abusive for clip in kept}) == 2:
            clips[language] = kept
            called[language] = exported.predict(rows[is_new], train_rows[language]).abusive
            own_labels += list(model.predict(model.inputs(rows[is_new], train_rows[language]))[1])
    scored = [clip for part in clips.values() for clip in part]
    left_out = sum(map(len, test_clips.values())) - len(scored)
    if not scored:
        return CardScores([], [], left_out, None)
    own_uar = float(balanced_accuracy_score([clip.abusive for clip in scored], own_labels))
    return CardScores(_rows(clips, called, resamples), scored, left_out, own_uar)


def _rows(
    clips: Mapping[str, list[Clip]], called: Mapping[str, np.ndarray], resamples: int
) -> list[dict[str, Any]]:
    parts = {name: resample(part, called[name][:, None], resamples) for name, part in clips.items()}
    parts[ALL] = pooled(parts.values())
    rows = []
    for language, part in parts.items():
        abusive, other, _, false_alarms = (int(counts[0, 0]) for counts in part.counts)
        row = {"language": language, "clips": abusive + other, "false_alarms": false_alarms}
        for metric in METRICS:
            row |= part.estimate(metric).columns(metric)
        rows.append(row | {"too_few": part.units.too_few})
    return rows
