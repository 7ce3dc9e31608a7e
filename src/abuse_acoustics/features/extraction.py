"""Extract clips into the store, and gather stored clips into a matrix."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from abuse_acoustics.audio import variants
from abuse_acoustics.audio.reading import read_clips
from abuse_acoustics.common.errors import InputError, UnusableAudio
from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.features.extractors.base import Extractor
from abuse_acoustics.features.matrix import Header, write_matrix
from abuse_acoustics.features.store import StoredVectors

_Decoded = tuple[Clip, np.ndarray]


def extract_clips(
    clips: list[Clip], extractors: list[Extractor], root: Path, store: Path, done: Path
) -> None:
    """Extractors of one class that take the same samples share one decoding."""
    by_samples: dict[object, dict[str, Extractor]] = defaultdict(dict)
    for part in (part for extractor in extractors for part in extractor.stored):
        by_samples[type(part), part.sample_rate, part.variant][part.key] = part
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
    kind, rate, variant = type(extractors[0]), extractors[0].sample_rate, extractors[0].variant

    def missing(clips: Sequence[Clip]) -> list[Extractor]:
        return [one for one in extractors if any(stored[one.key].read(c) is None for c in clips)]

    decoded = read_clips(root, [clip for clip in clips if missing([clip])], rate)
    for batch in _batches(decoded, kind.batch_seconds):
        members = [clip for clip, _ in batch]
        if not (wanted := missing(members)):  # They are copies of earlier clips.
            continue
        # If a library crashes, this line names the clip.
        named = ", ".join(str(root / clip.id) for clip in members)
        print(f"extracting {named}", flush=True)
        samples = [getattr(variants, variant)(one, rate) if variant else one for _, one in batch]
        try:
            found = kind.extract_together(wanted, samples)
        except UnusableAudio as fault:
            raise InputError(f"{named} {fault}.") from None
        for one, vectors in zip(wanted, found, strict=True):
            for clip, vector in zip(members, vectors, strict=True):
                stored[one.key].write(clip, np.asarray(vector, np.float32))


def _batches(decoded: Iterable[_Decoded], seconds: float) -> Iterator[list[_Decoded]]:
    batch, held = [], 0.0
    for clip, samples in decoded:
        batch.append((clip, samples))
        if (held := held + clip.audio.seconds) >= seconds:
            yield batch
            batch, held = [], 0.0
    if batch:
        yield batch
