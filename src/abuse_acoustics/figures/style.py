"""What all figures share: type, fonts for any script, and saving as PNG and PDF."""

import textwrap
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib
from anyascii import anyascii
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.ft2font import FT2Font

_MAIN_FONT = "DejaVu Sans"
_PRINT_STYLE: dict[Any, Any] = {
    "font.size": 8,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "pdf.fonttype": 42,  # journals refuse Type 3
    "text.parse_math": False,  # a $ in a name is a dollar sign
}


@contextmanager
def printed_figure(
    inches: tuple[float, float], texts: Iterable[str], footer: str, dpi: int, png: Path, pdf: Path
) -> Iterator[Figure]:
    """Yield a figure, and save it. `texts` are the user's words that it will show."""
    fonts = {_font_for(character) for character in set("".join(texts))} - {None, _MAIN_FONT}
    families = [_MAIN_FONT, *sorted(map(str, fonts))]
    with matplotlib.rc_context(_PRINT_STYLE | {"font.family": families}):
        figure = Figure(figsize=inches, layout="constrained")
        if footer:
            figure.supxlabel(textwrap.fill(footer, int(inches[0] * 19)), fontsize=6.5, color="0.3")
        yield figure
        figure.savefig(png, dpi=dpi)
        figure.set_layout_engine("none")
        figure.savefig(pdf, dpi=dpi, metadata={"CreationDate": None})


def drawable(text: str) -> str:
    """The text itself or, where no installed font has its letters, its Latin spelling."""
    return text if all(map(_font_for, text)) else anyascii(text)


@cache
def _font_for(character: str) -> str | None:
    if character.isascii():
        return _MAIN_FONT
    # Matplotlib's "Last Resort" font claims every letter, and draws a box for it.
    fonts = (font for font in fontManager.ttflist if "Last Resort" not in font.name)
    upright = (font for font in fonts if font.style == "normal" and font.weight == 400)
    for font in sorted(upright, key=lambda font: (font.name != _MAIN_FONT, font.name)):
        if FT2Font(font.fname).get_char_index(ord(character)):
            return font.name
    return None
