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

# Makes another extractor from a feature set's name, or from settings.
PartMaker = Callable[[Any], "Extractor"]
# One clip's samples, at the rate of each extractor in `stored`.
Audio = Mapping[int, np.ndarray]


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
    batch_seconds: ClassVar[float] = 0  # of audio to be given at once; with 0, clip by clip

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any], sample_rate: int, part: PartMaker) -> Self:
        """The place to fetch files, and to decide what the user left open.

        The result's own `settings` must make the same extractor on any machine, with no other
        entry of `feature_settings`: saved models and cluster jobs are given those.
        """
        return cls(settings, sample_rate)

    @property
    def names(self) -> list[str]:
        raise NotImplementedError

    def extract(self, samples: np.ndarray) -> np.ndarray:
        """One vector for mono int16 samples at `sample_rate`."""
        raise NotImplementedError

    @classmethod
    def extract_together(
        cls, extractors: Sequence[Self], clips: Sequence[np.ndarray]
    ) -> list[list[np.ndarray]]:
        """Each extractor's vectors. The place to share work between extractors, or clips."""
        return [list(map(extractor.extract, clips)) for extractor in extractors]

    def check(self) -> None:
        """Raise `InputError` if the settings are wrong."""

    def problems(self, corpus: Corpus) -> list[Finding]:
        return []

    @property
    def title(self) -> str:
        """Starts the name of its folder in the store."""
        return type(self).__name__

    @property
    def reads_audio(self) -> bool:
        return bool(self.stored)

    @property
    def has_named_features(self) -> bool:
        """Whether a single feature means something to a reader, so that analyses can name it."""
        return True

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

    @property
    def deciding_settings(self) -> Mapping[str, Any]:
        """Those that the values depend on."""
        return self.settings

    @cached_property
    def key(self) -> str:
        """Stands for all that decides the values, apart from the audio."""
        versions = [self.version, SAMPLES_VERSION, VARIANTS_VERSION if self.variant else 0]
        libraries = list(map(library_version, ("soxr", *self.libraries)))
        return digest([self.deciding_settings, self.sample_rate, self.variant, versions, libraries])

    def cost(self, seconds: Sequence[float]) -> Cost:
        """For clips of these lengths."""
        return Cost(0.03 * len(seconds) + 0.015 * sum(seconds), WORKER_MB + int(max(seconds)))

    @property
    def resident_mb(self) -> int:
        """What stays in a warm worker that has used this extractor, whatever it does next."""
        return 0

    def is_voiced(self, rows: np.ndarray) -> np.ndarray | None:
        """Whether each clip has any voice in it, or None where the features do not show that."""
        return None

    def timeline(
        self, audio: Audio, shap: np.ndarray, slopes: np.ndarray | None
    ) -> np.ndarray | None:
        """The features' SHAP values, shared out over equal steps of the clip; None if it cannot be.

        `slopes` is how the score rises with each feature, where the model is linear.
        """
        return None

    def altered(self, variant: str) -> Self:
        return replace(self, variant=variant)

    @property
    def stored(self) -> list[Extractor]:
        """The extractors whose vectors the store keeps for this one."""
        return [self]

    def earlier_folders(self, present: Sequence[str]) -> list[str]:
        """Those of the store's folders in which an earlier release kept the same values."""
        return []

    def rows(
        self, clips: Sequence[Clip], root: Path, read: Callable[[Extractor], np.ndarray]
    ) -> np.ndarray:
        """A row per clip. `read` gives these clips' vectors of any extractor in `stored`."""
        return read(self)
