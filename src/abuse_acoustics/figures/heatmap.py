"""Figure 1: UAR by training language and test language."""

import math
from collections.abc import Collection, Mapping
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from abuse_acoustics.common.text import is_missing, telling_style
from abuse_acoustics.evaluation.cells import Cell, CellName
from abuse_acoustics.evaluation.estimates import FEWEST_SPEAKERS, ROUGH_UNDER, Interval
from abuse_acoustics.evaluation.scores import read_evaluation
from abuse_acoustics.figures.grids import (
    AXIS_INCHES,
    NARROWEST_CELL_INCHES,
    colour_bar,
    ink_on,
    name_columns,
    short_names,
    short_number,
)
from abuse_acoustics.figures.lettering import text_inches
from abuse_acoustics.figures.style import COLUMN_INCHES, LINE_INCHES, printed_figure
from abuse_acoustics.splits.conditions import ALL, OTHERS, only, without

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
    short = short_names(list(grid.columns))
    rows, columns = ([short[name] for name in names] for names in grid.axes)
    uars, has_margins = grid.to_numpy(), layout.iloc[0, -1] == (ALL, ALL)
    names_inches = max(map(text_inches, [*rows, *columns]))
    beside = names_inches + AXIS_INCHES
    width = max(COLUMN_INCHES, beside + NARROWEST_CELL_INCHES * len(columns))
    bounds = [_bounds(uar) for uar in uars.ravel()]
    widest = max(text_inches("–".join(pair)) for pair in bounds)
    joint = "–" if widest + 0.03 < (width - beside) / len(columns) else "\n"
    below = "Below each UAR: its 95% interval."
    footer = " ".join([below, *_notes(list(uars.ravel()), cells, has_margins), notice]).strip()
    row_inches = LINE_INCHES * (3.3 if joint == "\n" else 2.7)
    height = row_inches * max(len(rows), 2) + 0.75 * names_inches + 0.75
    with printed_figure((width, height), rows + columns, footer, dpi, png, pdf, title) as figure:
        axes = figure.subplots()
        values = grid.map(lambda uar: uar.value).to_numpy()
        low, high = uar_range
        mesh = axes.pcolormesh(values, cmap=colormap, vmin=low, vmax=high, ec="white", lw=0.5)
        # The colour is at full strength behind the UAR, and pale behind its interval.
        band = 0.36 if joint == "\n" else 0.55
        for row in range(len(rows)):
            axes.axhspan(row + band, row + 1, color="white", alpha=0.7, linewidth=0)
            axes.axhline(row, color="white", linewidth=2)
        for ((row, column), uar), pair in zip(np.ndenumerate(uars), bounds, strict=True):
            write = partial(axes.text, column + 0.5, ha="center", va="center", in_layout=False)
            write(row + (band + 1) / 2, joint.join(pair), linespacing=1)
            if not is_missing(uar.value):
                ink = ink_on(mesh.cmap(mesh.norm(uar.value)))
                write(row + band / 2 + 0.04, short_number(f"{uar.value:.2f}"), color=ink)
        if has_margins:
            axes.axhline(1, color="black", linewidth=0.6)
            axes.axvline(len(columns) - 1, color="black", linewidth=0.6)
        name_columns(axes, columns, np.arange(len(columns)) + 0.5, 45)
        axes.set_yticks(np.arange(len(rows)) + 0.5, rows)
        axes.set(xlabel="Tested on", ylabel="Trained on", ylim=(len(rows), 0))
        colour_bar(figure, mesh, "UAR", extend="min" if high == 1 else "both")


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


def _bounds(uar: Interval) -> list[str]:
    if is_missing(uar.low):
        return ["n.e."] if uar.why else []
    style = telling_style(uar.low, uar.high, ".2f")
    low, high = (short_number(format(end, style)) for end in (uar.low, uar.high))
    return [low, high + "*" * uar.too_few]
