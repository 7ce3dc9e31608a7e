"""Figure 1: UAR by training language and test language."""

from pathlib import Path

import pandas as pd
import seaborn

from abuse_acoustics.evaluation.bootstrap import FEWEST_SPEAKERS
from abuse_acoustics.evaluation.scores import read_evaluation
from abuse_acoustics.figures.style import drawable, printed_figure
from abuse_acoustics.models.conditions import ALL, OTHERS, only, without

_CELL_INCHES = 0.52


def draw_heatmap(
    evaluation: Path,
    languages: list[str],
    title: str,
    notice: str,
    colormap: str,
    uar_range: list[float],
    dpi: int,
    png: Path,
    pdf: Path,
) -> None:
    cells = {(cell["condition"], cell["test"]): cell for cell in read_evaluation(evaluation).cells}
    grid = [[cells[cell] for cell in row] for row in heatmap_layout(languages)]
    labels = list(map(drawable, languages))
    has_margins = len(languages) > 1
    uars = pd.DataFrame(
        [[cell["uar"] for cell in row] for row in grid],
        index=["All others"] * has_margins + labels,
        columns=labels + ["All others"] * has_margins,
    )
    notes = ["Small: 95% interval.", "Top right: all languages, trained and tested." * has_margins]
    if any(cell["too_few"] for row in grid for cell in row):
        notes.append(f"* Under {FEWEST_SPEAKERS} test speakers or clips: a rough interval.")
    side = max(_CELL_INCHES * len(grid), 2.6)
    footer = " ".join(filter(None, [*notes, notice]))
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
        for text, cell in zip(
            list(axes.texts), (cell for row in grid for cell in row), strict=True
        ):
            x, y = text.get_position()
            text.set_y(y + 0.05)
            axes.text(
                x, y + 0.1, _interval(cell), ha="center", va="top", size=6, color=text.get_color()
            )
        for text in axes.texts:
            text.set_in_layout(False)
        if has_margins:
            axes.axhline(1, color="white", linewidth=3)
            axes.axvline(len(languages), color="white", linewidth=3)
        axes.set(title=title, xlabel="Tested on", ylabel="Trained on")
        axes.set_xticklabels(uars.columns, rotation=40, ha="right", rotation_mode="anchor")
        axes.tick_params(axis="y", rotation=0)
        axes.tick_params(length=0)


def heatmap_layout(languages: list[str]) -> list[list[tuple[str, str]]]:
    """Each cell's condition and test set: multi-train on top, multi-test last, `all` between."""
    if len(languages) == 1:
        return [[(only(languages[0]), languages[0])]]
    top = [*((without(language), language) for language in languages), (ALL, ALL)]
    return [top, *([(only(train), test) for test in [*languages, OTHERS]] for train in languages)]


def _interval(cell: dict) -> str:
    low, high = (f"{cell[end]:.2f}".removeprefix("0") for end in ("uar_low", "uar_high"))
    return f"{low}–{high}{'*' * cell['too_few']}".replace("1.00", "1")
