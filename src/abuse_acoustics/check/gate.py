"""What a study must pass before any job starts."""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from abuse_acoustics.check.overview import findings_text
from abuse_acoustics.check.validation import check_corpus
from abuse_acoustics.common.errors import InputError
from abuse_acoustics.corpus.clips import Corpus
from abuse_acoustics.models.keys import keyed_classifier
from abuse_acoustics.runtime.keys import code_key, digest
from abuse_acoustics.runtime.workers import shared_pool
from abuse_acoustics.settings.loading import Settings
from abuse_acoustics.settings.preset import fallback_notice

_MOST_WARNINGS_SHOWN = 10


def checked_corpus(settings: Settings, cores: int, memory_mb: int | None) -> Corpus:
    """Raises `InputError` with every problem that there is."""
    source, store = settings.source, Path(settings.feature_store).expanduser()
    if notice := fallback_notice(settings.preset, settings.classifiers):
        print(notice, file=sys.stderr)
    with ThreadPoolExecutor(1) as beside:
        # The worker that checks the classifiers is warm for the fits afterwards.
        classifiers = beside.submit(check_classifiers, settings, store)
        if not settings.corpus and not source.exists():
            shared_pool().call("corpus.synthesis:write_corpus", {"folder": source})
        corpus = check_corpus(source, settings, cores, memory_mb, store, fail_early=True)
        classifiers.result()
    warnings = findings_text("warning", corpus.warnings, _MOST_WARNINGS_SHOWN)
    if corpus.problems:
        raise InputError(f"{findings_text('problem', corpus.problems)}\n{warnings}".strip())
    if warnings:
        print(warnings, file=sys.stderr)
    return corpus


def check_classifiers(settings: Settings, store: Path | None) -> None:
    """Importing the estimators takes seconds, so settings that passed are remembered."""
    classifiers = {name: settings.classifier(name) for name in settings.classifiers}
    code = code_key("abuse_acoustics.models.validation")
    width = min(settings.extractor(name).width for name in settings.feature_sets)
    key = digest([code, width, *map(keyed_classifier, classifiers.values())])
    passed = store / "checked" / key if store else None
    if passed and passed.exists():
        return
    arguments = {"classifiers": classifiers, "width": width}
    shared_pool().call("models.validation:check_classifiers", arguments)
    if passed:
        passed.parent.mkdir(parents=True, exist_ok=True)
        passed.touch()
