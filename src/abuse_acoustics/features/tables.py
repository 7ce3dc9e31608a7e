"""The tables of clips and of features that users open."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from abuse_acoustics.common.tables import write_csv, write_parquet
from abuse_acoustics.corpus.clips import LABELS, Clip
from abuse_acoustics.evaluation.leakage import LEFT_OUT_NOTE, left_out_ids
from abuse_acoustics.features.language import LanguageRows
from abuse_acoustics.features.voicing import is_voiced


def clip_columns(clips: list[Clip]) -> pd.DataFrame:
    return pd.DataFrame(
        [
            (clip.file, clip.language, LABELS[clip.abusive], clip.split, clip.speaker)
            for clip in clips
        ],
        columns=["file", "language", "label", "split", "speaker"],
    )


def write_feature_table(language: LanguageRows, table: Path) -> None:
    described = pa.Table.from_pandas(clip_columns(language.clips))
    features = list(np.ascontiguousarray(language.read().T))
    names = [*described.column_names, *language.names()]
    write_parquet(pa.table([*described.columns, *features], names=names), table)


def write_clip_table(clips: list[Clip], languages: list[LanguageRows], table: Path) -> None:
    """`languages` tell which clips have no voiced frame."""
    unvoiced = {
        clip.id
        for language in languages
        for clip, voiced in zip(
            language.clips, is_voiced(language.read(), language.names()), strict=True
        )
        if not voiced
    }
    frame = clip_columns(clips)
    frame.insert(1, "status", [_status(clip, clip.id in unvoiced) for clip in clips])
    left_out = left_out_ids(clips)
    frame["note"] = [
        clip.audio.fault or "; ".join([*clip.warnings, *[LEFT_OUT_NOTE] * (clip.id in left_out)])
        for clip in clips
    ]
    frame["seconds"] = [round(clip.audio.seconds, 3) for clip in clips]
    frame["sample_rate"] = [clip.audio.rate for clip in clips]
    frame["format"] = [clip.audio.format for clip in clips]
    frame["audio_digest"] = [clip.audio.digest for clip in clips]
    write_csv(frame, table)


def _status(clip: Clip, is_unvoiced: bool) -> str:
    if clip.audio.fault:
        return "unusable"
    if clip.audio.is_silent:
        return "silent"
    if is_unvoiced:
        return "unvoiced"
    return "duplicate" if any("identical" in warning for warning in clip.warnings) else "ok"
