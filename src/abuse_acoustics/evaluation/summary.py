"""Tables across models: all scores, their intervals, Table 1, the ranking and paired leads."""

from collections.abc import Mapping
from itertools import combinations
from pathlib import Path

import pandas as pd

from abuse_acoustics.common.tables import write_csv, write_latex
from abuse_acoustics.evaluation.scores import Evaluation, read_evaluation
from abuse_acoustics.features.names import set_title
from abuse_acoustics.models.titles import classifier_title, origin

Pair = tuple[str, str]  # feature set and classifier
Evaluations = Mapping[Pair, Evaluation]


def combine_scores(evaluations: dict[Pair, Path], scores: Path, intervals: Path) -> None:
    models = read_evaluations(evaluations)
    rows = [named(model) | row for model, found in models.items() for row in found.scores]
    write_csv(pd.DataFrame(rows), scores)
    rows = [named(model) | row for model, found in models.items() for row in found.cells]
    write_csv(pd.DataFrame(rows), intervals)


def rank_models(
    evaluations: dict[Pair, Path],
    widths: dict[str, int],
    margin: float,
    notice: str,
    summary: Path,
    latex: Path,
    ranking: Path,
    differences: Path,
) -> None:
    models = read_evaluations(evaluations)
    table = _summary(models)
    write_csv(table, summary)
    _write_table_one(table, notice, latex)
    headlines = {model: found.uar[found.headline].value for model, found in models.items()}
    ranked = {model: models[model] for model in rank(headlines, widths, margin)}
    write_csv(_ranking(ranked), ranking)
    write_csv(_differences(ranked), differences)


def rank(uars: Mapping[Pair, float], widths: Mapping[str, int], margin: float) -> list[Pair]:
    """Best first; among models within `margin` of the best left, the smaller feature set wins.

    >>> rank({("wide", "rf"): 0.775, ("slim", "rf"): 0.77}, {"wide": 6373, "slim": 88}, 0.01)[0]
    ('slim', 'rf')
    """
    left, ranked = dict(uars), []
    while left:
        close = [model for model, uar in left.items() if uar >= max(left.values()) - margin]
        ranked.append(min(close, key=lambda model: (widths[model[0]], -left[model], model)))
        del left[ranked[-1]]
    return ranked


def read_evaluations(paths: Mapping[Pair, Path]) -> Evaluations:
    return {model: read_evaluation(path) for model, path in paths.items()}


def named(model: Pair, prefix: str = "") -> dict[str, object]:
    return {f"{prefix}feature_set": model[0], f"{prefix}classifier": model[1]}


def _summary(models: Evaluations) -> pd.DataFrame:
    return pd.DataFrame(
        named(model)
        | {"condition": condition}
        | found.uar[condition].columns("uar")
        | f1.columns("f1")
        | {"too_few": f1.units.too_few, "origin": origin(model[1])}
        for model, found in models.items()
        for condition, f1 in found.f1.items()
    )


def _ranking(ranked: Evaluations) -> pd.DataFrame:
    first = next(iter(ranked.values()))
    rows = []
    for place, (model, found) in enumerate(ranked.items(), 1):
        uar = found.uar[found.headline]
        behind = first.uar[found.headline].lead_columns(uar, "behind")
        rows.append(
            {"rank": place, **named(model), "origin": origin(model[1]), "condition": found.headline}
            | uar.columns("uar")
            | behind
            | {"clearly_behind": behind["behind_low"] > 0, "too_few": uar.units.too_few}
        )
    return pd.DataFrame(rows)


def _differences(ranked: Evaluations) -> pd.DataFrame:
    columns = [*named(("", "")), *named(("", ""), "other_"), "condition"]
    rows = (
        named(model)
        | named(other, "other_")
        | {"condition": condition}
        | uar.lead_columns(ranked[other].uar[condition])
        for model, other in combinations(ranked, 2)
        for condition, uar in ranked[model].uar.items()
    )
    table = pd.DataFrame(rows, columns=[*columns, "lead", "lead_low", "lead_high"])
    return table.assign(clear=(table["lead_low"] > 0) | (table["lead_high"] < 0))


def _write_table_one(summary: pd.DataFrame, notice: str, path: Path) -> None:
    """The paper's layout, and so without our own recipe unless that is all there is."""
    if (summary["origin"] != "ours").any():
        summary = summary[summary["origin"] != "ours"]
    rows = [
        [classifier_title(classifier), condition]
        + [f"{value:.2f}" for value in of_row[["uar", "f1"]].to_numpy().ravel()]
        for (classifier, condition), of_row in summary.groupby(
            ["classifier", "condition"], sort=False
        )
    ]
    sets = summary["feature_set"].unique()
    write_latex(
        path,
        f"Mean UAR and F1 by feature set, classifier and condition. {notice}".strip(),
        [("", 2), *((set_title(name), 2) for name in sets)],
        ["Classifier", "Condition", *["UAR", "F1"] * len(sets)],
        rows,
    )
