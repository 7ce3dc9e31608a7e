"""Find the recordings that a user means by some files and folders."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from abuse_acoustics.corpus.suffixes import is_recording

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


def find_recordings(paths: Paths) -> list[str]:
    """Files as they are given, and the visible audio and video files below each folder.

    A folder that may not be read, or that holds no recording, stands for itself, so that it gets
    an error of its own.
    """
    files = []
    for path in [paths] if isinstance(paths, str | os.PathLike) else paths:
        files += _below(Path(path)) if os.path.isdir(path) else [str(path)]
    return files


def _below(folder: Path) -> list[str]:
    files = _visible_files(folder, above=set())
    found = sorted(str(path) for path in files if is_recording(path.name) or path.is_dir())
    return found or [str(folder)]


def _visible_files(folder: Path, above: set[Path]) -> Iterator[Path]:
    """Unlike rglob, this enters linked folders, and hides none that it may not read."""
    if not os.access(folder, os.R_OK | os.X_OK):
        yield folder
        return
    above = above | {folder.resolve()}
    for path in folder.iterdir():
        if path.name.startswith("."):
            continue
        if not path.is_dir():
            yield path
        elif path.resolve() not in above:
            yield from _visible_files(path, above)
