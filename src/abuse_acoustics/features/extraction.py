"""Extract clips into the store, and gather stored clips into a block."""

import pkgutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from abuse_acoustics.audio.decoding import AudioDigest, open_recording
from abuse_acoustics.audio.samples import resampled
from abuse_acoustics.common.errors import InputError, UnusableAudio
from abuse_acoustics.common.files import replacing
from abuse_acoustics.features import smile
from abuse_acoustics.features.blocks import write_block
from abuse_acoustics.features.store import Recipe, entry_path

Source = tuple[Path, str]  # a file, and the digest of its audio


def extract_clips(
    sources: list[Source], sets: list[str], recipe: Recipe, store: Path, done: Path
) -> None:
    for source in sources:
        _features(source, sets, recipe, store)
    done.touch()


def gather_block(
    sources: list[Source], smile_set: str, recipe: Recipe, store: Path, block: Path
) -> None:
    rows = [_features(source, [smile_set], recipe, store)[smile_set] for source in sources]
    write_block(block, np.stack(rows), smile.feature_names(smile_set))


def _features(
    source: Source, sets: Sequence[str], recipe: Recipe, store: Path
) -> dict[str, np.ndarray]:
    """A clip's stored features, after extracting any that are absent or damaged."""
    path, audio_digest = source
    entries = {name: entry_path(store, recipe, name, audio_digest) for name in sets}
    found = {name: values for name in sets if (values := _read(entries[name])) is not None}
    if missing := [name for name in sets if name not in found]:
        # If openSMILE crashes, this line names the clip.
        print(f"extracting {path}", flush=True)
        try:
            found |= smile.extract(_samples(source, recipe), recipe.sample_rate, missing)
        except UnusableAudio as fault:
            raise InputError(f"{path} {fault}.") from None
        for name in missing:
            with replacing(entries[name]) as scratch:
                np.save(scratch, found[name])
    return found


def _samples(source: Source, recipe: Recipe) -> np.ndarray:
    path, expected_digest = source
    with open_recording(path) as recording:
        digest = AudioDigest(recording.rate)
        pieces = list(
            resampled(digest.passing(recording.pieces()), recording.rate, recipe.sample_rate)
        )
    if str(digest) != expected_digest:
        raise UnusableAudio("changed while the study was running; run it again")
    samples = np.concatenate(pieces)
    if not recipe.variant:
        return samples
    # Found by name, so that editing a variant does not outdate the original features.
    variant = pkgutil.resolve_name(f"abuse_acoustics.audio.variants:{recipe.variant}")
    return variant(samples, recipe.sample_rate)


def _read(entry: Path) -> np.ndarray | None:
    try:
        return np.load(entry)
    except (FileNotFoundError, EOFError, ValueError):
        return None
