"""What a combination and a subset share: both pick their columns from other extractors."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from abuse_acoustics.common.cost import Cost
from abuse_acoustics.corpus.clips import Clip, Corpus, Finding
from abuse_acoustics.features.extractors.base import Audio, Extractor


@dataclass(frozen=True)
class Composite(Extractor):
    """The store keeps only the parts' vectors, so nothing is extracted twice."""

    parts: tuple[Extractor, ...] = field(kw_only=True)

    @property
    def columns(self) -> slice | list[int]:
        """Those that it keeps, of its parts' side by side."""
        return slice(None)

    @property
    def deciding_settings(self) -> Mapping[str, Any]:
        return {"parts": self.parts}

    @property
    def stored(self) -> list[Extractor]:
        return [inner for part in self.parts for inner in part.stored]

    @property
    def reads_audio(self) -> bool:
        return all(part.reads_audio for part in self.parts)

    @property
    def has_named_features(self) -> bool:
        return all(part.has_named_features for part in self.parts)

    @property
    def shortest_seconds(self) -> float:
        return max(part.shortest_seconds for part in self.parts)

    def problems(self, corpus: Corpus) -> list[Finding]:
        return [problem for part in self.parts for problem in part.problems(corpus)]

    def cost(self, seconds: Sequence[float]) -> Cost:
        work, memory, gpus = zip(*(part.cost(seconds) for part in self.parts), strict=True)
        return Cost(sum(work), sum(memory), max(gpus))

    def altered(self, variant: str) -> Self:
        parts = tuple(part.altered(variant) for part in self.parts)
        return replace(self, variant=variant, parts=parts)

    def rows(
        self, clips: Sequence[Clip], root: Path, read: Callable[[Extractor], np.ndarray]
    ) -> np.ndarray:
        return np.hstack([part.rows(clips, root, read) for part in self.parts])[:, self.columns]

    def timeline(
        self, audio: Audio, shap: np.ndarray, slopes: np.ndarray | None
    ) -> np.ndarray | None:
        """Of those parts that have one."""
        own_slopes = [None] * len(self.parts) if slopes is None else self._by_part(slopes)
        timelines = [
            part.timeline(audio, own, slope)
            for part, own, slope in zip(self.parts, self._by_part(shap), own_slopes, strict=True)
        ]
        found = [timeline for timeline in timelines if timeline is not None]
        steps = max(map(len, found), default=0)
        return np.sum([_in_steps(one, steps) for one in found], axis=0) if found else None

    def _by_part(self, values: np.ndarray) -> list[np.ndarray]:
        """Zero stands for a column that is not kept."""
        widths = [part.width for part in self.parts]
        whole = np.zeros(sum(widths))
        whole[self.columns] = values
        return np.split(whole, np.cumsum(widths)[:-1])


def _in_steps(timeline: np.ndarray, steps: int) -> np.ndarray:
    """The same sum over another number of steps."""
    so_far = np.r_[0, timeline.cumsum()]
    return np.diff(np.interp(np.linspace(0, len(timeline), steps + 1), range(len(so_far)), so_far))
