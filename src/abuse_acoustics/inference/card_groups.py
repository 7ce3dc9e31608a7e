"""The card's scores by group, from the exported model's own labels."""

from typing import NamedTuple

import numpy as np

from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.corpus.groups import SPEAKER, Grouping, groups_of
from abuse_acoustics.evaluation.subgroup_text import group_tables
from abuse_acoustics.evaluation.subgroups import subgroup_table


class Labelled(NamedTuple):
    """The test clips that count."""

    clips: list[Clip]
    called: np.ndarray
    resamples: int

    def tables(
        self, grouping: Grouping, class_name: str
    ) -> list[tuple[str, list[str], list[list[str]]]]:
        """A card goes out with its model, so it names no speaker."""
        groups = groups_of(self.clips, grouping)
        groups.pop(SPEAKER, None)
        table = subgroup_table(self.clips, self.called, groups, self.resamples)
        return list(group_tables(table, class_name))
