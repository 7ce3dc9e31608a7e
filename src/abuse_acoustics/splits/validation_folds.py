"""With one training language, `chosen: best` compares models on folds of its train rows."""

from collections.abc import Iterator, Sequence
from itertools import compress

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.corpus.clips import TRAIN, Clip
from abuse_acoustics.splits.split import Protocol, Split


def splits(clips: Sequence[Clip], protocol: Protocol) -> Iterator[Split]:
    train = [clip for clip in clips if clip.split == TRAIN]
    if not protocol.validates or len({clip.language for clip in train}) != 1:
        return
    # Imported here because scikit-learn costs every other run a second.
    from abuse_acoustics.splits.grouping import held_out_folds

    if not (folds := held_out_folds(train)):
        raise InputError(
            "Setting 'chosen': a class has too few training speakers or recordings to hold any "
            "out, so no model can be picked. Name one, such as chosen=egemaps/rf."
        )
    for number, held in enumerate(folds, 1):
        learnt, validation = compress(train, ~held), compress(train, held)
        yield Split.of(f"validation-{number}", learnt, [], [], validation, condition="validation")
