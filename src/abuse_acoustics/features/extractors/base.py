"""What the study asks of every source of features."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np

from abuse_acoustics.common.cost import WORKER_MB, Cost
from abuse_acoustics.common.versions import library_version
from abuse_acoustics.corpus.clips import Clip, Corpus, Finding
from abuse_acoustics.runtime.keys import digest

# Raise these with any change to what audio/samples.py or audio/variants.py computes.
SAMPLES_VERSION, VARIANTS_VERSION = 1, 1


@dataclass(frozen=True)
class Extractor:
    """Turns samples into a named vector. A subclass needs only `names` and `extract`.

    Snakemake's own process makes these, so import slow libraries inside the methods.
    """

    settings: Mapping[str, Any]  # its entry in feature_settings
    sample_rate: int
    variant: str = ""  # a function in audio/variants.py, or "" for the audio as it is

    # Stored vectors outlive edits to the code, so raise this with any change to the values.
    version: ClassVar[int] = 1
    libraries: ClassVar[tuple[str, ...]] = ()  # those whose version can change the values
    options: ClassVar[tuple[str, ...]] = ()  # settings beside the one that selects this class
    reads_audio: ClassVar[bool] = True

    @property
    def names(self) -> list[str]:
        raise NotImplementedError

    def extract(self, samples: np.ndarray) -> np.ndarray:
        """One vector for mono int16 samples at `sample_rate`."""
        raise NotImplementedError

    @classmethod
    def extract_together(cls, extractors: Sequence[Self], samples: np.ndarray) -> list[np.ndarray]:
        """The place to share work between the grid's extractors of this class."""
        return [extractor.extract(samples) for extractor in extractors]

    def check(self) -> None:
        """Raise `InputError` if the settings are wrong."""

    def problems(self, corpus: Corpus) -> list[Finding]:
        return []

    @property
    def title(self) -> str:
        """Starts the name of its folder in the store."""
        return type(self).__name__

    @property
    def width(self) -> int:
        return len(self.names)

    @property
    def shortest_seconds(self) -> float:
        return 0.06

    def length_fault(self, seconds: float) -> str:
        if seconds >= self.shortest_seconds:
            return ""
        return f"lasts under {self.shortest_seconds * 1000:.0f} ms, too short to analyse"

    @cached_property
    def key(self) -> str:
        """Stands for all that decides the values, apart from the audio."""
        versions = [self.version, SAMPLES_VERSION, VARIANTS_VERSION if self.variant else 0]
        libraries = list(map(library_version, ("soxr", *self.libraries)))
        return digest([self.settings, self.sample_rate, self.variant, versions, libraries])

    def cost(self, seconds: Sequence[float]) -> Cost:
        """For clips of these lengths."""
        return Cost(0.03 * len(seconds) + 0.015 * sum(seconds), WORKER_MB + int(max(seconds)))

    def is_voiced(self, rows: np.ndarray) -> np.ndarray | None:
        """Whether each clip has any voice in it, or None where the features do not show that."""
        return None

    def altered(self, variant: str) -> Self:
        return replace(self, variant=variant)

    @property
    def stored(self) -> list["Extractor"]:
        """The extractors whose vectors the store keeps for this one."""
        return [self]

    def earlier_folders(self, present: Sequence[str]) -> list[str]:
        """Those of the store's folders in which an earlier release kept the same values."""
        return []

    def rows(
        self, clips: Sequence[Clip], root: Path, read: Callable[["Extractor"], np.ndarray]
    ) -> np.ndarray:
        """A row per clip. `read` gives these clips' vectors of any extractor in `stored`."""
        return read(self)
