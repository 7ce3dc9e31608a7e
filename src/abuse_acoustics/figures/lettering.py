"""Make users' text fit a figure: fonts for any script, and lines of a set width."""

import textwrap
from functools import cache

from anyascii import anyascii
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.ft2font import FT2Font

POINTS = 7  # the smallest type that journals take
_MAIN_FONT = "DejaVu Sans"


def font_families(text: str) -> list[str]:
    others = set(map(_font_for, set(text))) - {None, _MAIN_FONT}
    return [_MAIN_FONT, *sorted(map(str, others))]


def wrapped(text: str, inches: float, points: float = POINTS) -> str:
    """In lines of at most this width."""
    lines = []
    for paragraph in text.splitlines():
        letters = max(len(paragraph), 1)
        while letters > 1:
            found = textwrap.wrap(paragraph, letters)
            widest = max((text_inches(line, points) for line in found), default=0)
            if widest <= inches:
                break
            letters = min(letters - 1, int(max(map(len, found)) * inches / widest) + 1)
        lines += textwrap.wrap(paragraph, letters)
    return "\n".join(lines)


def shortened(text: str, inches: float) -> str:
    """On one line of at most this width. Long names tend to differ at their ends."""
    short = text = " ".join(text.split())
    keep = len(text) // 2
    while text_inches(short) > inches and keep > 1:
        keep -= 1
        short = f"{text[:keep]}…{text[-keep:]}"
    return short


def text_inches(line: str, points: float = POINTS) -> float:
    return sum(map(_ems, line)) * points / 72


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


@cache
def _ems(character: str) -> float:
    font = get_font(findfont(FontProperties(family=[_font_for(character) or _MAIN_FONT])))
    font.set_size(100, 72)
    return font.load_char(ord(character)).linearHoriAdvance / 65536 / 100
