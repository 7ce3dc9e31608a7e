"""Extract clips into the store, and gather stored clips into a matrix."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from abuse_acoustics.audio import variants
from abuse_acoustics.audio.reading import read_clips
from abuse_acoustics.common.errors import InputError, UnusableAudio
from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.features.extractors.base import Extractor
from abuse_acoustics.features.matrix import Header, write_matrix
from abuse_acoustics.features.store import StoredVectors


def extract_clips(
    clips: list[Clip], extractors: list[Extractor], root: Path, store: Path, done: Path
) -> None:
    """Extractors that take the same samples share one decoding."""
    by_samples = defaultdict(dict[str, Extractor])
    for part in (part for extractor in extractors for part in extractor.stored):
        by_samples[part.sample_rate, part.variant][part.key] = part
    for group in by_samples.values():
        _extract_missing(clips, list(group.values()), root, store)
    done.touch()


def gather_matrix(
    clips: list[Clip], feature_set: str, extractor: Extractor, root: Path, store: Path, matrix: Path
) -> None:
    def read(part: Extractor) -> np.ndarray:
        stored = StoredVectors(store, part)
        vectors = [stored.read(clip) for clip in clips]
        if any(vector is None for vector in vectors):
            _extract_missing(clips, [part], root, store)
            vectors = [stored.read(clip) for clip in clips]
        if any(vector is None for vector in vectors):
            raise InputError(f"The feature store {store} cannot be read. Check its permissions.")
        return np.array(vectors)

    header = Header(feature_set, clips[0].language, [clip.id for clip in clips], extractor.names)
    write_matrix(matrix, header, extractor.rows(clips, root, read))


def _extract_missing(
    clips: list[Clip], extractors: Sequence[Extractor], root: Path, store: Path
) -> None:
    stored = {one.key: StoredVectors(store, one) for one in extractors}
    rate, variant = extractors[0].sample_rate, extractors[0].variant

    def missing(clip: Clip) -> list[Extractor]:
        return [one for one in extractors if stored[one.key].read(clip) is None]

    for clip, samples in read_clips(root, list(filter(missing, clips)), rate):
        if not (wanted := missing(clip)):  # It is a copy of an earlier clip.
            continue
        # If a library crashes, this line names the clip.
        print(f"extracting {root / clip.id}", flush=True)
        samples = getattr(variants, variant)(samples, rate) if variant else samples
        for kind in dict.fromkeys(map(type, wanted)):
            alike = [one for one in wanted if type(one) is kind]
            try:
                vectors = kind.extract_together(alike, samples)
            except UnusableAudio as fault:
                raise InputError(f"{root / clip.id} {fault}.") from None
            for one, vector in zip(alike, vectors, strict=True):
                stored[one.key].write(clip, np.asarray(vector, np.float32))
