"""Remember which task wrote each result, and remove results whose task is no longer current."""

import json
import os
import shutil
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.common.files import replacing
from abuse_acoustics.corpus.clips import Corpus

CACHE = ".cache"


class Ledger:
    def __init__(self, results: Path, corpus: Corpus) -> None:
        self._results, self._corpus = results, corpus
        self._stamps, self._records = results / CACHE / "current", results / CACHE / "made"
        self._owner = results / CACHE / "corpus.json"
        self.stamp_pattern = f"{self._stamps}/{{key}}"
        self._lock, self._is_tidy = threading.Lock(), False

    def refuse_other_corpus(self) -> None:
        """A corpus that was moved or edited keeps most of its audio; another one does not."""
        if not self._owner.is_file():
            return
        source, digests = json.loads(self._owner.read_bytes())
        before, now = set(digests), self._audio()
        if source != str(self._corpus.source) and 2 * len(before & now) < min(
            len(before), len(now)
        ):
            raise InputError(
                f"{self._results} holds the results of another corpus ({source}). "
                "Name a new folder with results=DIR, or delete that one."
            )

    def is_current(self, key: str) -> bool:
        return (self._stamps / key).exists()

    def note(self, key: str, outputs: Iterable[str]) -> None:
        with replacing(self._records / key) as scratch:
            scratch.write_text(
                json.dumps([os.path.relpath(path, self._results) for path in outputs])
            )

    def stamp(self, key: str, current_keys: Callable[[], set[str]]) -> None:
        """Mark a key as current. Before the first stamp of a run, all that is stale goes."""
        with self._lock:
            if not self._is_tidy:
                self._remove_stale(current_keys())
                with replacing(self._owner) as scratch:
                    scratch.write_text(
                        json.dumps([str(self._corpus.source), sorted(self._audio())])
                    )
                self._is_tidy = True
        (self._stamps / key).touch()

    def _remove_stale(self, current: set[str]) -> None:
        for stamp in self._stamps.glob("[!.]*"):
            if stamp.name not in current:
                stamp.unlink(missing_ok=True)
        for record in self._records.glob("[!.]*"):
            if record.name not in current:
                with suppress(FileNotFoundError):
                    for output in json.loads(record.read_bytes()):
                        self._remove(self._results / output)
                    record.unlink()

    def _remove(self, output: Path) -> None:
        remove(output)
        with suppress(OSError):  # It stays if anything else is in it.
            if output.parent != self._results:
                output.parent.rmdir()

    def _audio(self) -> set[str]:
        return {clip.audio.digest[:12] for clip in self._corpus.usable}


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
