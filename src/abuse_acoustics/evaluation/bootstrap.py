"""95% intervals from resampling test speakers, or clips where speakers are unknown.

Every model meets the same resamples, so the difference of two estimates is a paired one.
"""

import zlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri, stdtrit

from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.evaluation.metrics import Counts

FEWEST_SPEAKERS = 10


class Units(NamedTuple):
    """What was resampled."""

    number: int
    freedom: int

    @property
    def too_few(self) -> bool:
        return self.number < FEWEST_SPEAKERS


class Estimate(NamedTuple):
    draws: np.ndarray  # the observed value, then one per resample
    units: Units

    @property
    def value(self) -> float:
        return float(self.draws[0])

    def interval(self, lowest: float = 0.0) -> tuple[float, float]:
        """The percentile interval, stretched by t/z because few units show their spread badly."""
        # A resample can lack a class, and then has no score.
        defined = self.draws[1:][np.isfinite(self.draws[1:])]
        if not len(defined):
            return lowest, 1.0
        stretch = stdtrit(max(self.units.freedom, 1), 0.975) / ndtri(0.975)
        ends = self.value + stretch * (np.percentile(defined, [2.5, 97.5]) - self.value)
        low, high = ends.clip(lowest, 1.0)
        return float(low), float(high)

    def columns(self, name: str, lowest: float = 0.0) -> dict[str, float]:
        low, high = self.interval(lowest)
        return {name: self.value, f"{name}_low": low, f"{name}_high": high}

    def lead_columns(self, other: "Estimate", name: str = "lead") -> dict[str, float]:
        return Estimate(self.draws - other.draws, self.units).columns(name, lowest=-1.0)


class Resampled(NamedTuple):
    """Counts by resample (rows; the first is as observed) and by fit (columns)."""

    counts: Counts
    units: Units

    def of_fits(self, columns: Sequence[int]) -> "Resampled":
        abusive, other, hits, false_alarms = self.counts
        return Resampled(
            Counts(abusive, other, hits[:, columns], false_alarms[:, columns]), self.units
        )

    def estimate(self, metric: str) -> Estimate:
        """A metric of `Counts`, averaged over the fits."""
        with np.errstate(invalid="ignore", divide="ignore"):
            return Estimate(getattr(self.counts, metric).mean(axis=1), self.units)


def resample(clips: list[Clip], predicted: np.ndarray, draws: int) -> Resampled:
    """Resample one language's test clips. `predicted` has a row per clip and a column per fit."""
    abusive = np.array([[clip.abusive] for clip in clips])
    unit_of_clip, units = _units(clips)
    size = unit_of_clip.max() + 1
    weights = _weights(size, draws, seed=zlib.crc32(clips[0].language.encode()))

    def total(mask: np.ndarray) -> np.ndarray:
        by_unit = np.zeros((size, mask.shape[1]))
        np.add.at(by_unit, unit_of_clip, mask)
        return weights @ by_unit

    masks = (abusive, ~abusive, predicted & abusive, predicted & ~abusive)
    return Resampled(Counts(*map(total, masks)), units)


def pooled(parts: Iterable[Resampled]) -> Resampled:
    counts, units = zip(*parts, strict=True)
    return Resampled(
        Counts._make(map(sum, zip(*counts, strict=True))),
        Units._make(map(sum, zip(*units, strict=True))),
    )


def mean_of(estimates: Sequence[Estimate], units: Units) -> Estimate:
    return Estimate(np.mean([estimate.draws for estimate in estimates], axis=0), units)


def _units(clips: list[Clip]) -> tuple[np.ndarray, Units]:
    numbers: dict[object, int] = {}
    keys = (clip.speaker or index for index, clip in enumerate(clips))
    unit_of_clip = np.array([numbers.setdefault(key, len(numbers)) for key in keys])
    if len(numbers) == 1:
        # One speaker cannot be resampled. Clips can, and the count still says "too few".
        return np.arange(len(clips)), Units(1, len(clips) - 1)
    return unit_of_clip, Units(len(numbers), len(numbers) - 1)


def _weights(size: int, draws: int, seed: int) -> np.ndarray:
    """Draw n − 1 of n units (Rao and Wu): drawing n understates the variance when n is small."""
    drawn = np.random.default_rng(seed).multinomial(size - 1, np.full(size, 1 / size), draws)
    return np.vstack([np.ones(size), drawn * (size / (size - 1))])
