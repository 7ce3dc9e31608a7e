"""A worker's part of an evaluation: some clips' features, by way of the store."""

import io
import tempfile
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.common.system_errors import as_input_errors
from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.features.extraction import extract_clips
from abuse_acoustics.features.extractors.base import Extractor
from abuse_acoustics.features.store import StoredVectors
from abuse_acoustics.inference.audio_settings import AudioSettings


def stored_rows(
    clips: list[Clip], audio: AudioSettings, root: Path, store: Path
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The model's features, whether each clip has speech, and eGeMAPS for the baselines."""

    def read(part: Extractor) -> np.ndarray:
        stored = StoredVectors(store, part)
        vectors = [stored.read(clip) for clip in clips]
        if any(vector is None for vector in vectors):
            raise InputError(f"The feature store {store} cannot be read. Check its permissions.")
        return np.array(vectors)

    # A study's job logs each clip, and leaves a file to say that it is done.
    with (
        as_input_errors(f"the feature store {store}, or for temporary files"),
        redirect_stdout(io.StringIO()),
        tempfile.NamedTemporaryFile() as done,
    ):
        extract_clips(clips, [*audio.parts, audio.egemaps], root, store, Path(done.name))
        return *audio.rows(read), read(audio.egemaps)
