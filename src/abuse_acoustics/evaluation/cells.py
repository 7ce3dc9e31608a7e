"""From a model's predictions to its scores: by fit, by heatmap cell and by row of Table 1."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.evaluation.estimates import Estimate, Interval, estimate, mean_of
from abuse_acoustics.evaluation.metrics import auc, count
from abuse_acoustics.evaluation.sample import sample_of
from abuse_acoustics.splits.conditions import ALL, MULTI_TEST, MULTI_TRAIN

CROSS_LANGUAGE = "cross-language"  # the mean of multi-train and multi-test
_ALL_HEARD = "all test clips of a class are from speakers in train"

CellName = tuple[str, str]  # condition and test set


class Predictions(NamedTuple):
    """The fits of one condition. The arrays have a row per test clip and a column per seed."""

    test: Sequence[Clip]
    heard: np.ndarray  # whether the fit learnt from the clip's speaker; one column serves all
    test_sets: Mapping[str, Sequence[str]]  # each one's name, and the languages pooled in it
    seeds: Sequence[int]
    score: np.ndarray
    predicted: np.ndarray


class FitScores(NamedTuple):
    condition: str
    seed: int
    test: str
    n: int
    uar: float
    f1: float
    macro_f1: float
    auc: float
    uar_unheard: float
    left_out: int


class Cell(NamedTuple):
    uar: Interval
    uar_unheard: Interval | None  # None where no fit was tested on a speaker that it learnt from
    left_out: int


class Mean(NamedTuple):
    """A row of Table 1."""

    uar: Estimate
    f1: Estimate
    uar_unheard: Estimate | None
    left_out: int


class Evaluation(NamedTuple):
    fits: list[FitScores]
    cells: dict[CellName, Cell]
    means: dict[str, Mean]  # by row of Table 1, and CROSS_LANGUAGE
    validation_uar: float = np.nan  # on train rows, where the splits hold some out

    @property
    def headline(self) -> str:
        """The measure that models are ranked by."""
        across = (name for name in (CROSS_LANGUAGE, MULTI_TRAIN, MULTI_TEST) if name in self.means)
        return next(across, ALL)


class _Rows(NamedTuple):
    """Which of a condition's test clips a cell counts."""

    scored: np.ndarray
    unheard: np.ndarray
    left_out: np.ndarray


def evaluate(
    predictions: Mapping[str, Predictions],
    summary_cells: Mapping[str, Sequence[CellName]],
    left_out: AbstractSet[str],
    resamples: int,
) -> Evaluation:
    """`predictions` are by condition; `left_out` holds the ids of test clips that must not count.

    A row of Table 1 averages those of its `summary_cells` that exist, and needs at least one.
    """
    clips = {clip.id: clip for found in predictions.values() for clip in found.test}
    clips = dict(sorted(clips.items()))
    sample, place = sample_of(list(clips.values())), {name: n for n, name in enumerate(clips)}
    places = {
        name: np.array([place[clip.id] for clip in found.test])
        for name, found in predictions.items()
    }
    rows = {
        (name, test): masks
        for name, found in predictions.items()
        for test, masks in _cell_rows(found, left_out)
    }
    shares_speakers = any((masks.scored != masks.unheard).any() for masks in rows.values())

    def of(metric: str, cell: CellName, mask: np.ndarray) -> Estimate:
        predicted = predictions[cell[0]].predicted[mask]
        return estimate(metric, sample, predicted, resamples, places[cell[0]][mask])

    def unheard(cells: Sequence[CellName]) -> Estimate | None:
        if not shares_speakers:
            return None
        mean = mean_of([of("uar", cell, rows[cell].unheard) for cell in cells])
        return replace(mean, undefined=_ALL_HEARD) if mean.undefined else mean

    def mean(cells: Sequence[CellName]) -> Mean:
        uar, f1 = (
            mean_of([of(metric, cell, rows[cell].scored) for cell in cells])
            for metric in ("uar", "f1")
        )
        dropped = {n for cell in cells for n in places[cell[0]][rows[cell].left_out]}
        return Mean(uar, f1, unheard(cells), len(dropped))

    cells = {}
    for cell, masks in rows.items():
        others = unheard([cell])
        uar = of("uar", cell, masks.scored).interval
        cells[cell] = Cell(uar, others.interval if others else None, int(masks.left_out.sum()))
    means = {
        name: mean(existing)
        for name, averaged in summary_cells.items()
        if (existing := [cell for cell in averaged if cell in cells])
    }
    if MULTI_TRAIN in means and MULTI_TEST in means:
        means[CROSS_LANGUAGE] = _mean_of_rows([means[MULTI_TRAIN], means[MULTI_TEST]])
    fits = [
        scores
        for name, found in predictions.items()
        for scores in _fit_scores(name, found, sample.abusive[places[name]], rows, shares_speakers)
    ]
    return Evaluation(fits, cells, means)


def _cell_rows(found: Predictions, left_out: AbstractSet[str]) -> Iterator[tuple[str, _Rows]]:
    languages = np.array([clip.language for clip in found.test])
    dropped = np.array([clip.id in left_out for clip in found.test], bool)
    heard = found.heard
    for test, pooled in found.test_sets.items():
        part = np.isin(languages, list(pooled))
        yield test, _Rows(part & ~dropped, part & ~dropped & ~heard, part & dropped)


def _mean_of_rows(rows: Iterable[Mean]) -> Mean:
    uars, f1s, unheard, left_out = zip(*rows, strict=True)
    return Mean(mean_of(uars), mean_of(f1s), unheard[0] and mean_of(unheard), max(left_out))


def _fit_scores(
    condition: str,
    found: Predictions,
    abusive: np.ndarray,
    rows: Mapping[CellName, _Rows],
    shares_speakers: bool,
) -> Iterator[FitScores]:
    for seed, score, predicted in zip(found.seeds, found.score.T, found.predicted.T, strict=True):
        for test in found.test_sets:
            scored, unheard, left_out = rows[condition, test]
            uar, f1, macro_f1 = _metrics(abusive[scored], predicted[scored])
            others = _metrics(abusive[unheard], predicted[unheard])[0]
            yield FitScores(
                *(condition, seed, test, int(scored.sum()), uar, f1, macro_f1),
                auc(abusive[scored], score[scored]),
                others if shares_speakers else np.nan,
                int(left_out.sum()),
            )


def _metrics(abusive: np.ndarray, predicted: np.ndarray) -> tuple[float, float, float]:
    if abusive.all() or not abusive.any():
        return np.nan, np.nan, np.nan
    counts = count(abusive, predicted)
    return float(counts.uar), float(counts.f1), float(counts.macro_f1)
