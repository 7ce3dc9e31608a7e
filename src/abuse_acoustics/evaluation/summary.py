"""Tables across models: scores, intervals, Table 1, the ranking and paired differences."""

import math
from collections.abc import Iterable, Mapping
from itertools import combinations
from pathlib import Path

import pandas as pd

from abuse_acoustics.common.tables import write_csv
from abuse_acoustics.evaluation.cells import CROSS_LANGUAGE, Evaluation
from abuse_acoustics.evaluation.columns import (
    Columns,
    Pair,
    named,
    paired,
    unheard_columns,
    unheard_uar,
)
from abuse_acoustics.evaluation.estimates import Estimate, Interval
from abuse_acoustics.evaluation.holm import holm
from abuse_acoustics.evaluation.latex import (
    altered_note,
    write_table_one,
    write_table_with_intervals,
)
from abuse_acoustics.evaluation.scores import read_evaluation
from abuse_acoustics.evaluation.significance import paired_p
from abuse_acoustics.models.recipe import Recipe

Evaluations = Mapping[Pair, Evaluation]
Recipes = Mapping[Pair, Recipe]


def combine_scores(
    evaluations: list[Path], models: list[Pair], scores: Path, intervals: Path
) -> None:
    by_model = read_evaluations(evaluations, models)
    rows = [named(model) | fit._asdict() for model, found in by_model.items() for fit in found.fits]
    write_csv(pd.DataFrame(rows), scores)
    write_csv(interval_table(by_model), intervals)


def choose_model(evaluations: list[Path], recipes: Recipes, margin: float, table: Path) -> None:
    """Rank by train rows that each fit did not learn from, so that test rows pick nothing."""
    models = read_evaluations(evaluations, recipes)
    uars = {model: found.validation_uar for model, found in models.items()}
    ranked = enumerate(rank(uars, _widths(recipes), margin), 1)
    write_csv(pd.DataFrame({"rank": n, **named(one), "uar": uars[one]} for n, one in ranked), table)


def rank_models(
    evaluations: list[Path],
    recipes: Recipes,
    margin: float,
    notice: str,
    summary: Path,
    latex: Path,
    latex_intervals: Path,
    ranking: Path,
    differences: Path,
) -> None:
    models = read_evaluations(evaluations, recipes)
    table = summary_table(models, recipes)
    write_csv(table, summary)
    notice = f"{altered_note(recipes.values())} {notice}".strip()
    write_table_one(table, notice, latex)
    write_table_with_intervals(table, notice, latex_intervals)
    headlines = {model: found.means[found.headline].uar.value for model, found in models.items()}
    ranked = {model: models[model] for model in rank(headlines, _widths(recipes), margin)}
    write_csv(ranking_table(ranked, recipes), ranking)
    write_csv(difference_table(ranked), differences)


def rank(uars: Mapping[Pair, float], widths: Mapping[str, int], margin: float) -> list[Pair]:
    """Best first; among models within `margin` of the best left, the smaller feature set wins.

    >>> rank({("wide", "rf"): 0.775, ("slim", "rf"): 0.77}, {"wide": 6373, "slim": 88}, 0.01)[0]
    ('slim', 'rf')
    """
    left, ranked = {model: -1 if math.isnan(uar) else uar for model, uar in uars.items()}, []
    while left:
        close = [model for model, uar in left.items() if uar >= max(left.values()) - margin]
        ranked.append(min(close, key=lambda model: (widths[model[0]], -left[model], model)))
        del left[ranked[-1]]
    return ranked


def read_evaluations(paths: list[Path], models: Iterable[Pair]) -> Evaluations:
    return dict(zip(models, map(read_evaluation, paths), strict=True))


def _widths(recipes: Recipes) -> dict[str, int]:
    return {model[0]: recipe.extractor.width for model, recipe in recipes.items()}


def interval_table(models: Evaluations) -> pd.DataFrame:
    return pd.DataFrame(
        named(model)
        | {"condition": condition, "test": test}
        | cell.uar.columns("uar")
        | {"resampled": cell.uar.units, "too_few": cell.uar.too_few}
        | {"why": cell.uar.why, "left_out": cell.left_out}
        | unheard_columns("uar", cell.uar_unheard)
        for model, found in models.items()
        for (condition, test), cell in found.cells.items()
    )


def summary_table(models: Evaluations, recipes: Recipes) -> pd.DataFrame:
    return pd.DataFrame(
        named(model)
        | {"condition": condition}
        | mean.uar.interval.columns("uar")
        | mean.f1.interval.columns("f1")
        | {"too_few": mean.uar.interval.too_few, "origin": recipes[model].origin}
        | {"why": mean.uar.interval.why, "left_out": mean.left_out}
        | unheard_columns("uar", unheard_uar(mean))
        for model, found in models.items()
        for condition, mean in found.means.items()
        if condition != CROSS_LANGUAGE
    )


def ranking_table(ranked: Evaluations, recipes: Recipes) -> pd.DataFrame:
    first = next(iter(ranked.values()))
    rows: list[Columns] = []
    for place, (model, found) in enumerate(ranked.items(), 1):
        mean, recipe = found.means[found.headline], recipes[model]
        uar = mean.uar.interval
        # The first model's distance from itself is no estimate.
        behind = first.means[found.headline].uar.minus(mean.uar).interval if rows else Interval(0.0)
        rows.append(
            {"rank": place, **named(model), "origin": recipe.origin, "condition": found.headline}
            | uar.columns("uar")
            | behind.columns("behind")
            | {"clearly_behind": behind.low > 0, "too_few": uar.too_few}
            | {"why": uar.why, "left_out": mean.left_out, "adapts": recipe.adapts}
            | unheard_columns("uar", unheard_uar(mean))
        )
    return pd.DataFrame(rows)


def difference_table(ranked: Evaluations) -> pd.DataFrame:
    """The p-values are corrected over all pairs of models within each condition."""
    rows = [
        _difference(model, other, condition, *paired(mean, ranked[other].means[condition]))
        for model, other in combinations(ranked, 2)
        for condition, mean in ranked[model].means.items()
    ]
    # With one model there are no rows to name the columns.
    table = pd.DataFrame(rows, columns=list(_difference(("", ""), ("", ""), "", None, None)))
    for name in ("p_speakers", "p_unheard"):
        corrected = table.groupby("condition")[name].transform(lambda p: holm(p.to_numpy(float)))
        table.insert(table.columns.get_loc(name) + 1, f"{name}_holm", corrected)
    return table


def _difference(
    model: Pair, other: Pair, condition: str, overall: Estimate | None, unheard: Estimate | None
) -> Columns:
    lead = overall.interval if overall else Interval(math.nan)
    return (
        named(model)
        | named(other, "other_")
        | {"condition": condition}
        | lead.columns("lead")
        | {"clear": lead.excludes_zero, "why": lead.why}
        | unheard_columns("lead", unheard.interval if unheard else None)
        | {"p_speakers": paired_p(overall) if overall else math.nan}
        | {"p_unheard": paired_p(unheard) if unheard else math.nan}
    )
