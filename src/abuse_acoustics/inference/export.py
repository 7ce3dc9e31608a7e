"""Write the chosen model with its calibration and its model card."""

from pathlib import Path
from typing import Any

import numpy as np

from abuse_acoustics.corpus.clips import TEST, TRAIN
from abuse_acoustics.features.language import LanguageRows
from abuse_acoustics.inference import storage
from abuse_acoustics.inference.calibration import decision_rule
from abuse_acoustics.inference.card import Origin, write_card
from abuse_acoustics.inference.card_scores import evaluate_export
from abuse_acoustics.inference.exported import ExportedModel, TrainingRanges
from abuse_acoustics.inference.windowing import AudioSettings
from abuse_acoustics.models.fitting import carry_out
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
    model, train_rows = fitted.model, fitted.train_rows
    train_clips = [clip for language in languages for clip in language.of_split(TRAIN)]
    typical = float(np.median([clip.audio.seconds for clip in train_clips]))
    longest = max(clip.audio.seconds for language in languages for clip in language.clips)
    rows = np.concatenate(list(train_rows.values()))
    exported = ExportedModel(
        model,
        decision_rule(model, training.seed, train_rows, train_clips, false_positive_rate),
        AudioSettings(smile_set, sample_rate, typical, longest) if smile_set else None,
        languages[0].names(),
        TrainingRanges(rows.min(axis=0), rows.max(axis=0), fitted.centre()),
    )
    test_clips = {language.language: language.of_split(TEST) for language in languages}
    scores = evaluate_export(exported, train_rows, train_clips, fitted.test_rows, test_clips, draws)
    origin = Origin(model_title(*name), notice, corpus, training.seed, false_positive_rate)
    digest = storage.save(exported, origin._asdict() | {"test_scores": scores.as_json()}, folder)
    write_card(exported, origin, train_clips, scores, digest, folder)
