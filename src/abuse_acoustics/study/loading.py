"""Load a study once, in Snakemake's main process. Cluster jobs read what that process found."""

import atexit
import gc
import pickle
import sys
from collections.abc import Mapping
from typing import Any

from abuse_acoustics.check.gate import checked_corpus
from abuse_acoustics.common.files import replacing
from abuse_acoustics.runtime import hooks, keys
from abuse_acoustics.runtime.provenance import CACHE
from abuse_acoustics.runtime.workers import GC_THRESHOLD
from abuse_acoustics.settings.loading import load_settings
from abuse_acoustics.settings.typed import with_typed_text
from abuse_acoustics.study import folder
from abuse_acoustics.study.plan import Study

_SNAPSHOT = f"{CACHE}/study.pickle"


@hooks.plain_errors()
def load_study(workflow: Any, config: Mapping[str, Any]) -> Study:
    gc.set_threshold(GC_THRESHOLD)
    atexit.register(gc.freeze)  # Or a last collection takes most of a second.
    keys.watch_package()
    config = with_typed_text(config, *hooks.typed_settings(workflow))
    results = folder.results_folder(settings := load_settings(config))
    if workflow.is_main_process:
        corpus = checked_corpus(settings, *hooks.cores_and_memory(workflow))
        folder.refuse_other_corpus(results, corpus)
    else:
        settings, corpus, watched = pickle.loads((results / _SNAPSHOT).read_bytes())
        keys.watched.update(watched)
    return Study(settings, corpus)


def claim_results(study: Study) -> None:
    """Only a real run gets here, and it holds the folder's lock."""
    folder.claim(results := folder.results_folder(study.settings), study.corpus)
    with replacing(results / _SNAPSHOT) as scratch:
        scratch.write_bytes(pickle.dumps((study.settings, study.corpus, keys.watched)))


def show_results(study: Study) -> None:
    results = folder.results_folder(study.settings)
    lines = [study.notice, f"Results are in {results}"]
    if len(study.languages) == 1:
        lines.insert(
            1, "With one language, the multi-train and multi-test conditions are left out."
        )
    if (results / "report.html").exists():
        lines.append(f"Start with {results / 'report.html'}")
    print("\n".join(filter(None, lines)), file=sys.stderr)
