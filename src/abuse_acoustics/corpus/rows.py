"""What every layout is read into: rows of text, and the settings that say how."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from abuse_acoustics.corpus.classes import Labels
from abuse_acoustics.corpus.clips import TEST, TRAIN, Finding
from abuse_acoustics.corpus.columns import Chosen
from abuse_acoustics.corpus.names import USUAL_SPLITS, fold

SKIP = "skip"


@dataclass(slots=True)
class Row:
    where: str
    cells: dict[str, str]  # by role
    others: tuple[tuple[str, str], ...] = ()
    problems: tuple[Finding, ...] = ()  # that leave its cells in doubt


@dataclass(frozen=True)
class Reading:
    """All but `needs_split` are the settings of the same names."""

    positive_label: Labels = None
    negative_label: Labels = None
    assign_splits: Mapping[str, str] = field(default_factory=dict)
    columns: Chosen = field(default_factory=dict)
    path_pattern: str | None = None
    needs_split: bool = True

    def side_of(self, split: str) -> str | None:
        """Train, test or skip; None for a split that has not been assigned."""
        name = fold(split)
        usual = USUAL_SPLITS.get(name)
        assigned = {fold(key): side for key, side in self.assign_splits.items()}
        own = usual if usual in (TRAIN, TEST) else None
        return assigned.get(name) or assigned.get(usual or name) or own
