"""Stratified folds that keep whole speakers, recordings and identical audio together."""

import warnings
from collections.abc import Sequence

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold

from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.splits.links import held_out_groups

_FOLDS = 5


def stratified_folds(strata: Sequence, groups: Sequence[int], count: int) -> list[np.ndarray]:
    """A mask of the held-out rows per fold."""
    with warnings.catch_warnings():
        # Scores are pooled, so not every fold needs every class.
        warnings.filterwarnings("ignore", "The least populated class")
        parts = list(StratifiedGroupKFold(count).split(strata, strata, groups))
    return [np.isin(np.arange(len(groups)), held) for _, held in parts if len(held)]


def speaker_folds(clips: Sequence[Clip]) -> list[np.ndarray]:
    """Five folds of training clips, or as many as their groups and the smaller class allow."""
    abusive, groups = [clip.abusive for clip in clips], held_out_groups(clips)
    count = min(_FOLDS, max(groups) + 1, abusive.count(True), abusive.count(False))
    return stratified_folds(abusive, groups, count) if count > 1 else []


def held_out_folds(clips: Sequence[Clip]) -> list[np.ndarray]:
    """Those folds; none where one would leave a class with nothing to learn from."""
    abusive, masks = np.array([clip.abusive for clip in clips]), speaker_folds(clips)
    return masks if all(len(set(abusive[~held])) == 2 for held in masks) else []
