"""From a corpus's predictions to all that an evaluation gives."""

from typing import Any

import numpy as np

from abuse_acoustics.common.tables import FORMAT_VERSION
from abuse_acoustics.common.versions import library_versions
from abuse_acoustics.corpus.clips import Corpus
from abuse_acoustics.evaluation.baselines import measure
from abuse_acoustics.inference.evaluate import tables
from abuse_acoustics.inference.evaluate.baselines import baseline_table
from abuse_acoustics.inference.evaluate.corpus import SETTINGS_READ
from abuse_acoustics.inference.evaluate.notes import notes_on
from abuse_acoustics.inference.evaluate.results import CorpusEvaluation
from abuse_acoustics.inference.exported import ExportedModel, Predictions, audio_digests
from abuse_acoustics.settings.loading import Settings

_ABOUT_THE_MODEL = ("title", "corpus", "format_version", "weights_sha256")


def summarise(
    exported: ExportedModel,
    corpus: Corpus,
    settings: Settings,
    found: Predictions,
    egemaps: np.ndarray,
) -> tuple[CorpusEvaluation, dict[str, Any]]:
    """The evaluation, and the record of how it was made."""
    assert exported.audio
    clips, resamples = corpus.usable, settings.bootstrap_draws
    learnt = np.isin(audio_digests(clips), [] if exported.learnt is None else exported.learnt)
    outcome = tables.Outcome(clips, found, learnt)
    adapts = exported.model.classifier.needs_reference
    measures = measure(clips, egemaps, exported.audio.egemaps.names)
    baselines = baseline_table(outcome, measures, adapts, resamples)
    evaluation = CorpusEvaluation(
        tables.prediction_table(outcome),
        tables.score_table(outcome, baselines, adapts, resamples),
        baselines,
        tables.calibration_table(outcome, resamples),
        notes_on(exported, corpus, outcome),
    )
    return evaluation, {
        "format_version": FORMAT_VERSION,
        "notes": evaluation.notes,
        "model": {name: exported.description.get(name) for name in _ABOUT_THE_MODEL},
        "corpus": str(corpus.source),
        "settings": {name: getattr(settings, name) for name in SETTINGS_READ},
        "versions": library_versions(),
    }
