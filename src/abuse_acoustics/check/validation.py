"""Check a corpus against the settings, and collect every problem with it."""

from collections import Counter
from pathlib import Path

from abuse_acoustics.check.overlaps import flag_overlaps
from abuse_acoustics.check.scanning import Scan
from abuse_acoustics.corpus.clips import LABELS, SPLITS, TEST, Audio, Corpus, Finding
from abuse_acoustics.corpus.labels import read_corpus
from abuse_acoustics.corpus.splits import with_fixed_split
from abuse_acoustics.settings.loading import Settings

# Decoding this many files takes seconds; with more, a run reports what it knows first.
_QUICK_FILES = 2_000
_SKIP_HINT = "Replace it, remove its row, or set skip_unusable=true"


def check_corpus(
    source: Path,
    settings: Settings,
    cores: int,
    memory_mb: int | None,
    store: Path | None = None,
    fail_early: bool = False,
) -> Corpus:
    """Read a corpus and inspect its audio. `memory_mb` is None where jobs run elsewhere."""
    corpus = read_corpus(source, settings.positive_label, settings.assign_splits)
    if too_large := _memory_problems(corpus, settings, memory_mb):
        corpus.problems += too_large
        return corpus
    corpus.problems += _table_problems(corpus, settings)
    scan = Scan(corpus.root, [file for file in corpus.rows if file], store, cores)
    corpus.problems += [_missing(corpus, file) for file in scan.missing]
    has_split = all(clip.split for clip in corpus.clips)

    if fail_early and len(scan.new) > _QUICK_FILES:
        early = corpus.problems + (_class_problems(corpus) if has_split else [])
        if not early and not settings.skip_unusable:
            early = _unusable(corpus, _faults(scan.audio | scan.read_headers(), settings))
        if early:
            corpus.problems = early
            corpus.notes.append(
                Finding("The audio", "was not decoded", "'abuse-acoustics check' goes through it")
            )
            return corpus

    scan.decode()
    _attach_audio(corpus, scan.audio, settings)
    if not has_split:
        corpus.clips = with_fixed_split(corpus.clips)
    corpus.problems += _class_problems(corpus)
    corpus.clips = [clip for clip in corpus.clips if clip.file in scan.audio]
    flag_overlaps(corpus)
    return corpus


def _attach_audio(corpus: Corpus, audio: dict[str, Audio], settings: Settings) -> None:
    faults = _faults(audio, settings)
    if settings.skip_unusable:
        corpus.notes += _unusable(corpus, faults, "It is left out")
    else:
        corpus.problems += _unusable(corpus, faults)
    audio = audio | {file: audio[file]._replace(fault=fault) for file, fault in faults.items()}
    corpus.clips = [clip._replace(audio=audio.get(clip.file, Audio())) for clip in corpus.clips]


def _faults(audio: dict[str, Audio], settings: Settings) -> dict[str, str]:
    strictest = max(
        map(settings.extractor, settings.feature_sets), key=lambda one: one.shortest_seconds
    )
    faults = {}
    for file, found in audio.items():
        is_measured = found.digest or found.seconds
        if fault := found.fault or (is_measured and strictest.length_fault(found.seconds)):
            faults[file] = fault
    return faults


def _unusable(corpus: Corpus, faults: dict[str, str], remedy: str = _SKIP_HINT) -> list[Finding]:
    return [
        Finding(corpus.rows[file], f"{file} {faults[file]}", remedy)
        for file in corpus.rows
        if file in faults
    ]


def _missing(corpus: Corpus, file: str) -> Finding:
    remedy = f"Correct the path (it starts from {corpus.root}), or remove the row"
    return Finding(corpus.rows[file], f"{file} is missing", remedy)


def _class_problems(corpus: Corpus) -> list[Finding]:
    counts = Counter((clip.language, clip.split, clip.abusive) for clip in corpus.usable)
    return [
        Finding(
            language,
            f"no usable {split} clip is {'abusive' if abusive else 'non-abusive'} ({label})",
            "Add some, correct the language's spelling, or remove it",
        )
        for language in sorted({clip.language for clip in corpus.clips})
        for split in SPLITS
        for abusive, label in LABELS.items()
        if not counts[language, split, abusive]
    ]


def _memory_problems(corpus: Corpus, settings: Settings, memory_mb: int | None) -> list[Finding]:
    rows = len(corpus.clips)
    tested = sum(clip.split == TEST for clip in corpus.clips)
    widths = {name: settings.extractor(name).width for name in settings.feature_sets}
    classifiers = list(map(settings.classifier, settings.classifiers))
    needed_mb = {
        name: max(one.cost(rows - tested, tested, width).memory_mb for one in classifiers)
        for name, width in widths.items()
    }
    return [
        Finding(
            f"Feature set {name}",
            f"{rows:,} clips × {widths[name]:,} features need about {mb / 1024:.1f} GB "
            f"of memory in one job, and {memory_mb / 1024:.1f} GB are available",
            "Use fewer clips, a smaller feature set, or a cluster",
        )
        for name, mb in needed_mb.items()
        if memory_mb and mb > memory_mb
    ]


def _table_problems(corpus: Corpus, settings: Settings) -> list[Finding]:
    extractors = map(settings.extractor, settings.feature_sets)
    return [problem for one in extractors for problem in one.problems(corpus)]
