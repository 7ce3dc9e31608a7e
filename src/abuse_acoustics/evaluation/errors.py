"""The chosen model's wrong clips, and its confusion counts."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from abuse_acoustics.common.tables import write_csv
from abuse_acoustics.corpus.clips import LABELS
from abuse_acoustics.corpus.describing import describing_columns
from abuse_acoustics.evaluation.metrics import count
from abuse_acoustics.evaluation.outcomes import Outcomes, Predicted, read_outcomes, read_predictions
from abuse_acoustics.splits.conditions import ALL

KINDS = {True: "false negative", False: "false positive"}  # by the clip's label


def list_errors(
    outcomes: Path, predictions: list[Path], seed: int, errors: Path, confusion: Path
) -> None:
    """`predictions` are those of every model in the grid."""
    found = read_outcomes(outcomes)
    write_csv(error_table(found, [read_predictions(one, seed) for one in predictions]), errors)
    write_csv(confusion_table(found), confusion)


def error_table(outcomes: Outcomes, grid: Sequence[Mapping[str, Predicted]]) -> pd.DataFrame:
    """A row for each of `outcomes.errors`, in that order."""
    clips = outcomes.clips
    ours = {
        "language": [clip.language for clip in clips],
        "speaker": [clip.speaker for clip in clips],
        "label": [LABELS[clip.abusive] for clip in clips],
        "prediction": [LABELS[bool(called)] for called in outcomes.predicted],
        "error": [KINDS[clip.abusive] for clip in clips],
        "score": outcomes.score,
        "margin": outcomes.margin,
        "models_wrong": [
            sum(model[clip.id].positive != clip.abusive for model in grid) for clip in clips
        ],
        "models": [len(grid)] * len(clips),
        "seconds": [round(clip.audio.seconds, 3) for clip in clips],
    }
    place = describing_columns(clips, carried=False)
    return pd.DataFrame(place | ours | describing_columns(clips, ours)).iloc[outcomes.errors]


def confusion_table(outcomes: Outcomes) -> pd.DataFrame:
    """A row per language, then one for all."""
    languages, abusive = np.array([clip.language for clip in outcomes.clips]), outcomes.abusive
    parts = {str(name): languages == name for name in np.unique(languages)}
    rows = []
    for name, part in (parts | {ALL: np.ones(len(abusive), bool)}).items():
        counts = count(abusive[part], outcomes.predicted[part])
        rows.append(
            {
                "language": name,
                "true_positives": counts.true_positives,
                "false_negatives": counts.positives - counts.true_positives,
                "false_positives": counts.false_positives,
                "true_negatives": counts.negatives - counts.false_positives,
            }
        )
    return pd.DataFrame(rows)
