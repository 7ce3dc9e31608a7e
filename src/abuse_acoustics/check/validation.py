"""Check a corpus against the settings, and collect every problem with it."""

from pathlib import Path

from abuse_acoustics.check.coverage import class_problems
from abuse_acoustics.check.overlaps import flag_overlaps
from abuse_acoustics.check.scanning import Scan
from abuse_acoustics.common.text import counted
from abuse_acoustics.corpus.clips import BEYOND_THE_END, TEST, Audio, Corpus, Finding, Place
from abuse_acoustics.corpus.labels import read_corpus
from abuse_acoustics.corpus.names import setting
from abuse_acoustics.corpus.splits import with_fixed_split
from abuse_acoustics.settings.loading import Settings
from abuse_acoustics.splits.dealing import deal_folds

# Decoding this many files takes seconds; with more, a run reports what it knows first.
_QUICK_FILES = 2_000
_SKIP_HINT = "Replace it, remove its row, or set skip_unusable=true"
_MADE_SPLIT = "Split: none is given, so it is 70:30, with whole speakers and recordings"
_UNUSABLE_SHOWN = 100  # Each needs a look of its own, unlike rows that share a slip.


def check_corpus(
    source: Path,
    settings: Settings,
    cores: int,
    memory_mb: int | None,
    store: Path | None = None,
    fail_early: bool = False,
    for_study: bool = True,
) -> Corpus:
    """Read a corpus and inspect its audio. `memory_mb` is None where jobs run elsewhere.

    Unless it is `for_study`, it needs neither a split nor both classes, and no split is made.
    """
    folds = settings.folds if for_study else None
    for_study = for_study and not folds  # Folds need no split, and check the classes themselves.
    corpus = read_corpus(
        source,
        columns=settings.columns,
        path_pattern=settings.path_pattern,
        positive_label=settings.positive_label,
        negative_label=settings.negative_label,
        assign_splits=settings.assign_splits,
        needs_split=for_study,
    )
    corpus.notes += [
        Finding(counted(count, "row"), reason, "Left out")
        for reason, count in corpus.left_out.items()
    ]
    if too_large := _memory_problems(corpus, settings, memory_mb):
        corpus.problems += too_large
        return corpus
    corpus.problems += _table_problems(corpus, settings)
    scan = Scan(corpus.root, corpus.rows.values(), store, cores)
    corpus.problems += [
        _missing(corpus, place, not (scan.audio or scan.new)) for place in scan.missing
    ]
    lacks_split = for_study and not all(clip.split for clip in corpus.clips)

    if fail_early and len(scan.new) > _QUICK_FILES:
        early = list(corpus.problems)
        if for_study and not lacks_split:
            early += class_problems(corpus, settings.class_names)
        if not early and not settings.skip_unusable:
            early = _unusable(corpus, _faults(scan.audio | scan.read_headers(), settings), settings)
        if early:
            corpus.problems = early
            corpus.notes.append(
                Finding("The audio", "was not decoded", "'abuse-acoustics check' goes through it")
            )
            return corpus

    scan.decode()
    _attach_audio(corpus, scan.audio, settings)
    if lacks_split:
        corpus.clips = with_fixed_split(corpus.clips)
        corpus.understood.append(_MADE_SPLIT)
    if for_study:
        corpus.problems += class_problems(corpus, settings.class_names)
    elif not corpus.usable and not corpus.problems:
        corpus.problems.append(Finding(source.name, "has no usable clip", "Replace the audio"))
    corpus.clips = [clip for clip in corpus.clips if clip.id in scan.audio]
    if folds:
        deal_folds(corpus, folds, settings.class_names)
    flag_overlaps(corpus)
    return corpus


def _attach_audio(corpus: Corpus, audio: dict[str, Audio], settings: Settings) -> None:
    faults = _faults(audio, settings)
    findings = corpus.notes if settings.skip_unusable else corpus.problems
    findings += _unusable(corpus, faults, settings)
    audio = audio | {name: audio[name]._replace(fault=fault) for name, fault in faults.items()}
    for index, clip in enumerate(corpus.clips):
        found, warnings = audio.get(clip.id, Audio()), clip.warnings
        if found.lost_seconds and not found.fault:
            lost = f"{found.lost_seconds:.2f} s could not be decoded"
            where, remedy = corpus.rows[clip.id].where, "The rest is used"
            corpus.notes.append(Finding(where, f"in {clip.id}, {lost}", remedy, "frames are bad"))
            warnings += (lost,)
        corpus.clips[index] = clip._replace(audio=found, warnings=warnings)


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


def _unusable(corpus: Corpus, faults: dict[str, str], settings: Settings) -> list[Finding]:
    remedy = "It is left out" if settings.skip_unusable else _SKIP_HINT
    whole_files = setting("columns", {**settings.columns, "start": None, "end": None})
    times = "It is left out" if settings.skip_unusable else "Correct its times, which are seconds"
    times += f". If the clips are already cut, set {whole_files}"
    return [
        Finding(place.where, f"{name} {faults[name]}", times, f"a segment {BEYOND_THE_END}")
        if faults[name].startswith(BEYOND_THE_END)
        else Finding(
            place.where, f"{name} {faults[name]}", remedy, "a clip is unusable", _UNUSABLE_SHOWN
        )
        for name, place in corpus.rows.items()
        if name in faults
    ]


def _missing(corpus: Corpus, place: Place, is_nothing_found: bool) -> Finding:
    remedy = f"Correct the path (it starts from {corpus.root}), or remove the row"
    if is_nothing_found:
        folder = setting("columns", {"file": "../FOLDER/{COLUMN}"})
        remedy += f". If all the audio is elsewhere, give the folder above both, or set {folder}"
    return Finding(place.where, f"{place.file} is missing", remedy, "an audio file is missing")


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
