"""Read the samples of checked clips, as an extractor takes them."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from abuse_acoustics.audio.decoding import AudioDigest, open_recording
from abuse_acoustics.audio.samples import resampled
from abuse_acoustics.common.errors import InputError, UnusableAudio
from abuse_acoustics.corpus.clips import Clip


def read_clips(root: Path, clips: Iterable[Clip], rate: int) -> Iterator[tuple[Clip, np.ndarray]]:
    """Each clip with its int16 samples, in any order. They are the samples that were checked."""
    for clip in clips:
        try:
            with open_recording(root / clip.file) as recording:
                digest = AudioDigest(recording.rate)
                pieces = list(resampled(digest.passing(recording.pieces()), recording.rate, rate))
            if str(digest) != clip.audio.digest:
                raise UnusableAudio("changed while the study was running; run it again")
        except UnusableAudio as fault:
            raise InputError(f"{root / clip.file} {fault}.") from None
        yield clip, np.concatenate(pieces)
