"""From recordings to the features of their windows, on all cores."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from abuse_acoustics.audio.decoding import open_recording
from abuse_acoustics.common.errors import InputError, UnusableAudio
from abuse_acoustics.common.system_errors import as_input_errors
from abuse_acoustics.inference.audio_settings import AudioSettings
from abuse_acoustics.inference.folder import cause_of
from abuse_acoustics.inference.windowing import Window, cut
from abuse_acoustics.runtime.workers import CallFailed, WorkerDied

if TYPE_CHECKING:
    from abuse_acoustics.inference.workers import Workers

# A small file goes to one worker. A larger one is decoded here, and all workers share its windows.
_SMALL_BYTES = 2**18
# Among many files, no worker is left idle by another that takes longer.
_SMALL_BYTES_AMONG_MANY = 2**21
_MANY_FILES_A_CORE = 8
# So few windows are done before a worker has started.
_FEW_WINDOWS = 3


class Source(NamedTuple):
    """A file to read. Workers keep the folder that they started in, so they need its full path."""

    file: str  # as the caller gave it
    path: Path


class Request(NamedTuple):
    audio: AudioSettings
    hop: float | None = None
    keeps_samples: bool = False


@dataclass
class Extraction:
    """One pass over some recordings. Workers start only if it has enough to do."""

    request: Request
    cores: int
    uses_workers: bool = False

    @cached_property
    def workers(self) -> Workers:
        from abuse_acoustics.inference.workers import Workers

        audio = self.request.audio
        return Workers(audio, [audio.longest_seconds], self.cores)

    def of_files(self, files: Iterable[str]) -> Iterator[Window]:
        """Each file's windows with their features, in order.

        Relative paths count from the current folder at this call, wherever the caller goes later.
        """
        sources = [Source(file, Path(file).absolute()) for file in files]
        return self.of_parts(self._parts(sources))

    def of_parts(self, parts: Iterator[Source | Window]) -> Iterator[Window]:
        first = list(islice(parts, _FEW_WINDOWS + 1))
        self.uses_workers = len(first) > _FEW_WINDOWS or Source in map(type, first)
        if self.uses_workers:
            yield from self._in_workers(chain(first, parts))
        else:
            yield from (window for part in first for window in extract(part, self.request))

    def _parts(self, sources: list[Source]) -> Iterator[Source | Window]:
        audio, hop, keeps_samples = self.request
        are_many = len(sources) >= _MANY_FILES_A_CORE * self.cores and not keeps_samples
        small_bytes: float = _SMALL_BYTES_AMONG_MANY if are_many else _SMALL_BYTES
        # A worker sends a file's windows all at once, and overlapping ones are many.
        small_bytes *= hop / audio.window_seconds if hop else 1
        for source in sources:
            is_whole = len(sources) > 1 and _bytes_of(source.path) <= small_bytes
            yield from [source] if is_whole else _read(source, self.request)

    def _in_workers(self, parts: Iterator[Source | Window]) -> Iterator[Window]:
        calls = ({"part": part, "request": self.request} for part in parts)
        for call, future in self.workers.results("inference.extraction:extract", calls):
            try:
                yield from future.result()
            except (CallFailed, WorkerDied) as error:
                part = call["part"]
                window = part if isinstance(part, Window) else Window(part.file)
                yield _failed(window, str(error).strip().rpartition("\n")[2])


@as_input_errors("temporary files")
def extract(part: Source | Window, request: Request) -> list[Window]:
    windows = [part] if isinstance(part, Window) else _read(part, request)
    extracted = (_with_features(window, request.audio) for window in windows)
    return [one if request.keeps_samples else one._replace(samples=None) for one in extracted]


def _with_features(window: Window, audio: AudioSettings) -> Window:
    if (samples := window.samples) is None:
        return window
    if fault := audio.extractor.length_fault(len(samples[audio.rates[0]]) / audio.rates[0]):
        return window._replace(samples=None, fault=fault)
    try:
        vectors = [part.extract(samples[part.sample_rate]) for part in audio.parts]
    except UnusableAudio as error:
        return window._replace(samples=None, fault=str(error))
    except InputError, OSError:  # These would be the same for every window.
        raise
    except Exception as error:
        return _failed(window, cause_of(error))
    [row], [has_speech] = audio.rows(
        lambda part: np.asarray(vectors[audio.parts.index(part)], np.float32)[None]
    )
    return window._replace(features=row, has_speech=bool(has_speech))


def _failed(window: Window, cause: str) -> Window:
    return window._replace(samples=None, fault=f"could not be analysed ({cause})")


def _read(source: Source, request: Request) -> Iterator[Window]:
    try:
        with open_recording(source.path) as recording:
            pieces = recording.pieces()
            yield from cut(source.file, pieces, recording.rate, request.audio, request.hop)
    except (UnusableAudio, OSError) as fault:
        yield Window(source.file, fault=str(fault))
    except Exception as error:  # However odd a file is, scoring goes on to the others.
        yield Window(source.file, fault=f"cannot be decoded ({error})")


def _bytes_of(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0  # Reading it reports what is wrong.
