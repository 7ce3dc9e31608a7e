"""Stratified folds that keep whole speakers, recordings and identical audio together."""

from collections.abc import Sequence

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold

from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.corpus.splits import groups_of

_FOLDS = 5


def held_out_folds(clips: Sequence[Clip]) -> list[np.ndarray]:
    """A mask per fold; none where some fold would leave a class with nothing to learn from."""
    abusive, groups = np.array([clip.abusive for clip in clips]), held_out_groups(clips)
    count = min(_FOLDS, groups.max() + 1, abusive.sum(), (~abusive).sum())
    if count < 2:
        return []
    parts = StratifiedGroupKFold(count).split(abusive, abusive, groups)
    masks = [np.isin(np.arange(len(groups)), held) for _, held in parts if len(held)]
    return masks if all(len(set(abusive[~held])) == 2 for held in masks) else []


def held_out_groups(clips: Sequence[Clip]) -> np.ndarray:
    if not holds_out_speakers(clips):
        clips = [clip._replace(speaker="") for clip in clips]
    return np.unique(groups_of(clips), return_inverse=True)[1]


def holds_out_speakers(clips: Sequence[Clip]) -> bool:
    """Otherwise recordings are held out, and the fits have learnt from the same voices."""
    return len({clip.speaker for clip in clips} - {""}) > 1
