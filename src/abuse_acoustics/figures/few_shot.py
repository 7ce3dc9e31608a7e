"""The few-shot curves, a panel per language, at the width of a paper's column."""

import math
import textwrap
from pathlib import Path

import pandas as pd
from matplotlib.axes import Axes

from abuse_acoustics.common.tables import read_csv
from abuse_acoustics.evaluation.metrics import CHANCE
from abuse_acoustics.figures.style import drawable, printed_figure
from abuse_acoustics.models.titles import model_title

_COLUMN_INCHES, _PANEL_INCHES, _PANEL_LETTERS = 3.15, 1.15, 18
_BLUE = "#0072B2"


def draw_few_shot(table: Path, notice: str, dpi: int, png: Path, pdf: Path) -> None:
    curves = read_csv(table)
    names = {name: drawable(name) for name in curves["language"].unique()}
    title = drawable(model_title(*curves.loc[0, ["feature_set", "classifier"]]))
    counts, rows = sorted(curves["shots"].unique()), math.ceil(len(names) / 2)
    inches = (_COLUMN_INCHES, 0.95 + rows * _PANEL_INCHES + 0.3 * bool(notice))
    with printed_figure(inches, [title, *names.values()], notice, dpi, png, pdf) as figure:
        # The figure's own bottom label holds the notice.
        whole = figure.add_subfigure(figure.add_gridspec()[0])
        panels = whole.subplots(rows, 2, sharey=True, squeeze=False).ravel()
        for axes, (language, name) in zip(panels, names.items(), strict=False):
            _draw_curve(axes, curve := curves[curves["language"] == language], counts)
            caveat = "\n(no interval)" * bool(curve["uar_low"].isna().all())
            axes.set_title(textwrap.fill(name, _PANEL_LETTERS) + caveat, size=7, pad=3)
        for unused in panels[len(names) :]:
            unused.set_visible(False)
        for axes in panels[::2]:
            axes.set_ylabel("UAR")
        low, high = panels[0].get_ylim()
        panels[0].set_ylim(max(low, -0.02), min(high, 1.02))
        whole.supxlabel("Labelled clips a class of the new language", size=8)
        legend = {
            label: handle
            for axes in panels
            for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
        }
        figure.legend(
            legend.values(),
            legend,
            title=textwrap.fill(title, 2 * _PANEL_LETTERS),
            loc="outside upper center",
            ncols=2,
            frameon=False,
            fontsize=7,
            columnspacing=1,
        )


def _draw_curve(axes: Axes, curve: pd.DataFrame, counts: list[int]) -> None:
    """Counts are evenly spaced, since they start at zero and grow by factors."""
    x = curve["shots"].map(counts.index)
    axes.plot(x, curve["uar"], "o-", color=_BLUE, markersize=3, linewidth=1.2, label="Few-shot")
    if curve["uar_low"].notna().any():
        bounds = curve["uar_low"], curve["uar_high"]
        axes.vlines(x, *bounds, color=_BLUE, alpha=0.35, linewidth=3, label="95% interval")
    if pd.notna(within := curve["within_uar"].iloc[0]):
        axes.axhline(within, color="0.1", linestyle="--", linewidth=0.9, label="Within language")
    axes.axhline(CHANCE, color="0.5", linestyle=":", linewidth=0.8, label="Chance")
    step = math.ceil(len(counts) / 7)
    axes.set_xticks(range(0, len(counts), step), map(str, counts[::step]))
    axes.set_xlim(-0.5, len(counts) - 0.5)
    axes.tick_params(labelsize=7)
