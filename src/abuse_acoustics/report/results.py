"""A study's result tables, as the report's parts read them."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from abuse_acoustics.corpus.clips import Finding
from abuse_acoustics.evaluation.summary import Pair

Row = dict[str, Any]


class Table(NamedTuple):
    """A table on the page. Its first `text_columns` hold words, and the rest numbers."""

    caption: str
    header: list[str]
    rows: list[list[str]]
    text_columns: int = 1


@dataclass
class Results:
    tables: dict[str, pd.DataFrame]
    chosen: Pair
    overlaps: list[Finding]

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

    def lead(self, model: Pair, other: Pair, condition: str) -> Row:
        """The paired difference of two models, whichever of them ranks higher."""
        for first, second in ((model, other), (other, model)):
            against = {"other_feature_set": second[0], "other_classifier": second[1]}
            if found := self.rows("differences", first, condition=condition, **against):
                break
        row = found[0]
        if first == model:
            return row
        return {"lead": -row["lead"], "lead_low": -row["lead_high"], "lead_high": -row["lead_low"]}


def model_of(row: Row) -> Pair:
    return row["feature_set"], row["classifier"]
