"""Score one model's stored fits, and publish its predictions."""

import pickle
from collections.abc import Mapping, Sequence
from collections.abc import Set as AbstractSet
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from abuse_acoustics.common.tables import write_parquet
from abuse_acoustics.corpus.clips import LABELS, TEST, TRAIN, Clip
from abuse_acoustics.evaluation.cells import Evaluation, Predictions, evaluate
from abuse_acoustics.evaluation.leakage import left_out_ids
from abuse_acoustics.models.conditions import conditions, summary_cells


def score_model(
    fits: dict[str, dict[int, Path]],
    clips: list[Clip],
    resamples: int,
    predictions: Path,
    evaluation: Path,
) -> None:
    """`fits` are by condition, then seed. `clips` are all usable ones."""
    languages, found = sorted({clip.language for clip in clips}), {}
    for condition in conditions(languages):
        by_seed = fits[condition.name]
        found[condition.name] = Predictions(
            clips_of(clips, TRAIN, condition.train),
            clips_of(clips, TEST, condition.tested),
            condition.tests,
            list(by_seed),
            *read_fits(list(by_seed.values())),
        )
    left_out = left_out_ids(clips)
    write_parquet(pa.Table.from_pandas(prediction_table(found, left_out)), predictions)
    evaluated = evaluate(found, summary_cells(languages), left_out, resamples)
    evaluation.write_bytes(pickle.dumps(evaluated))


def clips_of(clips: Sequence[Clip], split: str, languages: Sequence[str]) -> list[Clip]:
    return [clip for clip in clips if clip.split == split and clip.language in languages]


def read_fits(paths: Sequence[Path]) -> tuple[np.ndarray, np.ndarray]:
    """Scores and decisions, with a column per fit."""
    fits = [dict(np.load(path)) for path in paths]
    score, predicted = (
        np.column_stack([fit[key] for fit in fits]) for key in ("score", "predicted")
    )
    return score, predicted


def read_evaluation(path: Path) -> Evaluation:
    return pickle.loads(path.read_bytes())


def prediction_table(
    predictions: Mapping[str, Predictions], left_out: AbstractSet[str]
) -> pd.DataFrame:
    tables = []
    for condition, found in predictions.items():
        clips = pd.DataFrame(
            [(clip.id, clip.language, LABELS[clip.abusive]) for clip in found.test],
            columns=["file", "language", "label"],
        )
        table = pd.concat([clips] * len(found.seeds), ignore_index=True)
        table.insert(0, "condition", condition)
        table.insert(1, "seed", np.repeat(found.seeds, len(clips)))
        table["prediction"] = pd.Series(found.predicted.T.ravel()).map(LABELS)
        table["score"] = found.score.T.ravel()
        table["left_out"] = table["file"].isin(left_out)
        tables.append(table)
    return pd.concat(tables, ignore_index=True)
