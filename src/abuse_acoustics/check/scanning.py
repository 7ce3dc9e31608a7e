"""Inspect a corpus's audio on all cores, remembering files that have not changed."""

import json
import os
import stat
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from tqdm import tqdm

from abuse_acoustics.common.files import replacing
from abuse_acoustics.corpus.clips import Audio, Place, Span, clip_id
from abuse_acoustics.corpus.paths import is_url
from abuse_acoustics.runtime.keys import code_key, digest
from abuse_acoustics.runtime.workers import WorkerDied, shared_pool

_INSPECT = "audio.inspection:inspect_files"
_CLIPS_PER_CALL = 32
_URL = Audio(fault="is a URL, and only local files are read")


class Scan:
    """The clips under one root: which files are missing, which clips are known, which are new."""

    def __init__(self, root: Path, places: Iterable[Place], store: Path | None, cores: int) -> None:
        self._root, self._cores = root, cores
        name = digest([str(root), code_key("abuse_acoustics.audio.inspection")])
        self._memory = store / "inspected" / f"{name}.json" if store else None
        self._remembered = self._recall()
        self._states: dict[str, list[int] | None] = {}
        self.audio: dict[str, Audio] = {}  # by clip id
        self.missing: list[Place] = []  # each file's first
        self.new: dict[str, list[Span]] = defaultdict(list)  # by file
        for place in places:
            self._sort(place)

    def read_headers(self) -> dict[str, Audio]:
        return self._inspect(decode=False)

    def decode(self) -> None:
        decoded = self._inspect(decode=True)
        self.audio |= decoded
        if decoded and self._memory:
            entries = {
                name: [self._states[file], decoded[name]]
                for file, spans in self.new.items()
                for name in (clip_id(file, span) for span in spans)
            }
            with replacing(self._memory) as scratch:
                scratch.write_text(json.dumps(self._remembered | entries))
        self.new.clear()

    def _sort(self, place: Place) -> None:
        file, name = place.file, clip_id(place.file, place.span)
        if is_url(file):
            self.audio[name] = _URL
            return
        if is_first := file not in self._states:
            self._states[file] = _state(f"{self._root}/{file}")
        if not self._states[file]:
            self.missing += [place] if is_first else []
        elif (entry := self._remembered.get(name)) and entry[0] == self._states[file]:
            self.audio[name] = Audio(*entry[1])
        else:
            self.new[file].append(place.span)

    def _recall(self) -> dict[str, list]:
        try:
            return json.loads(self._memory.read_bytes()) if self._memory else {}
        except OSError, ValueError:
            return {}

    def _inspect(self, decode: bool) -> dict[str, Audio]:
        names = [clip_id(file, span) for file, spans in self.new.items() for span in spans]
        calls = ({"files": files, "decode": decode} for files in self._batches())
        found: list[Audio] = []
        what = "Checking audio" if decode else "Reading headers"
        hidden = not sys.stderr.isatty()
        with tqdm(desc=what, total=len(names), unit="clip", delay=2, disable=hidden) as bar:
            for call, future in shared_pool().map(_INSPECT, calls, self._cores):
                try:
                    by_file = future.result()
                except WorkerDied:
                    by_file = [_inspect_alone(path, spans, decode) for path, spans in call["files"]]
                found += [audio for of_file in by_file for audio in of_file]
                bar.update(sum(map(len, by_file)))
        return dict(zip(names, found, strict=True))

    def _batches(self) -> Iterator[list[tuple[Path, list[Span]]]]:
        """A recording's segments stay together, so that it is decoded once."""
        batch, clips = [], 0
        for file, spans in self.new.items():
            batch.append((self._root / file, spans))
            if (clips := clips + len(spans)) >= _CLIPS_PER_CALL:
                yield batch
                batch, clips = [], 0
        if batch:
            yield batch


def _inspect_alone(path: Path, spans: list[Span], decode: bool) -> list[Audio]:
    try:
        return shared_pool().call(_INSPECT, {"files": [(path, spans)], "decode": decode})[0]
    except WorkerDied:
        return [Audio(fault="crashes the decoder")] * len(spans)


def _state(path: str) -> list[int] | None:
    """Changes whenever the file does: ctime moves even if a copy restores an older date."""
    try:
        status = os.stat(path)
    except OSError, ValueError:
        return None
    if not stat.S_ISREG(status.st_mode):
        return None
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino]
