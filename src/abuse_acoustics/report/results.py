"""A study's result tables, as the report's parts read them."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from abuse_acoustics.common.text import is_missing
from abuse_acoustics.corpus.clips import TRAIN, Finding
from abuse_acoustics.evaluation.columns import Pair

Row = dict[str, Any]

_UNFOLDED_ROWS, _LETTERS_ON_A_PHONE = 12, 46
_UNBROKEN = re.compile(r"\(\S+ to \S+\)|\S+")


class Table(NamedTuple):
    """A table on the page. Its first `text_columns` hold words, and the rest numbers."""

    caption: str
    header: list[str]
    rows: list[list[str]]
    text_columns: int = 1

    @property
    def is_long(self) -> bool:
        return len(self.rows) > _UNFOLDED_ROWS

    @property
    def is_wide(self) -> bool:
        """Whether its columns need more than a phone's width, with only intervals unbroken."""
        columns = zip(self.header, *self.rows, strict=True)
        parts = (_UNBROKEN.findall(" ".join(column)) for column in columns)
        return sum(max(map(len, own), default=0) + 1 for own in parts) > _LETTERS_ON_A_PHONE

    @property
    def numbers_across(self) -> int:
        """On a phone's card."""
        numbers = (cell for row in self.rows for cell in row[self.text_columns :])
        return 3 if any(len(cell) > 8 for cell in numbers) else 4


@dataclass
class Results:
    """`tables` has "audit", "few_shot", "search" and "selection" only where those were made."""

    tables: dict[str, pd.DataFrame]
    chosen: Pair
    overlaps: list[Finding]
    class_name: str
    tone_sets: Collection[str] = ()  # the feature sets that hear no words
    encoder_sets: Collection[str] = ()

    def rows(self, table: str, model: Pair | None = None, **values: object) -> list[Row]:
        """A table's rows for a model, or with these values in these columns."""
        frame = self.tables[table]
        if model:
            values |= {"feature_set": model[0], "classifier": model[1]}
        for column, value in values.items():
            frame = frame[frame[column] == value]
        return frame.to_dict("records")

    @property
    def best(self) -> Row:
        return self.rows("ranking")[0]

    def ranked(self, model: Pair) -> Row:
        return self.rows("ranking", model)[0]

    @property
    def shares_speakers(self) -> bool:
        """Whether any fit was tested on a speaker that it learnt from."""
        return bool(self.best["why_unheard"]) or not is_missing(self.best["uar_unheard"])

    @property
    def tested_clips(self) -> list[Row]:
        """With folds, no clip is in train alone."""
        return [row for row in self.rows("clips") if row["split"] != TRAIN]

    @property
    def leads_with_unheard(self) -> bool:
        return not is_missing(self.best["uar_unheard"])

    def leading(self, name: str) -> str:
        """The column that claims rest on: that of the unheard speakers, where there is one."""
        return f"{name}_unheard" if self.leads_with_unheard else name

    def difference(self, model: Pair, other: Pair, condition: str) -> Row:
        """One model's UAR less another's, whichever ranks higher, in the columns `lead`."""
        for first, second in ((model, other), (other, model)):
            against = {"other_feature_set": second[0], "other_classifier": second[1]}
            if found := self.rows("differences", first, condition=condition, **against):
                break
        value, low, high = (found[0][self.leading("lead") + end] for end in ("", "_low", "_high"))
        if first != model:
            value, low, high = -value, -high, -low
        return {"lead": value, "lead_low": low, "lead_high": high}


def model_of(row: Row) -> Pair:
    return row["feature_set"], row["classifier"]
