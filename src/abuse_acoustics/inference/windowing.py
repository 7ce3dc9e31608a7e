"""From recordings of any length to the features of their windows, in constant memory."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from abuse_acoustics.audio.decoding import open_recording
from abuse_acoustics.audio.samples import resampled
from abuse_acoustics.common.errors import UnusableAudio
from abuse_acoustics.features.extractors import Extractor, make_extractor
from abuse_acoustics.runtime.workers import CallFailed, WorkerDied, shared_pool

# A file up to this size goes to one worker. A larger one is decoded here, and all share it.
_SMALL_BYTES = 2**21


class AudioSettings(NamedTuple):
    """How a model's training clips became features, and how long they were."""

    features: dict[str, Any]  # as an entry of feature_settings
    sample_rate: int
    window_seconds: float  # the corpus's median clip
    longest_seconds: float  # a recording up to this long is scored whole

    @property
    def extractor(self) -> Extractor:
        return make_extractor(self.features, self.sample_rate)


class Window(NamedTuple):
    file: str
    start: float | None = None
    end: float | None = None
    values: np.ndarray | None = None  # samples at first, and then their features
    fault: str = ""


class Source(NamedTuple):
    """A file to read. Workers keep the folder that they started in, so they need its full path."""

    file: str  # as the caller gave it
    path: Path


def extract_files(files: Iterable[str], audio: AudioSettings, cores: int) -> Iterator[Window]:
    """Each file's windows with their features, in order.

    Relative paths count from the current folder at this call, wherever the caller goes later.
    """
    return _extract_all([Source(file, Path(file).absolute()) for file in files], audio, cores)


def extract(part: Source | Window, audio: AudioSettings) -> list[Window]:
    windows = [part] if isinstance(part, Window) else _read(part, audio)
    return [with_features(window, audio) for window in windows]


def with_features(window: Window, audio: AudioSettings) -> Window:
    if window.values is None:
        return window
    extractor = audio.extractor
    if fault := extractor.length_fault(len(window.values) / audio.sample_rate):
        return window._replace(values=None, fault=fault)
    try:
        return window._replace(values=np.asarray(extractor.extract(window.values), np.float32))
    except UnusableAudio as error:
        return window._replace(values=None, fault=str(error))


def cut(
    file: str, pieces: Iterable[np.ndarray], own_rate: int, audio: AudioSettings
) -> Iterator[Window]:
    """Resample and cut a recording. The last window reaches back, to be as long as the rest."""
    rate = audio.sample_rate
    # Resampling may round a length up.
    size, longest = round(audio.window_seconds * rate), round(audio.longest_seconds * rate) + 1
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


def _extract_all(sources: list[Source], audio: AudioSettings, cores: int) -> Iterator[Window]:
    parts = (
        part
        for source in sources
        for part in ([source] if _is_small(source.path) else _read(source, audio))
    )
    calls = ({"part": part, "audio": audio} for part in parts)
    for call, future in shared_pool().map("inference.windowing:extract", calls, cores):
        try:
            yield from future.result()
        except (CallFailed, WorkerDied) as error:
            part = call["part"]
            window = part if isinstance(part, Window) else Window(part.file)
            cause = str(error).strip().rpartition("\n")[2]
            yield window._replace(values=None, fault=f"could not be analysed ({cause})")


def _read(source: Source, audio: AudioSettings) -> Iterator[Window]:
    try:
        if source.path.is_dir():
            raise UnusableAudio("is a folder that this user may not read")
        with open_recording(source.path) as recording:
            yield from cut(source.file, recording.pieces(), recording.rate, audio)
    except (UnusableAudio, OSError) as fault:
        yield Window(source.file, fault=str(fault))


def _is_small(path: Path) -> bool:
    try:
        return path.stat().st_size <= _SMALL_BYTES
    except OSError:
        return True  # Reading it reports what is wrong.
