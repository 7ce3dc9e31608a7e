"""Feature sets that come as a table of values keyed by file, such as embeddings."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.corpus.clips import Clip, Corpus, Finding
from abuse_acoustics.corpus.layouts import relative_file
from abuse_acoustics.corpus.sheets import column_name, read_cells


def feature_columns(table: Path) -> list[str]:
    return list(_read(table).columns)


def table_problems(table: Path, corpus: Corpus) -> list[Finding]:
    values = _by_file(table, corpus.root)
    is_finite = dict(zip(values.index, np.isfinite(values.to_numpy()).all(axis=1), strict=True))
    return [
        Finding(table.name, f"{clip.file} has a value that is not a finite number", "Correct it")
        if clip.file in is_finite
        else Finding(table.name, f"{clip.file} has no row", "Add one, with the path spelt so")
        for clip in corpus.clips
        if not is_finite.get(clip.file)
    ]


def table_rows(table: Path, root: Path, clips: Sequence[Clip]) -> np.ndarray:
    return _by_file(table, root).loc[[clip.file for clip in clips]].to_numpy()


def _by_file(table: Path, root: Path) -> pd.DataFrame:
    values = _read(table).rename(index=lambda file: relative_file(file, root, root))
    repeated = values[values.index.duplicated(keep=False)]
    for file, rows in repeated.groupby(level=0):
        if len(rows.drop_duplicates()) > 1:
            raise InputError(f"{table} has different rows for {file}. Keep one.")
    return values[~values.index.duplicated()]


@lru_cache(maxsize=1)
def _read(table: Path) -> pd.DataFrame:
    """The table's float32 features, by file as typed."""
    try:
        frame = _read_parquet(table) if table.suffix == ".parquet" else _read_text(table)
    except ValueError as error:
        raise InputError(f"{table} cannot be read: {error}") from None
    roles = {name: column_name(str(name)) for name in frame.columns}
    if "file" not in roles.values():
        raise InputError(f"{table} lacks the column 'file'. Add each clip's path.")
    files = frame[next(name for name, role in roles.items() if role == "file")]
    # Labels, speakers and row numbers must never pass for features.
    features = [
        name for name, role in roles.items() if not role and name and "Unnamed: " not in str(name)
    ]
    numbers = frame[features].apply(pd.to_numeric, errors="coerce")
    text = [name for name in features if numbers[name].isna().all()]
    if text or not features:
        what = f"the column '{text[0]}' holds no numbers" if text else "there are no features"
        raise InputError(f"{table}: {what}. Keep only features, written like -1234.5.")
    return pd.DataFrame(
        numbers.to_numpy(np.float32), index=files.astype(str), columns=list(map(str, features))
    )


def _read_parquet(table: Path) -> pd.DataFrame:
    frame = pd.read_parquet(table)
    return frame.reset_index(drop=not any(frame.index.names))


def _read_text(table: Path) -> pd.DataFrame:
    header, rows = read_cells(table, ["file"])
    if len(set(header)) < len(header):
        raise ValueError("two columns have the same name")
    return pd.DataFrame([cells for _, cells in rows], columns=header)
