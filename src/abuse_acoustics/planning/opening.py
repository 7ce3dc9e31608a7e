"""Open a study: check its settings and corpus, and find where its results go."""

import os
import pickle
import re
import sys
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from abuse_acoustics.check.overview import findings_text
from abuse_acoustics.check.validation import check_corpus
from abuse_acoustics.common.errors import InputError
from abuse_acoustics.common.files import path_safe, replacing
from abuse_acoustics.corpus.clips import Corpus, corpus_name
from abuse_acoustics.planning.ledger import CACHE, Ledger
from abuse_acoustics.runtime.keys import code_digest, digest, estimator_digest
from abuse_acoustics.runtime.workers import shared_pool
from abuse_acoustics.settings.loading import Settings, load_settings

DEMO_CORPUS = Path("demo-corpus")
_MOST_WARNINGS_SHOWN = 10
# Snakemake reads these as wildcards, or passes them to a shell unquoted.
_AWKWARD = re.compile(r"""[{}$'"`\\]""")


def results_folder(settings: Settings) -> Path:
    if settings.results:
        return Path(settings.results).expanduser()
    return Path("results", path_safe(corpus_name(_source(settings))) if settings.corpus else "demo")


def reachable(results: Path) -> Path:
    """The results folder under a name that Snakemake can use: itself, or else a link to it."""
    if not _AWKWARD.search(str(results)):
        return results
    link = Path(".snakemake", f"results-{digest(str(results.absolute()))}")
    results.mkdir(parents=True, exist_ok=True)
    if not link.is_symlink():
        link.parent.mkdir(exist_ok=True)
        link.symlink_to(results.absolute())
    return link


def open_study(
    config: Mapping[str, Any], cores: int, memory_mb: int | None
) -> tuple[Settings, Corpus]:
    """Raises `InputError` with every problem that there is."""
    settings = load_settings(config)
    store = Path(settings.feature_store).expanduser()
    with ThreadPoolExecutor(1) as beside:
        # The worker that checks the classifiers is warm for the fits afterwards.
        classifiers = beside.submit(check_classifiers, settings, store)
        if not settings.corpus and not DEMO_CORPUS.exists():
            shared_pool().call("corpus.synthesis:write_corpus", {"folder": DEMO_CORPUS})
        corpus = check_corpus(_source(settings), settings, cores, memory_mb, store, fail_early=True)
        classifiers.result()
    warnings = findings_text("warning", corpus.warnings, _MOST_WARNINGS_SHOWN)
    if corpus.problems:
        raise InputError(f"{findings_text('problem', corpus.problems)}\n{warnings}".strip())
    Ledger(results_folder(settings), corpus).refuse_other_corpus()
    if warnings:
        print(warnings, file=sys.stderr)
    return settings, corpus


def check_classifiers(settings: Settings, store: Path | None) -> None:
    """Importing the estimators takes seconds, so settings that passed are remembered."""
    classifiers = {name: settings.classifier(name) for name in settings.classifiers}
    versions = [estimator_digest(classifier.estimator) for classifier in classifiers.values()]
    key = digest([repr(classifiers), versions, code_digest("models.validation")])
    passed = store / "checked" / key if store else None
    if passed and passed.exists():
        return
    shared_pool().call("models.validation:check_classifiers", {"classifiers": classifiers})
    if passed:
        passed.parent.mkdir(parents=True, exist_ok=True)
        passed.touch()


def hand_over(results: Path, name: str, value: object) -> None:
    """Leave what the main process found for jobs that start Snakemake anew, as on a cluster."""
    with replacing(results / CACHE / f"{name}.pickle") as scratch:
        scratch.write_bytes(pickle.dumps(value))


def take_over(results: Path, name: str) -> Any:
    return pickle.loads((results / CACHE / f"{name}.pickle").read_bytes())


def _source(settings: Settings) -> Path:
    return Path(os.path.abspath(os.path.expanduser(settings.corpus or DEMO_CORPUS)))
