"""A split: which clips one fit learns from, and which it predicts."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.runtime.keys import digest

Ids = tuple[str, ...]


class Protocol(NamedTuple):
    """What the settings ask of the splitters."""

    validates: bool = False  # whether models are to be compared on train rows
    cross_validates: bool = False  # whether the clips have folds in place of a fixed split


@dataclass(frozen=True)
class Split:
    """Make one with `Split.of`."""

    name: str
    condition: str  # Splits of one condition are scored together, from their pooled predictions.
    train: Ids
    labels: tuple[bool, ...]  # of `train`: no other label reaches a fit
    test: Ids
    reference: Ids  # unlabelled clips to standardise on, for tested languages that `train` lacks
    validation: Ids  # train rows that this fit does not learn from, for `chosen: best`
    pools: Mapping[str, tuple[str, ...]]  # test sets of several languages; each is also one alone
    copies: tuple[int, ...] = ()  # how often each of `train` counts, where not once
    fold: int | None = None  # the one that `train` leaves out
    # With folds, a test clip is standardised on the reference clips of the other folds.
    test_folds: tuple[int, ...] = ()
    reference_folds: tuple[int, ...] = ()

    @classmethod
    def of(
        cls,
        name: str,
        train: Iterable[Clip],
        test: Iterable[Clip],
        reference: Iterable[Clip] = (),
        validation: Iterable[Clip] = (),
        pools: Mapping[str, tuple[str, ...]] | None = None,
        condition: str = "",
    ) -> Self:
        train = _in_order(train)
        learnt, tested, unlabelled, validated = (
            tuple(clip.id for clip in _in_order(clips))
            for clips in (train, test, reference, validation)
        )
        if both := set(learnt).intersection(tested + validated):
            raise ValueError(f"The split {name} both learns from and predicts {min(both)}.")
        labels = tuple(clip.abusive for clip in train)
        return cls(
            name, condition or name, learnt, labels, tested, unlabelled, validated, pools or {}
        )

    @property
    def described(self) -> tuple[str, int | None]:
        """How tables name it."""
        return self.condition, self.fold

    @property
    def work(self) -> tuple:
        """All that decides a fit's predictions."""
        learnt = self.train, self.labels, self.copies, self.reference, self.reference_folds
        return *learnt, self.test, self.test_folds, self.validation

    @property
    def explained(self) -> Ids:
        """A model that learns from every clip is explained on those."""
        return self.test or self.train

    @cached_property
    def key(self) -> str:
        return digest(vars(self))


def _in_order(clips: Iterable[Clip]) -> list[Clip]:
    """The corpus's order, so that no result depends on how a splitter lists its clips."""
    return sorted(
        clips, key=lambda clip: (clip.language, clip.file, clip.start or 0, clip.end or 0)
    )
