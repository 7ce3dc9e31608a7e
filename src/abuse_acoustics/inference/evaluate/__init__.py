"""A saved model on a labelled corpus: one prediction per clip, and scores per language."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path
from typing import Any

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.common.system_errors import as_input_errors
from abuse_acoustics.inference.evaluate.corpus import checked_corpus, corpus_settings
from abuse_acoustics.inference.evaluate.predicting import predict_corpus
from abuse_acoustics.inference.evaluate.results import CorpusEvaluation, prepare, write
from abuse_acoustics.inference.exported import ExportedModel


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
    store = Path(settings.feature_store).expanduser().absolute()
    if results:
        prepare(results)
    with as_input_errors(f"the feature store {store}"):
        corpus = checked_corpus(source, settings, store, cores)
    with ThreadPoolExecutor(1) as beside:
        # Its libraries take seconds to import, which pass while the workers extract.
        summary = beside.submit(import_module, f"{__name__}.summary")
        found, egemaps = predict_corpus(exported, corpus.usable, corpus.root, store, cores)
    evaluation, record = summary.result().summarise(exported, corpus, settings, found, egemaps)
    if results:
        write(evaluation, record, results)
    return evaluation
