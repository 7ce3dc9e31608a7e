"""Cut extraction into jobs: a batch is some clips of a language, for extractors of one kind."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.features.extractors.base import Extractor


def passes(grid: Iterable[Extractor], others: Iterable[Extractor]) -> dict[str, list[Extractor]]:
    """The grid's extractors of one class share a decoding. Others run alone, when needed."""
    shared = {part.key: part for one in grid for part in one.stored}
    alone = {part.key: part for one in others for part in one.stored if part.key not in shared}
    found = defaultdict(list)
    for key, part in (shared | alone).items():
        found[type(part).__name__ + f"-{key}" * (key in alone)].append(part)
    return found


def batches(clips: Sequence[Clip], size: int) -> dict[str, slice]:
    """Even ranges, by their wildcard. None divides a recording, which is then decoded once."""
    size, starts = math.ceil(len(clips) / math.ceil(len(clips) / size)), [0]
    for index, clip in enumerate(clips):
        if index - starts[-1] >= size and clip.file != clips[index - 1].file:
            starts.append(index)
    return {f"{start}-{end}": slice(start, end) for start, end in pairwise([*starts, len(clips)])}
