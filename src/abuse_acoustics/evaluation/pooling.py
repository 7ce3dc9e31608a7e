"""Pool what the fits of each condition predict."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.evaluation.cells import Evaluation, Predictions, evaluate
from abuse_acoustics.evaluation.leakage import is_heard, left_out_ids
from abuse_acoustics.evaluation.metrics import count
from abuse_acoustics.splits.conditions import ALL, summary_cells
from abuse_acoustics.splits.split import Split


class Outputs(NamedTuple):
    """Of one split: a row per test clip, then per validation clip, and a column per seed."""

    score: np.ndarray
    predicted: np.ndarray


def by_condition(
    splits: Sequence[Split], outputs: Sequence[Outputs], clips: Sequence[Clip], seeds: Sequence[int]
) -> dict[str, Predictions]:
    place = {clip.id: index for index, clip in enumerate(clips)}
    parts = defaultdict(list)
    pools: dict[str, dict[str, tuple[str, ...]]] = defaultdict(dict)
    for split, found in zip(splits, outputs, strict=True):
        if rows := [place[clip] for clip in split.test]:
            train = (clips[place[clip]] for clip in split.train)
            heard = is_heard([clips[row] for row in rows], train)
            parts[split.condition].append((rows, heard, *(one[: len(rows)] for one in found)))
            pools[split.condition].update(split.pools)
    pooled = {}
    for condition, own in parts.items():
        places, *columns = map(np.concatenate, zip(*own, strict=True))
        if len(set(places)) < len(places):
            raise ValueError(f"Two splits of the condition {condition} test the same clip.")
        test = [clips[row] for row in sorted(places)]
        sets = {clip.language: (clip.language,) for clip in test} | pools[condition]
        sets = dict(sorted(sets.items(), key=lambda item: item[0] != ALL))
        heard, score, predicted = (column[np.argsort(places)] for column in columns)
        pooled[condition] = Predictions(test, heard, sets, seeds, score, predicted)
    return pooled


def evaluated(
    predictions: Mapping[str, Predictions], clips: Sequence[Clip], resamples: int
) -> Evaluation:
    """Table 1 passes over a test set that lacks a class, as one with test rows only may."""
    cells = set()
    for condition, found in predictions.items():
        present = {(clip.language, clip.abusive) for clip in found.test}
        for test, pooled in found.test_sets.items():
            if len({label for language, label in present if language in pooled}) == 2:
                cells.add((condition, test))
    averaged = summary_cells(sorted({clip.language for clip in clips}), cells)
    return evaluate(predictions, averaged, left_out_ids(clips), resamples)


def validation_uar(
    splits: Sequence[Split], outputs: Sequence[Outputs], clips: Sequence[Clip]
) -> float:
    """The mean UAR, over conditions and seeds, on train rows that a fit did not learn from."""
    label_of = {clip.id: clip.abusive for clip in clips}
    parts = defaultdict(list)
    for split, found in zip(splits, outputs, strict=True):
        if labels := [label_of[clip] for clip in split.validation]:
            parts[split.condition].append((labels, found.predicted[len(split.test) :]))
    pooled = (map(np.concatenate, zip(*own, strict=True)) for own in parts.values())
    uars = [
        count(abusive, of_seed).uar
        for abusive, predicted in pooled
        for of_seed in predicted.T
        if 0 < abusive.mean() < 1
    ]
    return float(np.mean(uars)) if uars else np.nan
