"""A split: which clips one fit learns from, and which it predicts."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.runtime.keys import digest

Ids = tuple[str, ...]


@dataclass(frozen=True)
class Split:
    """Make one with `Split.of`. Its name is the `condition` of the result tables."""

    name: str
    train: Ids
    test: Ids
    # Unlabelled clips to standardise on, for tested languages that `train` lacks.
    reference: Ids = ()
    # Train rows that the fit has not learnt from, on which `chosen: best` compares models.
    validation: Ids = ()
    # Each tested language is scored alone; these test sets pool several.
    pools: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        name: str,
        train: Iterable[Clip],
        test: Iterable[Clip],
        reference: Iterable[Clip] = (),
        validation: Iterable[Clip] = (),
        pools: Mapping[str, tuple[str, ...]] | None = None,
    ) -> Self:
        train_ids, test_ids, *others = map(_ids, (train, test, reference, validation))
        if learnt := set(train_ids).intersection([*test_ids, *others[1]]):
            raise ValueError(f"The split {name} both learns from and predicts {min(learnt)}.")
        return cls(name, train_ids, test_ids, others[0], others[1], pools or {})

    @cached_property
    def key(self) -> str:
        return digest(
            [self.name, self.train, self.test, self.reference, self.validation, self.pools]
        )


def _ids(clips: Iterable[Clip]) -> Ids:
    """In the corpus's order, so that no result depends on how a splitter lists its clips."""
    ordered = sorted(clips, key=lambda clip: (clip.language, clip.file, clip.start or 0))
    return tuple(clip.id for clip in ordered)
