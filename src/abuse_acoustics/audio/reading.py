"""Read the samples of checked clips, as an extractor takes them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from abuse_acoustics.audio.decoding import AudioDigest
from abuse_acoustics.audio.samples import resampled
from abuse_acoustics.audio.segments import clip_pieces
from abuse_acoustics.common.errors import InputError, UnusableAudio
from abuse_acoustics.corpus.clips import Clip, Span


def read_clips(root: Path, clips: Iterable[Clip], rate: int) -> Iterator[tuple[Clip, np.ndarray]]:
    """Each clip with its int16 samples, in any order. They are the samples that were checked.

    A recording is decoded once for all its segments among `clips`, and only up to the last.
    """
    files: dict[str, dict[Span, list[Clip]]] = defaultdict(lambda: defaultdict(list))
    for clip in clips:
        files[clip.file][clip.span].append(clip)
    for file, by_span in files.items():
        try:
            for span, recording, pieces in clip_pieces(root / file, by_span):
                digest = AudioDigest(recording.rate)
                parts = list(resampled(digest.passing(pieces), recording.rate, rate))
                for clip in by_span[span]:
                    if str(digest) != clip.audio.digest:
                        raise UnusableAudio("changed while the study was running; run it again")
                    yield clip, np.concatenate(parts)
        except UnusableAudio as fault:
            raise InputError(f"{root / file} {fault}.") from None
