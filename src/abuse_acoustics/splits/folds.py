"""The paper's conditions, cross-validated over the folds that the clips were dealt to."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.splits.conditions import ALL, Condition, conditions
from abuse_acoustics.splits.links import linked_languages
from abuse_acoustics.splits.split import Protocol, Split

_NO_FOLD = 0


def splits(clips: Sequence[Clip], protocol: Protocol) -> Iterator[Split]:
    """The last one learns from every clip and predicts none: it gives the model to export."""
    if not protocol.cross_validates:
        return
    if protocol.validates:
        raise InputError(
            "Setting 'chosen': with folds every clip is scored, so 'best' would pick a model on "
            "the clips that it is then reported on. Name one, such as chosen=egemaps/rf, or "
            "use the fixed split."
        )
    linked = linked_languages(clips)
    for condition in conditions({*linked}, {*linked}):
        heard = {other for language in condition.learnt for other in linked[language]}
        yield from _of_condition(clips, condition, heard)
    yield Split.of(ALL, clips, [])


def _of_condition(clips: Sequence[Clip], condition: Condition, heard: set[str]) -> Iterator[Split]:
    """One fit on all its languages' clips predicts whatever it cannot have heard."""
    learnt = [clip for clip in clips if clip.language in condition.learnt]
    folds, by_fold = {clip.fold for clip in learnt}, defaultdict(list)
    for clip in clips:
        if clip.language in condition.tested:
            is_held_out = clip.language in heard and clip.fold in folds
            by_fold[clip.fold if is_held_out else _NO_FOLD].append(clip)
    fold_of = {clip.id: clip.fold for clip in clips}
    for fold, test in sorted(by_fold.items()):
        unseen = {clip.language for clip in test} - condition.learnt
        split = Split.of(
            f"fold-{fold}.{condition.name}" if fold else f"whole.{condition.name}",
            (clip for clip in learnt if clip.fold != fold),
            test,
            (clip for clip in clips if clip.language in unseen),
            pools=condition.pools,
            condition=condition.name,
        )
        yield replace(
            split,
            fold=fold or None,
            test_folds=tuple(map(fold_of.__getitem__, split.test)),
            reference_folds=tuple(map(fold_of.__getitem__, split.reference)),
        )
