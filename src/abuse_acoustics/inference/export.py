"""Write the chosen model with its calibration and its model card."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.corpus.record import CorpusRecord
from abuse_acoustics.features.matrix import Matrices
from abuse_acoustics.inference import storage
from abuse_acoustics.inference.audio_settings import AudioSettings
from abuse_acoustics.inference.calibration import decision_rule
from abuse_acoustics.inference.card import Origin, write_card
from abuse_acoustics.inference.card_scores import CardScores, evaluate_export
from abuse_acoustics.inference.cross_validated import pooled_scores
from abuse_acoustics.inference.exported import ExportedModel, TrainingRanges, audio_digests
from abuse_acoustics.models.chosen import read_chosen
from abuse_acoustics.models.model import Model
from abuse_acoustics.models.titles import model_title


def export_model(
    model: Path,
    features: list[Path],
    folds: list[Path],
    clips: list[Clip],
    corpus: CorpusRecord,
    false_positive_rate: float | None,
    resamples: int,
    class_name: str,
    notice: str,
    description: Path,
    weights: Path,
    card: Path,
) -> None:
    """The three outputs lie in one folder, under the names that `inference.folder` gives.

    With `folds`, the model has learnt from every clip, and their labels give its scores.
    """
    chosen, by_id = read_chosen(model), {clip.id: clip for clip in clips}
    matrices, extractor = Matrices(features, chosen.name.feature_set), chosen.recipe.extractor
    sides = chosen.split.train, chosen.split.test
    train, test = ([by_id[clip] for clip in ids] for ids in sides)
    train_rows, test_rows = map(matrices.by_language, sides)
    audio = None
    if extractor.reads_audio:
        lengths = window_lengths(train, test)
        audio = AudioSettings(dict(extractor.settings), extractor.sample_rate, *lengths)
    title = model_title(*chosen.name)
    origin = Origin(title, notice, corpus._asdict(), chosen.seed, false_positive_rate, class_name)
    origin = origin._replace(folds=len(folds), searched=chosen.recipe.classifier.search)
    exported = calibrated(chosen.model, train_rows, train, matrices.names, audio, origin)
    if folds:
        _write(exported, origin, train, train, pooled_scores(folds, train, resamples), card.parent)
    else:
        write_folder(exported, origin, train_rows, train, test_rows, test, resamples, card.parent)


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
    return ExportedModel(model, rule, audio, names, ranges, audio_digests(train_clips))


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
    _write(exported, origin, train_clips, test_clips, scores, folder)


def _write(
    exported: ExportedModel,
    origin: Origin,
    train_clips: list[Clip],
    test_clips: list[Clip],
    scores: CardScores,
    folder: Path,
) -> None:
    about = origin._asdict() | {"test_scores": scores.rows, "unheard_scores": scores.unheard}
    digest = storage.save(exported, about, folder)
    write_card(exported, origin, train_clips, test_clips, scores, digest, folder)
