"""The tables of clips and of features that users open."""

from itertools import compress
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from abuse_acoustics.common.tables import write_csv, write_parquet
from abuse_acoustics.corpus.clips import LABELS, Clip
from abuse_acoustics.corpus.describing import describing_columns
from abuse_acoustics.evaluation.leakage import LEFT_OUT_NOTE, left_out_ids
from abuse_acoustics.features.extractors.base import Extractor
from abuse_acoustics.features.matrix import Matrices


def clip_columns(clips: list[Clip]) -> pd.DataFrame:
    labels = {
        "language": [clip.language for clip in clips],
        "label": [LABELS[clip.abusive] for clip in clips],
        "split": [clip.split for clip in clips],
        "speaker": [clip.speaker for clip in clips],
    }
    return pd.DataFrame(describing_columns(clips, carried=False) | labels)


def write_feature_table(features: list[Path], clips: list[Clip], table: Path) -> None:
    matrices, described = Matrices(features), pa.Table.from_pandas(clip_columns(clips))
    values = list(np.ascontiguousarray(matrices.rows([clip.id for clip in clips]).T))
    names = [*described.column_names, *matrices.names]
    write_parquet(pa.table([*described.columns, *values], names=names), table)


def write_clip_table(
    features: list[Path], clips: list[Clip], extractor: Extractor, table: Path
) -> None:
    """The features may tell which clips have no voiced frame."""
    unvoiced: set[str] = set()
    for language in Matrices(features).languages(clip for clip in clips if not clip.audio.fault):
        if (is_voiced := extractor.is_voiced(language.read())) is not None:
            unvoiced.update(clip.id for clip in compress(language.clips, ~is_voiced))
    frame = clip_columns(clips)
    frame.insert(1, "status", [_status(clip, clip.id in unvoiced) for clip in clips])
    if not clips[0].split:
        folds = pd.array([clip.fold or None for clip in clips], "Int64")
        frame.insert(frame.columns.get_loc("split") + 1, "fold", folds)
    left_out = left_out_ids(clips)
    frame["note"] = [
        clip.audio.fault or "; ".join([*clip.warnings, *[LEFT_OUT_NOTE] * (clip.id in left_out)])
        for clip in clips
    ]
    frame["seconds"] = [round(clip.audio.seconds, 3) for clip in clips]
    frame["sample_rate"] = [clip.audio.rate for clip in clips]
    frame["format"] = [clip.audio.format for clip in clips]
    frame["audio_digest"] = [clip.audio.digest for clip in clips]
    described = describing_columns(clips, taken=frame.columns)
    carried = {name: cells for name, cells in described.items() if name not in frame}
    write_csv(pd.concat([frame, pd.DataFrame(carried)], axis="columns"), table)


def _status(clip: Clip, is_unvoiced: bool) -> str:
    if clip.audio.fault:
        return "unusable"
    if clip.audio.is_silent:
        return "silent"
    if is_unvoiced:
        return "unvoiced"
    return "duplicate" if any("identical" in warning for warning in clip.warnings) else "ok"
