"""What ties clips and languages together: a speaker, a recording or identical audio."""

from collections import defaultdict
from collections.abc import Sequence

from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.corpus.splits import groups_of


def held_out_groups(clips: Sequence[Clip]) -> list[int]:
    """The groups that folds of training clips keep whole."""
    if not holds_out_speakers(clips):
        clips = [clip._replace(speaker="") for clip in clips]
    return groups_of(clips)


def holds_out_speakers(clips: Sequence[Clip]) -> bool:
    """Otherwise recordings are held out, and the fits have learnt from the same voices."""
    return len({clip.speaker for clip in clips} - {""}) > 1


def can_hold_out(clips: Sequence[Clip]) -> bool:
    """Whether each class is in two groups, so that one can be learnt from and one scored."""
    pairs = set(zip(held_out_groups(clips), (clip.abusive for clip in clips), strict=True))
    return all(sum(abusive == label for _, abusive in pairs) > 1 for label in (True, False))


def linked_languages(clips: Sequence[Clip]) -> dict[str, set[str]]:
    """For each language, itself and those that one of its groups reaches into."""
    of_group: dict[int, set[str]] = defaultdict(set)
    linked: dict[str, set[str]] = defaultdict(set)
    for clip, group in zip(clips, groups_of(clips), strict=True):
        of_group[group].add(clip.language)
    for languages in of_group.values():
        for language in languages:
            linked[language] |= languages
    return dict(linked)


def families(clips: Sequence[Clip]) -> list[set[str]]:
    """The sets of languages that are linked, directly or through others."""
    found: list[set[str]] = []
    for languages in linked_languages(clips).values():
        joined = languages.union(*(family for family in found if family & languages))
        found = [family for family in found if not family & joined] + [joined]
    return found
