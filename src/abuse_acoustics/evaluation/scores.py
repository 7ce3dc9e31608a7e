"""Score one model's stored fits, and publish its predictions."""

import pickle
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from abuse_acoustics.common.tables import write_parquet
from abuse_acoustics.corpus.clips import LABELS, Clip
from abuse_acoustics.corpus.describing import describing_columns
from abuse_acoustics.evaluation.cells import Evaluation
from abuse_acoustics.evaluation.leakage import left_out_ids
from abuse_acoustics.evaluation.pooling import Outputs, by_condition, evaluated, validation_uar
from abuse_acoustics.splits.split import Split


def score_model(
    fits: list[Path],
    clips: list[Clip],
    splits: list[Split],
    seeds: list[int],
    resamples: int,
    evaluation: Path,
) -> None:
    outputs = outputs_by_split(fits, len(splits), len(seeds))
    found = evaluated(by_condition(splits, outputs, clips, seeds), clips, resamples)
    found = found._replace(validation_uar=validation_uar(splits, outputs, clips))
    evaluation.write_bytes(pickle.dumps(found))


def write_predictions(
    fits: list[Path], clips: list[Clip], splits: list[Split], seeds: list[int], table: Path
) -> None:
    outputs, left_out, tables = (
        outputs_by_split(fits, len(splits), len(seeds)),
        left_out_ids(clips),
        [],
    )
    for condition, found in by_condition(splits, outputs, clips, seeds).items():
        described = pd.DataFrame(describing_columns(found.test, carried=False))
        described["language"] = [clip.language for clip in found.test]
        described["label"] = [LABELS[clip.abusive] for clip in found.test]
        if not found.test[0].split:
            described["fold"] = [clip.fold for clip in found.test]
        rows = pd.concat([described] * len(seeds), ignore_index=True)
        rows.insert(0, "condition", condition)
        rows.insert(1, "seed", np.repeat(seeds, len(described)))
        rows["prediction"] = pd.Series(found.predicted.T.ravel()).map(LABELS)
        rows["score"] = found.score.T.ravel()
        rows["left_out"] = np.tile([clip.id in left_out for clip in found.test], len(seeds))
        tables.append(rows)
    write_parquet(pa.Table.from_pandas(pd.concat(tables, ignore_index=True)), table)


def read_fits(paths: Sequence[Path]) -> Outputs:
    fits = [dict(np.load(path)) for path in paths]
    return Outputs(*(np.column_stack([fit[key] for fit in fits]) for key in Outputs._fields))


def read_evaluation(path: Path) -> Evaluation:
    return pickle.loads(path.read_bytes())


def outputs_by_split(fits: list[Path], splits: int, seeds: int) -> list[Outputs]:
    """`fits` go by split, then seed. Where a split has one fit, that stands for every seed."""
    each = len(fits) // splits
    return [
        read_fits(fits[start : start + each] * (seeds // each))
        for start in range(0, len(fits), each)
    ]
