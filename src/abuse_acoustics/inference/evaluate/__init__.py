"""A saved model on a labelled corpus: one prediction per clip, and scores per language."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.common.system_errors import as_input_errors
from abuse_acoustics.inference.evaluate import notes, tables
from abuse_acoustics.inference.evaluate.baselines import baseline_table
from abuse_acoustics.inference.evaluate.corpus import checked_corpus, corpus_settings
from abuse_acoustics.inference.evaluate.predicting import predict_corpus
from abuse_acoustics.inference.evaluate.results import CorpusEvaluation, prepare, write
from abuse_acoustics.inference.exported import ExportedModel, audio_digests


def evaluate(
    exported: ExportedModel,
    source: Path,
    results: Path | None,
    config: Mapping[str, Any],
    cores: int,
) -> CorpusEvaluation:
    assert exported.audio
    if not exported.rule.gives_labels:
        raise InputError(f"This model cannot be evaluated: {exported.rule.why_no_probability}.")
    settings = corpus_settings(config, exported.audio)
    store, resamples = Path(settings.feature_store).expanduser(), settings.bootstrap_draws
    if results:
        prepare(results, source)
    with as_input_errors(f"the feature store {store}"):
        corpus = checked_corpus(source, settings, store, cores)
    clips = corpus.usable
    found, measures = predict_corpus(exported, clips, corpus.root, store.absolute(), cores)
    learnt = np.isin(audio_digests(clips), [] if exported.learnt is None else exported.learnt)
    outcome = tables.Outcome(clips, found, learnt)
    adapts = exported.model.classifier.needs_reference
    baselines = baseline_table(outcome, measures, adapts, resamples)
    evaluation = CorpusEvaluation(
        tables.prediction_table(outcome),
        tables.score_table(outcome, baselines, adapts, resamples),
        baselines,
        tables.calibration_table(outcome, resamples),
        notes.notes_on(exported, corpus, outcome),
    )
    if results:
        write(evaluation, notes.record_of(exported, corpus, settings), results)
    return evaluation
