"""From recordings of any length to the features of their windows, in constant memory."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from abuse_acoustics.audio.decoding import open_recording
from abuse_acoustics.audio.samples import resampled
from abuse_acoustics.common.errors import UnusableAudio
from abuse_acoustics.features import smile
from abuse_acoustics.features.sets import SMILE_SETS
from abuse_acoustics.runtime.workers import CallFailed, WorkerDied, shared_pool

# A file up to this size goes to one worker. A larger one is decoded here, and all share it.
_SMALL_BYTES = 2**21


class Hearing(NamedTuple):
    """How a model's training clips became features, and how long they were."""

    smile_set: str
    sample_rate: int
    window_seconds: float  # the corpus's median clip
    longest_seconds: float  # a recording up to this long is scored whole


class Window(NamedTuple):
    file: str
    start: float | None = None
    end: float | None = None
    values: np.ndarray | None = None  # samples at first, and features once it is heard
    fault: str = ""


def hear_files(files: Iterable[str], hearing: Hearing, cores: int) -> Iterator[Window]:
    """Each file's windows with their features, in order."""
    sources = (
        source for file in files for source in ([file] if _is_small(file) else _read(file, hearing))
    )
    calls = ({"source": source, "hearing": hearing} for source in sources)
    for call, future in shared_pool().map("inference.windowing:hear", calls, cores):
        try:
            yield from future.result()
        except (CallFailed, WorkerDied) as error:
            source = call["source"]
            window = source if isinstance(source, Window) else Window(source)
            cause = str(error).strip().rpartition("\n")[2]
            yield window._replace(values=None, fault=f"could not be analysed ({cause})")


def hear(source: str | Window, hearing: Hearing) -> list[Window]:
    windows = [source] if isinstance(source, Window) else _read(source, hearing)
    return [with_features(window, hearing) for window in windows]


def with_features(window: Window, hearing: Hearing) -> Window:
    if window.values is None:
        return window
    name, rate = hearing.smile_set, hearing.sample_rate
    if fault := SMILE_SETS[name].length_fault(len(window.values) / rate):
        return window._replace(values=None, fault=fault)
    try:
        return window._replace(values=smile.extract(window.values, rate, [name])[name])
    except UnusableAudio as error:
        return window._replace(values=None, fault=str(error))


def cut(
    file: str, pieces: Iterable[np.ndarray], own_rate: int, hearing: Hearing
) -> Iterator[Window]:
    """Resample and cut a recording. The last window reaches back, to be as long as the rest."""
    rate = hearing.sample_rate
    # Resampling may round a length up.
    size, longest = round(hearing.window_seconds * rate), round(hearing.longest_seconds * rate) + 1
    stream = resampled(pieces, own_rate, rate)
    opening, length = [np.empty(0, np.int16)], 0
    for piece in stream:
        opening.append(piece)
        if (length := length + len(piece)) > longest:
            break
    else:
        yield Window(file, 0.0, length / rate, np.concatenate(opening))
        return

    last = rest = np.empty(0, np.int16)
    end = 0
    for piece in chain(opening, stream):
        rest = np.concatenate([rest, piece])
        while len(rest) >= size:
            last, rest, end = rest[:size], rest[size:], end + size
            yield Window(file, (end - size) / rate, end / rate, last)
    if len(rest):
        end += len(rest)
        yield Window(file, (end - size) / rate, end / rate, np.concatenate([last, rest])[-size:])


def _read(file: str, hearing: Hearing) -> Iterator[Window]:
    try:
        if Path(file).is_dir():
            raise UnusableAudio("is a folder that this user may not read")
        with open_recording(Path(file)) as recording:
            yield from cut(file, recording.pieces(), recording.rate, hearing)
    except (UnusableAudio, OSError) as fault:
        yield Window(file, fault=str(fault))


def _is_small(file: str) -> bool:
    try:
        return Path(file).stat().st_size <= _SMALL_BYTES
    except OSError:
        return True  # Reading it reports what is wrong.
