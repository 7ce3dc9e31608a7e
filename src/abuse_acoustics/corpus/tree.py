"""List a corpus's folders, each of them once."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from abuse_acoustics.corpus.suffixes import is_recording

_RESULTS_MARKER = "run.json"
# What `evaluate` writes. Its predictions would pass for a table of labels.
_EVALUATED = {"predictions.csv", "scores.csv", "baselines.csv", "calibration.csv"}


class Listing(NamedTuple):
    files: frozenset[str]
    folders: list[str]


class Tree:
    """Paths are relative to the root, with forward slashes, and the root itself is ""."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._listings: dict[str, Listing] = {}
        self.unreadable: set[str] = set()

    def listing(self, folder: str) -> Listing:
        if folder not in self._listings:
            try:
                with os.scandir(self.root / folder) as found:
                    entries = list(found)
                folders = {entry.name for entry in entries if entry.is_dir()}
            except OSError, ValueError:
                entries, folders = [], set()
                self.unreadable.add(folder)
            files = frozenset(entry.name for entry in entries) - folders
            self._listings[folder] = Listing(files, sorted(folders))
        return self._listings[folder]

    def files(self, depth: int | None = None) -> Iterator[str]:
        """All files down to `depth` folders, but hidden ones and those among a study's results."""
        return self._walk("", depth, ())

    def recordings(self, depth: int | None = None) -> list[str]:
        return list(filter(is_recording, self.files(depth)))

    def _walk(self, folder: str, depth: int | None, above: tuple[str, ...]) -> Iterator[str]:
        real = os.path.realpath(self.root / folder)
        files, folders = self.listing(folder)
        if real in above or (folder and _RESULTS_MARKER in files and "tables" in folders):
            return
        if "evaluation.json" in files and ".provenance" in folders:
            files -= _EVALUATED
        yield from (joined(folder, name) for name in sorted(files) if not _is_hidden(name))
        if depth is None or len(above) < depth:
            for name in folders:
                if not _is_hidden(name):
                    yield from self._walk(joined(folder, name), depth, (*above, real))


def joined(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


def _is_hidden(name: str) -> bool:
    """Also what macOS adds to an archive, and what Excel keeps beside an open workbook."""
    return name.startswith((".", "~$")) or name == "__MACOSX"
