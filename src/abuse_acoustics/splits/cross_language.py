"""The paper's conditions on the corpus's fixed split."""

from collections.abc import Collection, Iterator, Sequence

from abuse_acoustics.corpus.clips import TEST, TRAIN, Clip
from abuse_acoustics.splits.conditions import conditions
from abuse_acoustics.splits.split import Protocol, Split


def splits(clips: Sequence[Clip], protocol: Protocol) -> Iterator[Split]:
    if protocol.cross_validates:
        return

    def rows(side: str, of: Collection[str]) -> list[Clip]:
        return [clip for clip in clips if clip.split == side and clip.language in of]

    trained = {clip.language for clip in clips if clip.split == TRAIN}
    for name, learnt, tested, pools in conditions({clip.language for clip in clips}, trained):
        train, unseen = rows(TRAIN, learnt), rows(TRAIN, tested - learnt)
        audio = {clip.audio.digest for clip in train}
        validation = [one for one in unseen if protocol.validates and one.audio.digest not in audio]
        yield Split.of(name, train, rows(TEST, tested), unseen, validation, pools)
