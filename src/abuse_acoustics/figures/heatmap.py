"""Figure 1: UAR by training language and test language."""

import math
from collections.abc import Collection, Mapping
from pathlib import Path

import numpy as np
import pandas as pd
import seaborn
from matplotlib.typing import ColorType

from abuse_acoustics.common.text import is_missing, telling_style
from abuse_acoustics.evaluation.cells import Cell, CellName
from abuse_acoustics.evaluation.estimates import FEWEST_SPEAKERS, ROUGH_UNDER, Interval
from abuse_acoustics.evaluation.scores import read_evaluation
from abuse_acoustics.figures.style import drawable, printed_figure
from abuse_acoustics.splits.conditions import ALL, OTHERS, only, without

_CELL_INCHES = 0.52
_REST = "All others"


def draw_heatmap(
    evaluation: Path,
    title: str,
    notice: str,
    colormap: str,
    uar_range: list[float],
    dpi: int,
    png: Path,
    pdf: Path,
) -> None:
    cells = read_evaluation(evaluation).cells
    layout = heatmap_layout(cells)
    grid = layout.map(lambda name: cells[name].uar if name in cells else Interval(math.nan))
    grid = grid.rename(index=drawable, columns=drawable)
    uars, labels = grid.map(lambda uar: uar.value), list(grid.columns)
    has_margins = layout.iloc[0, -1] == (ALL, ALL)
    side = max(_CELL_INCHES * len(labels), 2.6)
    footer = " ".join([*_notes(list(grid.to_numpy().ravel()), cells, has_margins), notice]).strip()
    with printed_figure((side + 1.8, side + 1.2), labels, footer, dpi, png, pdf) as figure:
        axes = figure.subplots()
        low, high = uar_range
        bar = {"label": "UAR", "extend": "min" if high == 1 else "both", "shrink": 0.8}
        seaborn.heatmap(
            uars,
            ax=axes,
            cmap=colormap,
            vmin=low,
            vmax=high,
            linewidths=0.5,
            cbar_kws=bar,
            annot=True,
            fmt=".2f",
            annot_kws={"va": "bottom"},
            xticklabels=True,
            yticklabels=True,
        )
        # Seaborn leaves a cell without a value blank.
        texts = iter(list(axes.texts))
        for (row, column), uar in np.ndenumerate(grid.to_numpy()):
            colour: ColorType = "0.3"
            if not is_missing(uar.value):
                text = next(texts)
                text.set_y(row + 0.55)
                colour = text.get_color()
            place = column + 0.5, row + 0.6
            axes.text(*place, _interval(uar), ha="center", va="top", size=6, color=colour)
        for text in axes.texts:
            text.set_in_layout(False)
        if has_margins:
            axes.axhline(1, color="white", linewidth=3)
            axes.axvline(len(labels) - 1, color="white", linewidth=3)
        axes.set(title=title, xlabel="Tested on", ylabel="Trained on")
        axes.set_xticklabels(uars.columns, rotation=40, ha="right", rotation_mode="anchor")
        axes.tick_params(axis="y", rotation=0)
        axes.tick_params(length=0)


def heatmap_layout(cells: Collection[CellName]) -> pd.DataFrame:
    """Each cell's condition and test set: multi-train on top, multi-test last, `all` between."""
    tested = [test for condition, test in cells if condition == ALL and test != ALL]
    trained = [name for name in tested if (only(name), name) in cells]
    rows = [[(only(train), test) for test in [*tested, OTHERS]] for train in trained]
    if len(tested) == 1:
        return pd.DataFrame([[(ALL, *tested)]], tested, tested)
    # No model learns from a language that has test clips only, so there `all` is all the others.
    top = [(without(name) if name in trained else ALL, name) for name in tested]
    return pd.DataFrame([[*top, (ALL, ALL)], *rows], [_REST, *trained], [*tested, _REST])


def _notes(uars: list[Interval], cells: Mapping[CellName, Cell], has_margins: bool) -> list[str]:
    notes = {
        "Small: 95% interval.": True,
        "Top right: all languages, trained and tested.": has_margins,
        f"* Under {ROUGH_UNDER} test speakers or clips: a rough interval.": any(
            uar.too_few and not uar.why for uar in uars
        ),
        f"n.e.: not estimable, with under {FEWEST_SPEAKERS} test speakers in a class.": any(
            uar.why for uar in uars
        ),
        "Some test speakers are also in train, and count here.": any(
            cell.uar_unheard for cell in cells.values()
        ),
    }
    return [note for note, applies in notes.items() if applies]


def _interval(uar: Interval) -> str:
    if is_missing(uar.low):
        return "n.e." if uar.why else ""
    style = telling_style(uar.low, uar.high, ".2f")
    ends = (format(end, style) for end in (uar.low, uar.high))
    low, high = ("1" if float(end) == 1 else end.removeprefix("0") for end in ends)
    return f"{low}–{high}{'*' * uar.too_few}"
