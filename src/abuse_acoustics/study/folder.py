"""A study's results folder: where it is, whose it is, and what release 0.1.0 left in it."""

import json
import re
import shutil
from pathlib import Path

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.common.files import path_safe, replacing
from abuse_acoustics.corpus.clips import Corpus, corpus_name
from abuse_acoustics.runtime.keys import digest
from abuse_acoustics.runtime.provenance import CACHE, PROVENANCE, Provenance
from abuse_acoustics.settings.loading import Settings

_OWNER = "corpus.json"
_FIRST_MODEL = ("model.json", "model.skops", "xgboost.ubj", "ranges.npz", "MODEL_CARD.md")
_FIRST_PRIVATE = ("blocks", "current", "evaluations", "extracted", "fits", "logs", "shap", "made")


def results_folder(settings: Settings) -> Path:
    name = path_safe(corpus_name(settings.source)) if settings.corpus else "demo"
    return Path(settings.results or Path("results", name)).expanduser()


def reachable(results: Path) -> Path:
    """The folder, or a link to it where Snakemake would read its name as wildcards or shell."""
    if not re.search(r"""[{}$'"`\\]""", str(results)):
        return results
    link = Path(".snakemake", f"results-{digest(str(results.absolute()))}")
    for folder in (results, link.parent):
        folder.mkdir(parents=True, exist_ok=True)
    if not link.is_symlink():
        link.symlink_to(results.absolute())
    return link


def refuse_other_corpus(results: Path, corpus: Corpus) -> None:
    """A corpus that was moved or edited keeps most of its audio; another one does not."""
    for owner in filter(Path.is_file, (results / PROVENANCE / _OWNER, results / CACHE / _OWNER)):
        (source, before), now = json.loads(owner.read_bytes()), _audio(corpus)
        if source != str(corpus.source) and 2 * len(now & {*before}) < min(len(before), len(now)):
            raise InputError(
                f"{results} holds the results of another corpus ({source}). "
                "Name a new folder with results=DIR, or delete that one."
            )


def first_release_files(results: Path) -> list[str]:
    """Those that its ledger lists. It listed model/ as a whole, where users keep notes too."""
    listed = (json.loads(one.read_bytes()) for one in (results / CACHE / "made").glob("[!.]*"))
    names = {name for names in listed for name in names if not name.startswith(CACHE)}
    names |= {f"model/{name}" for name in _FIRST_MODEL if "model" in names}
    return [name for name in sorted(names) if (results / name).is_file()]


def claim(results: Path, corpus: Corpus) -> None:
    for name in first_release_files(results):
        Provenance(results).set_aside(name, below="0.1.0")
    for name in _FIRST_PRIVATE if (results / CACHE / "made").exists() else ():
        shutil.rmtree(results / CACHE / name, ignore_errors=True)
    with replacing(results / PROVENANCE / _OWNER) as scratch:
        scratch.write_text(json.dumps([str(corpus.source), sorted(_audio(corpus))]))
    (results / CACHE / _OWNER).unlink(missing_ok=True)


def _audio(corpus: Corpus) -> set[str]:
    return {clip.audio.digest[:12] for clip in corpus.usable}
