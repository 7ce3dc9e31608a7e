"""A study's result tables, as the report's parts read them."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from abuse_acoustics.common.text import is_missing
from abuse_acoustics.corpus.clips import Finding
from abuse_acoustics.evaluation.columns import Pair

Row = dict[str, Any]


class Table(NamedTuple):
    """A table on the page. Its first `text_columns` hold words, and the rest numbers."""

    caption: str
    header: list[str]
    rows: list[list[str]]
    text_columns: int = 1


@dataclass
class Results:
    """`tables` has "audit" if one was made, and "selection" if train clips picked `chosen`."""

    tables: dict[str, pd.DataFrame]
    chosen: Pair
    overlaps: list[Finding]
    class_name: str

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
