"""The few-shot curves: each language's UAR by the number of its clips that were labelled."""

from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd

from abuse_acoustics.common.tables import write_csv, write_latex
from abuse_acoustics.corpus.clips import TRAIN, Clip
from abuse_acoustics.evaluation.cells import Cell, Evaluation
from abuse_acoustics.evaluation.columns import Columns, named, unheard_columns
from abuse_acoustics.evaluation.estimates import Interval, estimate
from abuse_acoustics.evaluation.latex import INTERVALS, interval_cell
from abuse_acoustics.evaluation.leakage import is_heard, left_out_ids
from abuse_acoustics.evaluation.metrics import count
from abuse_acoustics.evaluation.sample import sample_of
from abuse_acoustics.evaluation.summary import read_evaluations
from abuse_acoustics.models.selection import ModelName, selected
from abuse_acoustics.models.titles import model_title
from abuse_acoustics.splits.conditions import ALL, only, without

Point = tuple[int, Cell, float]  # shots, their score, and its standard deviation over the draws


def tabulate_shots(
    fits: list[Path],
    evaluations: list[Path],
    selection: list[Path],
    candidates: list[ModelName],
    clips: list[Clip],
    shots: list[int],
    resamples: int,
    notice: str,
    table: Path,
    latex: Path,
) -> None:
    """Zero shots and the within-language score are the grid's own cells."""
    model = selected(selection) or candidates[0]
    grid, rows = read_evaluations(evaluations, candidates)[model], []
    points = _drawn_points(fits, clips, resamples)
    for language in sorted({clip.language for clip in clips}):
        rows += [named(model) | row for row in _curve(language, points[language], grid, shots)]
    write_csv(frame := pd.DataFrame(rows), table)
    caption = f"UAR of {model_title(*model)} by the labelled clips a class of a new language"
    _write_latex(frame, f"{caption}, {INTERVALS}. {notice}".strip(), latex)


def _drawn_points(fits: list[Path], clips: list[Clip], resamples: int) -> dict[str, list[Point]]:
    by_id, left_out = {clip.id: clip for clip in clips}, left_out_ids(clips)
    train, points = [clip for clip in clips if clip.split == TRAIN], defaultdict(list)
    for fit in (dict(np.load(path)) for path in fits):
        test = [by_id[clip] for clip in fit["ids"]]
        sample, predicted = sample_of(test), fit["predicted"]
        scored = np.array([clip.id not in left_out for clip in test])
        uar, unheard = (
            estimate("uar", sample.where(mask), predicted[mask], resamples).interval
            for mask in (scored, scored & ~is_heard(test, train))
        )
        spread = np.nan
        if predicted.shape[1] > 1 and not np.isnan(uar.value):
            of_draws = count(sample.abusive[scored, None], predicted[scored]).uar
            spread = of_draws.std(ddof=1).round(12)
        cell = Cell(uar, unheard, int((~scored).sum()))
        points[test[0].language].append((int(fit["shots"]), cell, spread))
    return points


def _curve(language: str, points: list[Point], grid: Evaluation, shots: list[int]) -> list[Columns]:
    """No model learns from a language with test rows only, so there `all` is its multi-train."""
    zero = grid.cells.get((without(language), language)) or grid.cells[ALL, language]
    within = grid.cells.get((only(language), language))
    points = [(0, zero, np.nan)] * (0 in shots) + points
    unfilled = sorted({*shots} - {point[0] for point in points})
    return [
        {"language": language, "shots": number}
        | cell.uar.columns("uar")
        | {"uar_sd": spread}
        | (within.uar if within else Interval(np.nan)).columns("within_uar")
        | {"too_few": cell.uar.too_few, "why": cell.uar.why, "left_out": cell.left_out}
        | unheard_columns("uar", zero.uar_unheard and cell.uar_unheard)
        | {"note": f"too few clips for {', '.join(map(str, unfilled))} shots" if unfilled else ""}
        for number, cell, spread in points
    ]


def _write_latex(table: pd.DataFrame, caption: str, path: Path) -> None:
    rows = [
        [
            row["language"],
            str(row["shots"]),
            *(interval_cell(row, n) for n in ("uar", "within_uar")),
        ]
        for row in table.to_dict("records")
    ]
    header = ["Language", "Shots", "Few-shot", "Within the language"]
    write_latex(path, caption, [("", 2), ("UAR", 2)], header, rows)
