"""openSMILE's functionals: `{opensmile: eGeMAPSv02}`."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from abuse_acoustics.common.cost import WORKER_MB, Cost
from abuse_acoustics.common.errors import InputError
from abuse_acoustics.common.text import suggestion
from abuse_acoustics.features.extractors.base import SAMPLES_VERSION, VARIANTS_VERSION, Extractor
from abuse_acoustics.features.smile import running
from abuse_acoustics.features.smile.first_store import first_folders
from abuse_acoustics.features.smile.sets import SMILE_SETS

# Between them these cover every set; each is zero when no frame has a pitch.
_PITCH_FEATURES = ("F0semitoneFrom27.5Hz_sma3nz_amean", "F0final_sma_amean", "F0_sma_amean")


class OpenSmile(Extractor):
    version = 1
    libraries = ("opensmile",)

    @property
    def title(self) -> str:
        return str(self.settings["opensmile"])

    @property
    def names(self) -> list[str]:
        return running.feature_names(self.title)

    @property
    def width(self) -> int:
        return SMILE_SETS[self.title].width

    @property
    def shortest_seconds(self) -> float:
        return SMILE_SETS[self.title].shortest_seconds

    def check(self) -> None:
        if self.title not in SMILE_SETS:
            hint = suggestion(self.title, SMILE_SETS)
            raise InputError(f"unknown feature set '{self.title}'. {hint}")

    def extract(self, samples: np.ndarray) -> np.ndarray:
        return self.extract_together([self], [samples])[0][0]

    @classmethod
    def extract_together(
        cls, extractors: Sequence[Self], clips: Sequence[np.ndarray]
    ) -> list[list[np.ndarray]]:
        sets = [extractor.title for extractor in extractors]
        found = [running.extract(samples, extractors[0].sample_rate, sets) for samples in clips]
        return [[vectors[name] for vectors in found] for name in sets]

    def cost(self, seconds: Sequence[float]) -> Cost:
        """openSMILE keeps every frame of a clip."""
        scale = self.sample_rate / 16_000
        work = 0.02 * len(seconds) + 0.011 * sum(seconds) * scale
        return Cost(work, WORKER_MB + int(2 * max(seconds) * scale))

    def is_voiced(self, rows: np.ndarray) -> np.ndarray:
        names = self.names
        return rows[:, next(names.index(name) for name in _PITCH_FEATURES if name in names)] > 0

    def earlier_folders(self, present: Sequence[str]) -> list[str]:
        if (self.version, SAMPLES_VERSION, VARIANTS_VERSION if self.variant else 1) != (1, 1, 1):
            return []
        prefix = f"{self.title}.{self.variant or 'original'}.{self.sample_rate}."
        return first_folders(prefix, bool(self.variant), present)
