"""How often the intervals hold the truth, and how wide they are, on simulated test sets.

    python benchmarks/interval_coverage.py [REPEATS]

From 20 speakers, `plain` is the coverage of a plain percentile bootstrap of speakers, and `width`
is our width over its width. Where no interval can be estimated, the coverage is nan.
"""

import sys
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri, stdtrit

from abuse_acoustics.evaluation.decisions import precision_at
from abuse_acoustics.evaluation.estimates import Interval, estimate, mean_of
from abuse_acoustics.evaluation.sample import Sample

_RESAMPLES = 1000


class Design(NamedTuple):
    speakers: tuple[int, ...]  # per language; with `one_class`, per language and class
    clips: int = 12  # per speaker
    spread: float = 0.6  # of the speakers' ease, where that of a speaker's clips is 1
    one_class: bool = False
    uneven: bool = False  # the speakers' numbers of clips are geometric
    known: float = 1.0  # the share of speakers who are named; the rest have one clip each
    shared: bool = False  # the same people speak every language


def simulate(design: Design, uar: float, random: np.random.Generator) -> tuple[Sample, np.ndarray]:
    """A test set, and the decisions of a model with this UAR and of a rival with `rival(uar)`."""
    counts = np.array(design.speakers) * (1 + design.one_class)
    language = np.repeat(np.arange(len(counts)), counts)
    place = np.concatenate([np.arange(count) for count in counts])
    person = place if design.shared else np.arange(len(place))
    sizes = np.full(len(place), design.clips)
    if design.uneven:
        sizes = 1 + random.geometric(1 / (design.clips - 1), len(place))
    named = np.repeat(place < design.known * counts[language], sizes)
    speaker = np.repeat(person, sizes)
    unit = np.where(named, speaker, len(place) + np.arange(len(speaker)))
    abusive = (speaker if design.one_class else np.arange(len(speaker))) % 2 == 0
    # A speaker is easier or harder for both models, leans to one class, and suits one model more.
    general, leaning, *own = random.normal(size=(4, unit.max() + 1))[:, unit]
    by_speaker = 0.7 * general + 0.5 * leaning * (2 * abusive - 1) + 0.26**0.5 * np.array(own)
    by_clip = 0.8 * random.normal(size=len(unit)) + 0.6 * random.normal(size=(2, len(unit)))
    ease = (design.spread * by_speaker + by_clip) / np.hypot(design.spread, 1)
    is_right = ease.T + ndtri([uar, rival(uar)]) > 0
    return Sample(abusive, np.repeat(language, sizes), unit, named), is_right == abusive[:, None]


def rival(uar: float) -> float:
    return float(ndtr(ndtri(uar) - 0.3))


def intervals(sample: Sample, predicted: np.ndarray) -> dict[str, Interval]:
    def of(metric: str, model: int = 0, language: int | None = None):
        rows = np.flatnonzero(np.isin(sample.language, language) | (language is None))
        return estimate(metric, sample, predicted[rows, model, None], _RESAMPLES, rows)

    languages = np.unique(sample.language)
    uar, other = (mean_of([of("uar", model, one) for one in languages]) for model in (0, 1))
    recall, false_positive_rate = of("recall"), of("false_positive_rate")
    return {
        "uar": uar.interval,
        "f1": of("f1").interval,
        "difference": uar.minus(other).interval,
        "recall": recall.interval,
        "precision": precision_at(0.1, recall, false_positive_rate),
    }


def plain_bounds(sample: Sample, predicted: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Of mean UAR, from n − 1 of each language's n speakers, stretched by t/z."""
    uars, degrees_of_freedom = [], 0
    for language in np.unique(sample.language):
        own = sample.language == language
        unit = np.unique(sample.unit[own], return_inverse=True)[1]
        n, is_right = unit.max() + 1, predicted[own, 0] == sample.abusive[own]
        copies = np.c_[np.ones(n), random.multinomial(n - 1, [1 / n] * n, _RESAMPLES).T]
        with np.errstate(invalid="ignore"):
            recalls = [
                (np.bincount(unit, part & is_right) @ copies) / (np.bincount(unit, part) @ copies)
                for part in (sample.abusive[own], ~sample.abusive[own])
            ]
        uars.append(np.mean(recalls, axis=0))
        degrees_of_freedom += n - 1
    value, *resampled = np.mean(uars, axis=0)
    stretch = stdtrit(degrees_of_freedom, 0.975) / ndtri(0.975)
    ends = value + stretch * (np.nanpercentile(resampled, [2.5, 97.5]) - value)
    return ends.clip(0, 1)


def coverage(design: Design, uar: float, repeats: int) -> dict[str, float]:
    """Per score, the share of intervals that hold the truth; NaN if none could be estimated."""
    random, rows, widths = np.random.default_rng(0), [], []
    truths = {"uar": uar, "f1": uar, "difference": uar - rival(uar), "recall": uar}
    truths["precision"] = 0.1 * uar / (0.1 * uar + 0.9 * (1 - uar))
    for _ in range(repeats):
        sample, predicted = simulate(design, uar, random)
        found = intervals(sample, predicted)
        given = {name: one for name, one in found.items() if not one.why}
        assert all(one.low <= one.value <= one.high > one.low for one in given.values())
        rows.append({name: one.low <= truths[name] <= one.high for name, one in given.items()})
        if sum(design.speakers) * (1 + design.one_class) >= 20 and not design.shared:
            low, high = plain_bounds(sample, predicted, random)
            rows[-1]["plain"] = low <= uar <= high
            widths.append((found["uar"].high - found["uar"].low, high - low))
    covered = pd.DataFrame(rows, columns=[*truths, "plain"], dtype=float).mean().to_dict()
    return covered | {"width": np.divide(*np.mean(widths, axis=0)) if widths else np.nan}


DESIGNS = {
    **{f"{n} speakers": Design((n,)) for n in (1, 2, 3, 5, 20)},
    **{f"{n} per class, one class each": Design((n,), one_class=True) for n in (1, 2, 3, 5, 10)},
    "5 of uneven size": Design((5,), uneven=True),
    "20 of uneven size": Design((20,), uneven=True),
    "5 who differ much": Design((5,), 30, spread=1.5),
    "20 who differ much": Design((20,), 30, spread=1.5),
    "5 per class, each all right or all wrong": Design((5,), spread=100, one_class=True),
    "6 languages with 1 each": Design((1,) * 6),
    "Languages with 9, 8, 3 and 3": Design((9, 8, 3, 3)),
    "Languages with 2 and 18": Design((2, 18)),
    "The same 5 in 4 languages": Design((5,) * 4, shared=True),
    "Unknown, 12 clips": Design((1,), known=0),
    "Unknown, 240 clips": Design((20,), known=0),
    "3 known, and 36 clips of unknown": Design((6,), known=0.5),
}

if __name__ == "__main__":
    repeats = int(sys.argv[1]) if sys.argv[1:] else 300
    for name, design in DESIGNS.items():
        for uar in (0.5, 0.8, 0.95, 0.99):
            found = coverage(design, uar, repeats)
            cells = "  ".join(f"{score} {share:.3f}" for score, share in found.items())
            print(f"{name:42} UAR {uar:.2f}:  {cells}", flush=True)
