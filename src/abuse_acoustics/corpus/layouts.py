"""Find the label tables of a corpus, and the folder that each one's paths start from."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from abuse_acoustics.common.errors import InputError

_LABEL_FOLDERS = ("annotations", "PRIMA/annotations", "Prima/annotations")
_AUDIO_PARENTS = ("", "audio", "Prima", "PRIMA")
_ADIMA_TABLE = re.compile(r"([^.].*)_(train|test)\.csv", re.IGNORECASE)


class LabelTable(NamedTuple):
    path: Path
    audio_folder: Path
    given: dict[str, str]  # columns that the table's name stands in for


def find_tables(source: Path) -> tuple[Path, list[LabelTable]]:
    """The corpus's root and its tables, for a manifest or a folder in ADIMA's layout."""
    if source.is_file():
        root = source.parent.resolve()
        return root, [LabelTable(source, root, {})]
    if not source.is_dir():
        raise InputError(
            f"The corpus {source} does not exist. Give a manifest, or a folder in ADIMA's layout."
        )
    root = source.resolve()
    for folder in _LABEL_FOLDERS:
        if tables := _adima_tables(root, root / folder):
            return root, tables
    raise InputError(
        f"{source} holds no labels. Looked for <Language>_train.csv and <Language>_test.csv in "
        "annotations/ and PRIMA/annotations/. For a manifest, give the path of the table itself."
    )


def is_url(typed: str) -> bool:
    return "://" in typed


def relative_file(typed: str, folder: Path, root: Path) -> str:
    """One spelling for a path, whether it was typed relative, absolute or with backslashes."""
    if is_url(typed):
        return typed
    path = os.path.normpath(os.path.join(folder, typed.replace("\\", "/")))
    inside = f"{root}/"
    return path.removeprefix(inside) if path.startswith(inside) else os.path.relpath(path, root)


def _adima_tables(root: Path, folder: Path) -> list[LabelTable]:
    tables = []
    for path in sorted(folder.glob("*")):
        if name := _ADIMA_TABLE.fullmatch(path.name):
            language, split = name.groups()
            places = [root / parent / f"SC_audio_{language}" for parent in _AUDIO_PARENTS]
            audio_folder = next(filter(Path.is_dir, places), places[0])
            tables.append(LabelTable(path, audio_folder, {"language": language, "split": split}))
    return tables
