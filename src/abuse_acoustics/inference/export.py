"""Write the chosen model with its calibration and its model card."""

from pathlib import Path
from typing import Any

import numpy as np

from abuse_acoustics.corpus.clips import TEST, TRAIN
from abuse_acoustics.features.language import LanguageRows
from abuse_acoustics.inference import storage
from abuse_acoustics.inference.calibration import calibrate, held_out_scores
from abuse_acoustics.inference.card import score_decisions, write_card
from abuse_acoustics.inference.trained import Trained
from abuse_acoustics.inference.windowing import Hearing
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
    train_clips = [clip for language in languages for clip in language.of_split(TRAIN)]
    scores = held_out_scores(fitted.model, training.seed, fitted.train_rows, train_clips)
    typical = float(np.median([clip.audio.seconds for clip in train_clips]))
    longest = max(clip.audio.seconds for language in languages for clip in language.clips)
    rows = np.concatenate(list(fitted.train_rows.values()))
    trained = Trained(
        fitted.model,
        calibrate(scores, np.array(training.abusive), false_positive_rate),
        Hearing(smile_set, sample_rate, typical, longest) if smile_set else None,
        languages[0].names(),
        rows.min(axis=0),
        rows.max(axis=0),
        fitted.centre(),
    )
    called = {
        language: trained.judge(tested, fitted.train_rows[language]).abusive
        for language, tested in fitted.test_rows.items()
    }
    test_clips = {language.language: language.of_split(TEST) for language in languages}
    about = {
        "title": model_title(*name),
        "notice": notice,
        "corpus": corpus,
        "seed": training.seed,
        "false_positive_rate": false_positive_rate,
        "test_scores": score_decisions(test_clips, called, draws),
    }
    storage.save(trained, about, folder)
    write_card(trained, about, train_clips, folder / "MODEL_CARD.md")
