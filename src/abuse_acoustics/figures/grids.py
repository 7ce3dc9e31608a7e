"""What the figures share that have rows, columns and a colour scale."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colorbar import Colorbar
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from abuse_acoustics.features.names import readable
from abuse_acoustics.figures.lettering import drawable, shortened
from abuse_acoustics.figures.style import COLUMN_INCHES

NARROWEST_CELL_INCHES = 0.2  # for .77*
AXIS_INCHES = 0.28  # its title, and the margins
_NAME_INCHES = 0.66, 1.2  # the least and the most; the least leaves ten languages room


def short_names(languages: Collection[str]) -> dict[str, str]:
    """To fit beside a cell for each. Names that would then be alike stay whole."""
    room = COLUMN_INCHES - AXIS_INCHES - NARROWEST_CELL_INCHES * len(languages)
    short = {name: shortened(drawable(name), np.clip(room, *_NAME_INCHES)) for name in languages}
    uses = Counter(short.values())
    return {name: one if uses[one] == 1 else drawable(name) for name, one in short.items()}


def feature_name(feature: str) -> str:
    return shortened(drawable(readable(feature)), COLUMN_INCHES - 0.4)


def name_columns(axes: Axes, names: Sequence[str], places: Iterable[float], degrees: int) -> None:
    slant: dict[str, Any] = {"ha": "right", "rotation_mode": "anchor"} if degrees % 90 else {}
    axes.set_xticks(list(places), names, rotation=degrees, **slant)
    axes.tick_params(length=0, pad=2)
    axes.spines[:].set_visible(False)


def colour_bar(figure: Figure, colours: Any, label: str, **options: Any) -> Colorbar:
    """Below the plot, which needs the whole width."""
    pad = 0.05 / figure.get_figheight()
    return figure.colorbar(
        colours, label=label, location="bottom", aspect=30, shrink=0.8, pad=pad, **options
    )


def name_rows(axes: Axes, names: Sequence[str], above: float) -> None:
    """Each row's name goes over it, since beside it a name would take half of a column."""
    for row, name in enumerate(names):
        place = axes.get_yaxis_transform()
        axes.text(0, row - above, name, transform=place, va="baseline", in_layout=False)
    axes.set_yticks([])
    axes.spines["left"].set_visible(False)


def ink_on(rgba: ArrayLike) -> str:
    """Black or white, whichever stands out more on this colour, in grey too."""
    luminance = np.dot(np.asarray(rgba) ** 2.2, [0.2126, 0.7152, 0.0722, 0])
    return "black" if luminance > 0.18 else "white"


def short_number(text: str) -> str:
    """Of a share.

    >>> short_number("0.70"), short_number("1.00")
    ('.70', '1')
    """
    return "1" if float(text) == 1 else text.removeprefix("0")
