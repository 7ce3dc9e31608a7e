"""What a result must pass before the report calls it clear.

A missing bound is NaN, for which no comparison holds, so nothing is clear without an interval.
"""

from abuse_acoustics.common.text import is_missing, with_interval
from abuse_acoustics.evaluation.columns import Pair
from abuse_acoustics.evaluation.metrics import CHANCE
from abuse_acoustics.report.results import Results, Row
from abuse_acoustics.splits.conditions import ALL


def is_over_chance(results: Results, row: Row) -> bool:
    return bool(row[results.leading("uar") + "_low"] > CHANCE)


def is_chosen_over_chance(results: Results) -> bool:
    return is_over_chance(results, results.rows("summary", results.chosen, condition=ALL)[0])


def beats_baselines(results: Results, model: Pair) -> bool:
    rivals = results.rows("baselines", model, condition=results.ranked(model)["condition"])
    return all(row[results.leading("lead") + "_low"] > 0 for row in rivals)


def yes_or_no(results: Results, ranked: Row, differences: list[Row], name: str) -> str:
    """Whether a model beats all these rivals. One that does not beat guessing beats nothing."""
    if any(is_missing(row[f"{name}_low"]) for row in differences):
        return "That cannot be said without an interval."
    if not is_over_chance(results, ranked):
        word = "No" if ranked[results.leading("uar")] <= CHANCE else "Not clearly"
        return f"{word}, as it is not clearly better than guessing."
    if all(row[f"{name}_low"] > 0 for row in differences):
        return "Yes."
    return "No." if any(row[f"{name}_high"] < 0 for row in differences) else "Not clearly."


def signed(row: Row, name: str = "lead") -> str:
    return with_interval(row, name, "+.3f")
