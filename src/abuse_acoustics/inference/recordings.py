"""Find the recordings that a user means by some files and folders."""

import mimetypes
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from abuse_acoustics.common.errors import InputError

# What Python's own table of media types lacks.
_MORE_SUFFIXES = {
    *(".ac3", ".amr", ".ape", ".asf", ".caf", ".eac3", ".flac", ".flv", ".m4a", ".m4b", ".m4v"),
    *(".mka", ".mkv", ".mts", ".oga", ".ogg", ".ogv", ".sph", ".ts", ".w64", ".weba", ".wma"),
    *(".wmv", ".wv", ".3ga", ".awb", ".wave"),
}
_SUFFIXES = _MORE_SUFFIXES | {
    suffix
    for suffix, kind in mimetypes.MimeTypes().types_map[True].items()
    if kind.startswith(("audio/", "video/"))
}

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


def find_recordings(paths: Paths) -> list[str]:
    """Files as they are given, and the visible audio and video files below each folder.

    A folder that may not be read stands for its files, so that it gets an error of its own.
    """
    files = []
    for path in [paths] if isinstance(paths, str | os.PathLike) else paths:
        files += _below(Path(path)) if os.path.isdir(path) else [str(path)]
    return files


def _below(folder: Path) -> list[str]:
    files = _visible_files(folder, above=set())
    found = sorted(str(path) for path in files if path.suffix.lower() in _SUFFIXES or path.is_dir())
    if not found:
        raise InputError(f"{folder} holds no audio or video files. Name other files one by one.")
    return found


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
