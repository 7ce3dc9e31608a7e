"""What all figures share: size, type, colours, and saving as PNG and PDF."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from abuse_acoustics.figures.lettering import POINTS, drawable, font_families, wrapped

# Figures are drawn at the size at which a two-column paper prints them.
COLUMN_INCHES = 80 / 25.4
LINE_INCHES = 1.25 * POINTS / 72
# From Okabe and Ito's colour-blind-safe palette. Shapes or dashes tell them apart in grey.
BLUE, ORANGE = "#0072B2", "#D55E00"
_MARGINS_INCHES = 0.1
_PRINT_STYLE: dict[Any, Any] = {
    "font.size": POINTS,
    "axes.titlesize": POINTS + 1,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "figure.constrained_layout.w_pad": 0.05,
    "legend.frameon": False,
    "pdf.fonttype": 42,  # journals refuse Type 3
    "text.parse_math": False,  # a $ in a name is a dollar sign
}


@contextmanager
def printed_figure(
    inches: tuple[float, float],
    texts: Iterable[str],
    footer: str,
    dpi: int,
    png: Path,
    pdf: Path,
    title: str = "",
) -> Iterator[Figure]:
    """Yield a figure, and save it. `texts` are the user's words that it will show.

    The title and the footer add to its height.
    """
    title = drawable(title)
    families = font_families("".join([*texts, title, footer]))
    with matplotlib.rc_context(_PRINT_STYLE | {"font.family": families}):
        width, height = inches
        title = wrapped(title, width - _MARGINS_INCHES, POINTS + 1)
        footer = wrapped(footer, width - _MARGINS_INCHES)
        height += LINE_INCHES * len([*title.splitlines(), *footer.splitlines()])
        figure = Figure(figsize=(width, height), layout="constrained")
        if title:
            figure.suptitle(title, fontsize=POINTS + 1)
        if footer:
            figure.supxlabel(footer, x=0.015, ha="left", fontsize=POINTS, color="0.25")
        yield figure
        figure.savefig(png, dpi=dpi)
        figure.set_layout_engine("none")
        figure.savefig(pdf, dpi=dpi, metadata={"CreationDate": None})
