"""Feature sets that come as a table of values keyed by file or segment, such as embeddings."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.corpus.clips import WHOLE, Clip, Corpus, Finding, Span, clip_id
from abuse_acoustics.corpus.columns import USUAL_NAMES, plain, usual_role
from abuse_acoustics.corpus.describing import ORIGINAL_CLASS
from abuse_acoustics.corpus.paths import loose_name, relative_file
from abuse_acoustics.corpus.sheets import read_cells
from abuse_acoustics.corpus.times import FORMS, BadTime, has_decimal_commas, read_span


class _Table(NamedTuple):
    files: list[str]  # as typed
    spans: list[Span]
    names: list[str]
    values: np.ndarray


def feature_columns(table: Path) -> list[str]:
    return _read(table).names


def table_rows(table: Path, root: Path, clips: Sequence[Clip]) -> np.ndarray:
    """A float32 row for each clip."""
    numbers = _row_numbers(table, root, clips)
    if None in numbers:
        raise InputError(f"{table} has no row for {clips[numbers.index(None)].id}. Add one.")
    return _read(table).values[np.array(numbers, int)]


def table_problems(table: Path, corpus: Corpus) -> list[Finding]:
    is_finite = np.isfinite(_read(table).values).all(axis=1)
    problems = []
    for clip, row in zip(corpus.clips, _row_numbers(table, corpus.root, corpus.clips), strict=True):
        if row is None:
            cause, remedy = "has no row", "Add one, with the path spelt so"
            remedy += "" if clip.span == WHOLE else " and columns start and end"
        elif not is_finite[row]:
            cause, remedy = "has a value that is not a finite number", "Correct it"
        else:
            continue
        problems.append(Finding(table.name, f"{clip.id} {cause}", remedy, f"a clip {cause}"))
    return problems


def _row_numbers(table: Path, root: Path, clips: Sequence[Clip]) -> list[int | None]:
    files, spans, _, values = _read(table)
    exact: dict[tuple[str, Span], int] = {}
    for number, (typed, span) in enumerate(zip(files, spans, strict=True)):
        key = relative_file(typed, root, root), span
        first = exact.setdefault(key, number)
        if first != number and not np.array_equal(values[first], values[number], equal_nan=True):
            raise InputError(f"{table} has different rows for {clip_id(*key)}. Keep one.")
    # As in a label table, a name may differ by its suffix or Unicode form, if only one row fits.
    own, loose = {clip.file for clip in clips}, defaultdict(list)
    for (file, span), number in exact.items():
        if file not in own:
            loose[loose_name(file), span].append(number)

    def number_of(clip: Clip) -> int | None:
        fits = loose.get((loose_name(clip.file), clip.span), [])
        return exact.get((clip.file, clip.span), fits[0] if len(fits) == 1 else None)

    return list(map(number_of, clips))


@lru_cache(maxsize=1)
def _read(table: Path) -> _Table:
    try:
        frame = _read_parquet(table) if table.suffix == ".parquet" else _read_text(table)
    except ValueError as error:
        raise InputError(f"{table} cannot be read: {error}") from None
    frame.columns = list(map(str, frame.columns))
    by_plain = {plain(name): name for name in frame.columns}
    if not (file := next((by_plain[n] for n in USUAL_NAMES["file"] if n in by_plain), None)):
        raise InputError(f"{table} lacks the column 'file'. Add each clip's path.")
    # Labels, speakers, times and row numbers must never pass for features.
    features = [
        name
        for name in frame.columns
        if name not in ("", ORIGINAL_CLASS) and not usual_role(name) and "Unnamed: " not in name
    ]
    numbers = frame[features].apply(pd.to_numeric, errors="coerce")
    text = [name for name in features if numbers[name].isna().all()]
    if text or not features:
        what = f"the column '{text[0]}' holds no numbers" if text else "there are no features"
        raise InputError(f"{table}: {what}. Keep only features, written like -1234.5.")
    files = list(map(str, frame[file]))
    spans = [WHOLE] * len(files)
    if "start" in by_plain and "end" in by_plain:
        spans = _spans(table, frame[by_plain["start"]], frame[by_plain["end"]])
    return _Table(files, spans, features, numbers.to_numpy(np.float32))


def _spans(table: Path, *columns: pd.Series) -> list[Span]:
    # NumPy prints a float32 with the digits that it was given, and Python with more.
    starts, ends = ([("" if pd.isna(t) else str(t)) for t in one.to_numpy()] for one in columns)
    commas = has_decimal_commas([*starts, *ends])
    try:
        return [read_span(start, end, commas) for start, end in zip(starts, ends, strict=True)]
    except BadTime as error:
        raise InputError(f"{table}: {error.args[0]}. {FORMS}.") from None


def _read_parquet(table: Path) -> pd.DataFrame:
    frame = pd.read_parquet(table)
    return frame.reset_index(drop=not any(frame.index.names))


def _read_text(table: Path) -> pd.DataFrame:
    header, rows = read_cells(table, usual_role, ["file"])
    if len(set(header)) < len(header):
        raise ValueError("two columns have the same name")
    return pd.DataFrame([cells for _, cells in rows], columns=header)
