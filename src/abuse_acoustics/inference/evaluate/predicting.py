"""Predict each clip of a corpus, heard whole as in a study."""

import sys
from collections.abc import Iterator
from itertools import groupby, pairwise
from pathlib import Path

import numpy as np
from tqdm import tqdm

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.inference.audio_settings import AudioSettings
from abuse_acoustics.inference.exported import ExportedModel, Predictions
from abuse_acoustics.inference.workers import Workers
from abuse_acoustics.runtime.workers import CallFailed, WorkerDied

# Ctrl-C may have to wait for a call.
_SECONDS_PER_CALL = 60

_Rows = tuple[np.ndarray, ...]  # as `stored_rows` gives them


def predict_corpus(
    exported: ExportedModel, clips: list[Clip], root: Path, store: Path, cores: int
) -> tuple[Predictions, np.ndarray]:
    """Also gives eGeMAPS, for the baselines. Clips come by language, each its own reference."""
    assert exported.audio
    extracted = _extracted(clips, exported.audio, root, store, cores)
    found, egemaps = [], []
    for _, of_language in groupby(extracted, lambda batch: batch[0]):
        parts = [rows for _, rows in of_language]
        model = exported
        if exported.model.classifier.needs_reference:
            model = exported.adapted_to(np.concatenate([rows for rows, _, _ in parts]))
        found += [model.predict(rows, None, has_speech) for rows, has_speech, _ in parts]
        egemaps += [rows for _, _, rows in parts]
    return Predictions(*map(np.concatenate, zip(*found, strict=True))), np.concatenate(egemaps)


def _extracted(
    clips: list[Clip], audio: AudioSettings, root: Path, store: Path, cores: int
) -> Iterator[tuple[str, _Rows]]:
    common = {"audio": audio, "root": root, "store": store}
    calls = ({"clips": batch, **common} for batch in _batches(clips))
    workers = Workers(audio, [clip.audio.seconds for clip in clips], cores)
    hidden = not sys.stderr.isatty()
    with tqdm(desc="Extracting", total=len(clips), unit="clip", delay=2, disable=hidden) as bar:
        for call, future in workers.results("inference.stored_rows:stored_rows", calls):
            first, last = call["clips"][0], call["clips"][-1]
            try:
                yield first.language, future.result()
            except (CallFailed, WorkerDied) as error:
                cause = str(error).strip().rpartition("\n")[2]
                raise InputError(
                    f"Extraction failed among the clips from {first.id} to {last.id}: {cause}. "
                    "If memory ran out, try fewer --cores."
                ) from None
            bar.update(len(call["clips"]))


def _batches(clips: list[Clip]) -> Iterator[list[Clip]]:
    """Each is of one language. None divides a recording, which is then decoded once."""
    batch, seconds = clips[:1], 0.0
    for last, clip in pairwise(clips):
        seconds += last.audio.seconds
        is_full = seconds >= _SECONDS_PER_CALL and clip.file != last.file
        if is_full or clip.language != last.language:
            yield batch
            batch, seconds = [], 0.0
        batch.append(clip)
    yield batch
