"""A model's scores for each group of test clips, and each group's gap to the rest."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri

from abuse_acoustics.common.tables import write_csv
from abuse_acoustics.common.text import counted
from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.corpus.groups import EMPTY, SPEAKER, Grouping, Groups, groups_of
from abuse_acoustics.evaluation.estimates import FEWEST_SPEAKERS, Interval, estimate
from abuse_acoustics.evaluation.metrics import Counts, count
from abuse_acoustics.evaluation.outcomes import read_outcomes
from abuse_acoustics.evaluation.sample import Sample, sample_of

# Each with the classes that it needs.
METRICS = {"uar": (True, False), "recall": (True,), "false_positive_rate": (False,)}
TOO_SMALL = "too small to judge"
_CLASS_NAMES = {True: "positive", False: "negative"}
_FEWEST_CLIPS = FEWEST_SPEAKERS  # of a class
_SLIGHT = 0.01  # Leaving out this share of the clips hardly changes the width of an interval.

Scores = Mapping[str, Interval]  # by metric


def write_subgroups(outcomes: Path, grouping: Grouping, resamples: int, table: Path) -> None:
    found = read_outcomes(outcomes)
    groups = groups_of(found.clips, grouping)
    write_csv(subgroup_table(found.clips, found.predicted, groups, resamples), table)


def subgroup_table(
    clips: Sequence[Clip], predicted: np.ndarray, groups: Mapping[str, Groups], resamples: int
) -> pd.DataFrame:
    rows = [
        {"column": column} | row
        for column, own in groups.items()
        for row in _rows(clips, predicted, own, column == SPEAKER, resamples)
    ]
    nobody, nothing = np.zeros(0, bool), dict.fromkeys(METRICS, Interval(np.nan))
    return pd.DataFrame(rows, columns=["column", *_row("", nobody, nobody, nothing, nothing)])


def gap(own: Interval, rest: Interval, comparisons: int) -> Interval:
    """Newcombe's interval for a difference, widened to hold for so many comparisons at once.

    A speaker in both groups tends to move both scores alike, which makes it wider than it need be.
    """
    widening = ndtri(1 - 0.025 / max(comparisons, 1)) / ndtri(0.975)
    value = own.value - rest.value
    down = widening * np.hypot(own.value - own.low, rest.high - rest.value)
    up = widening * np.hypot(own.high - own.value, rest.value - rest.low)
    return Interval(value, *np.clip([value - down, value + up], -1, 1))


def _rows(
    clips: Sequence[Clip], predicted: np.ndarray, groups: Groups, is_speaker: bool, resamples: int
) -> Iterator[dict[str, Any]]:
    everyone, (values, codes) = sample_of(clips), np.unique(groups.cells, return_inverse=True)
    code_of = {value: code for code, value in enumerate(values)}
    # One speaker's score is about that speaker, so it varies with the clips alone.
    within = sample_of([clip._replace(speaker="") for clip in clips]) if is_speaker else everyone
    # A clip whose cell is empty may belong to any group, so it is compared with none.
    is_known = codes != code_of.get(EMPTY, -1)
    known = [value for value in groups.values if value != EMPTY]

    def scores_of(sample: Sample, part: np.ndarray) -> Scores:
        own, called = sample.where(part), predicted[part]
        return {metric: _score(metric, own, called, resamples) for metric in METRICS}

    scores = {value: scores_of(within, codes == code_of[value]) for value in groups.values}
    judged = {one: sum(not scores[value][one].why for value in known) for one in METRICS}
    whole = scores_of(everyone, is_known)
    for value, own in scores.items():
        part, gaps = codes == code_of[value], dict.fromkeys(METRICS, Interval(np.nan))
        if metrics := [one for one in METRICS if value != EMPTY and not own[one].why]:
            rest = is_known & ~part
            if part.sum() < _SLIGHT * rest.sum():
                others = _moved(whole, count(everyone.abusive[rest], predicted[rest]))
            else:
                others = scores_of(everyone, rest)
            for one in metrics:
                gaps[one] = gap(own[one], others[one], 1 if len(known) == 2 else judged[one])
        yield _row(value, everyone.abusive[part], predicted[part], own, gaps)


def _moved(scores: Scores, counts: Counts) -> Scores:
    """The same widths about these counts' scores. Thousands of speakers would each need a rest."""
    with np.errstate(invalid="ignore"):
        values = {metric: float(getattr(counts, metric)) for metric in scores}
    return {
        metric: Interval(*np.array(found[:3]) + values[metric] - found.value)
        for metric, found in scores.items()
    }


def _score(metric: str, own: Sample, predicted: np.ndarray, resamples: int) -> Interval:
    found = estimate(metric, own, predicted[:, None], resamples)
    for label in METRICS[metric]:
        if (clips := int((own.abusive == label).sum())) < _FEWEST_CLIPS:
            has = f"only {counted(clips, 'clip')}" if clips else "no clip"
            return Interval(found.value, why=f"it has {has} of the {_CLASS_NAMES[label]} class")
    return found.interval


def _row(
    value: str, abusive: np.ndarray, predicted: np.ndarray, scores: Scores, gaps: Scores
) -> dict[str, Any]:
    false = scores["false_positive_rate"]
    # A group of one class, such as an original class, is judged by that class's rate.
    leading = next((one for one in scores.values() if not np.isnan(one.value)), false)
    row: dict[str, Any] = {"value": value, "n": len(abusive), "positives": int(abusive.sum())}
    row |= {"wrong": int((abusive != predicted).sum())}
    row |= scores["uar"].columns("uar") | scores["recall"].columns("recall")
    row |= Interval(1 - false.value, 1 - false.high, 1 - false.low).columns("negative_recall")
    row |= false.columns("false_positive_rate")
    for metric in METRICS:
        row |= gaps[metric].columns(f"{metric}_gap")
    why = f"{TOO_SMALL}: {leading.why}" if leading.why else scores["uar"].why
    return row | {"too_few": leading.too_few or bool(leading.why), "why": why}
