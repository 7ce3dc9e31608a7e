"""Values from another tool, as a table keyed by file: `{table: embeddings.parquet}`."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from types import ModuleType

import numpy as np

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.corpus.clips import Clip, Corpus, Finding
from abuse_acoustics.features.extractors.base import Extractor
from abuse_acoustics.runtime.keys import code_key, digest, file_digest, watch


class Table(Extractor):
    @cached_property
    def path(self) -> Path:
        return Path(str(self.settings["table"])).expanduser().absolute()

    @cached_property
    def key(self) -> str:
        return digest([file_digest(self.path), code_key(__name__)])

    @cached_property
    def names(self) -> list[str]:
        return _reader().feature_columns(self.path)

    @property
    def stored(self) -> list[Extractor]:
        return []

    def check(self) -> None:
        if not watch(self.path).is_file():
            raise InputError(f"{self.path} does not exist.")

    def problems(self, corpus: Corpus) -> list[Finding]:
        return _reader().table_problems(self.path, corpus)

    def rows(
        self, clips: Sequence[Clip], root: Path, read: Callable[[Extractor], np.ndarray]
    ) -> np.ndarray:
        return _reader().table_rows(self.path, root, clips)


def _reader() -> ModuleType:
    # Imported here because pandas costs every other run a second.
    from abuse_acoustics.features import precomputed

    return precomputed
