"""Deal a corpus's clips to the folds that the setting `folds` asks for."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from abuse_acoustics.common.text import counted
from abuse_acoustics.corpus.clips import LABELS, Clip, Corpus, Finding
from abuse_acoustics.corpus.splits import groups_of
from abuse_acoustics.splits.links import families

SPEAKERS = "speakers"
_WHOLE = "with whole speakers, recordings and identical audio"


def deal_folds(corpus: Corpus, folds: int | str, class_names: Mapping[bool, str]) -> None:
    """Put folds in place of the corpus's split, or add the problems that keep it from that."""
    corpus.clips = [clip._replace(split="") for clip in corpus.clips]
    if corpus.problems:
        return  # Mending them changes the clips, and so the folds.
    corpus.problems += _too_few_speakers(corpus.usable, folds)
    if corpus.problems:
        return
    dealt = {clip.id: clip for clip in with_folds(corpus.usable, folds)}
    corpus.clips = [dealt.get(clip.id, clip) for clip in corpus.clips]
    corpus.problems += _lacking_classes(corpus.usable, class_names)
    count = max(clip.fold for clip in corpus.clips)
    corpus.understood.append(f"Split: {count} folds take its place, {_WHOLE}")


def with_folds(clips: Sequence[Clip], folds: int | str) -> list[Clip]:
    """Folds count from 1. Those of a language depend only on the languages linked to it."""
    if isinstance(folds, str):
        groups = groups_of(clips)
        return [clip._replace(fold=group + 1) for clip, group in zip(clips, groups, strict=True)]
    # Imported here because scikit-learn costs every other run a second.
    from abuse_acoustics.splits.grouping import stratified_folds

    fold_of: dict[str, int] = {}
    for family in families(clips):
        own = [clip for clip in clips if clip.language in family]
        strata = [f"{clip.abusive} {clip.language}" for clip in own]
        for fold, held in enumerate(stratified_folds(strata, groups_of(own), folds), 1):
            fold_of |= {own[row].id: fold for row in held.nonzero()[0]}
    return [clip._replace(fold=fold_of[clip.id]) for clip in clips]


def _too_few_speakers(clips: Sequence[Clip], folds: int | str) -> Iterator[Finding]:
    by_language = defaultdict(list)
    for clip, group in zip(clips, groups_of(clips), strict=True):
        by_language[clip.language].append((clip, group))
    for language, own in by_language.items():
        unknown, groups = sum(not clip.speaker for clip, _ in own), len({one for _, one in own})
        largest_class = max(sum(clip.abusive == label for clip, _ in own) for label in LABELS)
        most, needed = min(groups, largest_class), folds if isinstance(folds, int) else 2
        if folds == SPEAKERS and unknown:
            what = f"folds=speakers needs every speaker, and {counted(unknown, 'clip')} name none"
            yield Finding(language, what, "Fill in the column speaker, or set folds=5")
        elif most < needed:
            what = f"too few speakers for {needed} folds: its clips fill only {most}, {_WHOLE}"
            remedy = f"Set folds={most}" + ("" if unknown else " or folds=speakers")
            yield Finding(language, what, remedy if most > 1 else "Add speakers, or remove it")


def _lacking_classes(clips: Sequence[Clip], class_names: Mapping[bool, str]) -> Iterator[Finding]:
    """Every fit learns from one language less a fold, or from more."""
    for language in sorted({clip.language for clip in clips}):
        own = [clip for clip in clips if clip.language == language]
        for positive, label in LABELS.items():
            kind = f"{class_names[positive]} ({label})"
            folds = {clip.fold for clip in own if clip.abusive == positive}
            if len(folds) < 2:
                what = f"no usable clip is {kind}"
                if folds:
                    what = f"the training clips of fold {min(folds)} lack the class {kind}"
                remedy = "Add clips of that class from more speakers, or remove the language"
                yield Finding(language, what, remedy)
