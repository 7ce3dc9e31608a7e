"""Write the chosen model with its calibration and its model card."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from abuse_acoustics.corpus.clips import TEST, TRAIN, Clip
from abuse_acoustics.features.language import LanguageRows
from abuse_acoustics.inference import storage
from abuse_acoustics.inference.calibration import decision_rule
from abuse_acoustics.inference.card import Origin, write_card
from abuse_acoustics.inference.card_scores import evaluate_export
from abuse_acoustics.inference.exported import ExportedModel, TrainingRanges
from abuse_acoustics.inference.windowing import AudioSettings
from abuse_acoustics.models.fitting import carry_out
from abuse_acoustics.models.model import Model
from abuse_acoustics.models.titles import model_title
from abuse_acoustics.models.training import Training


def export_model(
    name: tuple[str, str],
    training: Training,
    languages: list[LanguageRows],
    smile_set: str | None,
    sample_rate: int,
    false_positive_rate: float | None,
    draws: int,
    corpus: dict[str, Any],
    notice: str,
    folder: Path,
) -> None:
    fitted = carry_out(training)
    train, test = (
        [clip for language in languages for clip in language.of_split(split)]
        for split in (TRAIN, TEST)
    )
    audio = (
        AudioSettings(smile_set, sample_rate, *window_lengths(train, test)) if smile_set else None
    )
    origin = Origin(model_title(*name), notice, corpus, training.seed, false_positive_rate)
    exported = calibrated(
        fitted.model, fitted.train_rows, train, languages[0].names(), audio, origin
    )
    write_folder(exported, origin, fitted.train_rows, train, fitted.test_rows, test, draws, folder)


def window_lengths(train_clips: list[Clip], test_clips: list[Clip]) -> tuple[float, float]:
    """The seconds of a window, and of the longest recording that is scored whole."""
    typical = float(np.median([clip.audio.seconds for clip in train_clips]))
    return typical, max(clip.audio.seconds for clip in train_clips + test_clips)


def calibrated(
    model: Model,
    train_rows: Mapping[str, np.ndarray],
    train_clips: list[Clip],
    names: list[str],
    audio: AudioSettings | None,
    origin: Origin,
) -> ExportedModel:
    """Rows are given by language, and the clips are theirs, in order."""
    rule = decision_rule(model, origin.seed, train_rows, train_clips, origin.false_positive_rate)
    rows = np.concatenate(list(train_rows.values()))
    centre = model.stacked_inputs(train_rows, train_rows).mean(axis=0)
    ranges = TrainingRanges(rows.min(axis=0), rows.max(axis=0), centre)
    return ExportedModel(model, rule, audio, names, ranges)


def write_folder(
    exported: ExportedModel,
    origin: Origin,
    references: Mapping[str, np.ndarray],
    train_clips: list[Clip],
    test_rows: Mapping[str, np.ndarray],
    test_clips: list[Clip],
    resamples: int,
    folder: Path,
) -> None:
    """Writes the three files that `inference.folder` names, and leaves any others alone.

    `references` are each tested language's unlabelled rows, for a model that adapts to them.
    """
    scores = evaluate_export(exported, references, train_clips, test_rows, test_clips, resamples)
    about = origin._asdict() | {"test_scores": scores.rows, "unheard_scores": scores.unheard}
    digest = storage.save(exported, about, folder)
    write_card(exported, origin, train_clips, test_clips, scores, digest, folder)
