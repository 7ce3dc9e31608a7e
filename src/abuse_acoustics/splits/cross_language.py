"""The paper's 2L + 1 conditions: each language alone, all but each language, and all."""

from collections.abc import Collection, Iterator, Sequence

from abuse_acoustics.corpus.clips import TEST, TRAIN, Clip
from abuse_acoustics.splits.conditions import ALL, OTHERS, only, without
from abuse_acoustics.splits.split import Protocol, Split


def splits(clips: Sequence[Clip], protocol: Protocol) -> Iterator[Split]:
    """A language with test rows only is scored by every model, and has no condition of its own."""
    languages = sorted({clip.language for clip in clips})
    trained = sorted({clip.language for clip in clips if clip.split == TRAIN})

    def rows(side: str, of: Collection[str]) -> list[Clip]:
        return [clip for clip in clips if clip.split == side and clip.language in of]

    def split(name: str, learnt: set[str], tested: set[str], **pools: tuple[str, ...]) -> Split:
        train, unseen = rows(TRAIN, learnt), rows(TRAIN, tested - learnt)
        audio = {clip.audio.digest for clip in train}
        validation = [one for one in unseen if protocol.validates and one.audio.digest not in audio]
        return Split.of(name, train, rows(TEST, tested), unseen, validation, pools)

    for language in trained:
        others = tuple(other for other in languages if other != language)
        yield split(only(language), {language}, {*languages}, **{OTHERS: others} if others else {})
        if rest := {*trained} - {language}:
            yield split(without(language), rest, {*languages} - rest)
    yield split(ALL, {*trained}, {*languages}, **{ALL: tuple(languages)})
