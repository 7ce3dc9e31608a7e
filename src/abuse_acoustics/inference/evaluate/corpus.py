"""Read and check the corpus that a saved model is evaluated on."""

import os
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

from abuse_acoustics.check.overview import findings_text
from abuse_acoustics.check.validation import check_corpus
from abuse_acoustics.common.errors import InputError
from abuse_acoustics.corpus.clips import Corpus
from abuse_acoustics.inference.audio_settings import AudioSettings
from abuse_acoustics.settings.loading import Settings, load_settings

# The model has decided the rest, so a study's own file of settings can be given as it is.
SETTINGS_READ = (
    *("columns", "path_pattern", "positive_label", "negative_label", "assign_splits"),
    *("skip_unusable", "feature_store", "bootstrap_draws"),
)
_MODELS_OWN = "model"


def corpus_settings(config: Mapping[str, Any], audio: AudioSettings) -> Settings:
    unread = {field.name for field in fields(Settings)} - set(SETTINGS_READ)
    given = {
        key: os.fspath(value) if isinstance(value, os.PathLike) else value
        for key, value in config.items()
        if key not in unread
    }
    features = {"feature_sets": [_MODELS_OWN], "feature_settings": {_MODELS_OWN: audio.features}}
    return load_settings(given | features | {"sample_rate": audio.sample_rate})


def checked_corpus(source: Path, settings: Settings, store: Path, cores: int) -> Corpus:
    corpus = check_corpus(source, settings, cores, None, store, fail_early=True, for_study=False)
    if corpus.problems:
        raise InputError(findings_text("problem", corpus.problems))
    return corpus
