"""Inspect a corpus's audio on all cores, remembering files that have not changed."""

import json
import os
import stat
import sys
from pathlib import Path

from tqdm import tqdm

from abuse_acoustics.common.files import replacing
from abuse_acoustics.corpus.clips import Audio
from abuse_acoustics.corpus.layouts import is_url
from abuse_acoustics.runtime.keys import code_key, digest
from abuse_acoustics.runtime.workers import WorkerDied, shared_pool

_INSPECT = "audio.inspection:inspect_files"
_FILES_PER_CALL = 32
_URL = Audio(fault="is a URL, and only local files are read")


class Scan:
    """The files under one root: which are missing, which are known, and which are new."""

    def __init__(self, root: Path, files: list[str], store: Path | None, cores: int) -> None:
        self._root, self._cores = root, cores
        name = digest([str(root), code_key("abuse_acoustics.audio.inspection")])
        self._memory = store / "inspected" / f"{name}.json" if store else None
        self._remembered = self._recall()
        self._states = {file: state for file in files if (state := _state(f"{root}/{file}"))}
        self.audio = {file: _URL for file in files if is_url(file)}
        self.missing = [
            file for file in files if file not in self._states and file not in self.audio
        ]
        self.audio |= {
            file: Audio(*entry[1])
            for file, state in self._states.items()
            if (entry := self._remembered.get(file)) and entry[0] == state
        }

    @property
    def new(self) -> list[str]:
        return [file for file in self._states if file not in self.audio]

    def read_headers(self) -> dict[str, Audio]:
        return self._inspect(decode=False)

    def decode(self) -> None:
        decoded = self._inspect(decode=True)
        self.audio |= decoded
        if decoded and self._memory:
            entries = {file: [self._states[file], audio] for file, audio in decoded.items()}
            with replacing(self._memory) as scratch:
                scratch.write_text(json.dumps(self._remembered | entries))

    def _recall(self) -> dict[str, list]:
        try:
            return json.loads(self._memory.read_bytes()) if self._memory else {}
        except (FileNotFoundError, ValueError):
            return {}

    def _inspect(self, decode: bool) -> dict[str, Audio]:
        files = self.new
        paths = [self._root / file for file in files]
        calls = (
            {"paths": paths[start : start + _FILES_PER_CALL], "decode": decode}
            for start in range(0, len(paths), _FILES_PER_CALL)
        )
        found: list[Audio] = []
        what = "Checking audio" if decode else "Reading headers"
        hidden = not sys.stderr.isatty()
        with tqdm(desc=what, total=len(files), unit="clip", delay=2, disable=hidden) as bar:
            for call, future in shared_pool().map(_INSPECT, calls, self._cores):
                try:
                    found += future.result()
                except WorkerDied:
                    found += [_inspect_alone(path, decode) for path in call["paths"]]
                bar.update(len(call["paths"]))
        return dict(zip(files, found, strict=True))


def _inspect_alone(path: Path, decode: bool) -> Audio:
    try:
        return shared_pool().call(_INSPECT, {"paths": [path], "decode": decode})[0]
    except WorkerDied:
        return Audio(fault="crashes the decoder")


def _state(path: str) -> list[int] | None:
    """Changes whenever the file does: ctime moves even if a copy restores an older date."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    if not stat.S_ISREG(status.st_mode):
        return None
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino]
