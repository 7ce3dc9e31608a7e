"""A matrix holds one feature set's rows for some clips of one language, and loads fast."""

import json
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from abuse_acoustics.corpus.clips import Clip


class Header(NamedTuple):
    feature_set: str
    language: str
    ids: list[str]
    names: list[str]


def write_matrix(path: Path, header: Header, rows: np.ndarray) -> None:
    with path.open("wb") as file:
        file.write(json.dumps(header).encode() + b"\n")
        # Not np.save, which can leave a file cut short on a full disk and report nothing.
        rows = np.ascontiguousarray(rows, dtype=np.float32)
        np.lib.format.write_array_header_1_0(file, np.lib.format.header_data_from_array_1_0(rows))
        file.write(rows.data)


class Matrices:
    """Several matrices of one feature set, read by clip id. Those of other sets are passed over."""

    def __init__(self, paths: Iterable[Path], feature_set: str | None = None) -> None:
        self.names: list[str] = []
        self._places: dict[str, tuple[str, Path, int]] = {}
        for path in paths:
            with path.open("rb") as file:
                header = Header(*json.loads(file.readline()))
            if feature_set in (None, header.feature_set):
                self.names = header.names
                places = ((header.language, path, row) for row in range(len(header.ids)))
                self._places |= zip(header.ids, places, strict=True)

    def rows(self, ids: Sequence[str]) -> np.ndarray:
        rows = np.empty((len(ids), len(self.names)), np.float32)
        paths = [self._places[clip][1] for clip in ids]
        for path in dict.fromkeys(paths):
            own = [index for index, holder in enumerate(paths) if holder is path]
            with path.open("rb") as file:
                file.readline()
                stored, wanted = np.load(file), [self._places[ids[index]][2] for index in own]
            if len(own) == len(ids) and wanted == list(range(len(stored))):
                return stored  # The usual case, without a copy.
            rows[own] = stored[wanted]
        return rows

    def by_language(self, ids: Sequence[str]) -> dict[str, np.ndarray]:
        """The rows of ids that are ordered by language."""
        groups = groupby(ids, lambda clip: self._places[clip][0])
        return {language: self.rows(list(own)) for language, own in groups}

    def languages(self, clips: Iterable[Clip]) -> list[LanguageRows]:
        groups = groupby(clips, lambda clip: clip.language)
        return [LanguageRows(language, list(own), self) for language, own in groups]


class LanguageRows(NamedTuple):
    """One language's clips, whose features are read on demand."""

    language: str
    clips: list[Clip]
    matrices: Matrices

    def read(self) -> np.ndarray:
        return self.matrices.rows([clip.id for clip in self.clips])

    def names(self) -> list[str]:
        return self.matrices.names

    def abusive(self) -> np.ndarray:
        return np.array([clip.abusive for clip in self.clips])
