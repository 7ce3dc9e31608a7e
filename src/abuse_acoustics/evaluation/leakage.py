"""What test clips share with train clips: the same audio, or the same speaker."""

from collections.abc import Iterable, Sequence

import numpy as np

from abuse_acoustics.corpus.clips import TEST, TRAIN, Clip

LEFT_OUT_NOTE = "left out of the scores"


def repeats_audio(test: Sequence[Clip], train: Iterable[Clip]) -> np.ndarray:
    digests = {clip.audio.digest for clip in train if not clip.audio.fault} - {""}
    return np.array([clip.audio.digest in digests for clip in test], bool)


def is_heard(test: Sequence[Clip], train: Iterable[Clip]) -> np.ndarray:
    speakers = {clip.speaker for clip in train} - {""}
    return np.array([clip.speaker in speakers for clip in test], bool)


def left_out_ids(clips: Sequence[Clip]) -> frozenset[str]:
    """The test clips that no score counts, because a train clip has their audio."""
    test = [clip for clip in clips if clip.split == TEST and not clip.audio.fault]
    repeated = repeats_audio(test, (clip for clip in clips if clip.split == TRAIN))
    return frozenset(clip.id for clip, repeats in zip(test, repeated, strict=True) if repeats)
