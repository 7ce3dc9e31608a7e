"""Compare names as people type them, and know the usual names of splits."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache

from abuse_acoustics.corpus.clips import TEST, TRAIN

DEV = "dev"
USUAL_SPLITS = {
    **dict.fromkeys(("train", "training"), TRAIN),
    **dict.fromkeys(("test", "testing"), TEST),
    **dict.fromkeys(("dev", "devel", "development", "val", "valid", "validation"), DEV),
    **dict.fromkeys(("eval", "evaluation"), "eval"),
}
_WHOLE_DECIMAL = re.compile(r"(-?\d+)[.,]0+")
_BARE_WORD = re.compile(r"\w[\w .-]*")


def tidy(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split()))


@lru_cache(maxsize=2**16)
def fold(text: str) -> str:
    """What spellings of one name have in common.

    >>> fold(" Hindi"), fold("7.0")
    ('hindi', '7')
    """
    return whole(unicodedata.normalize("NFKC", tidy(text)).casefold())


def whole(text: str) -> str:
    """Undo what a spreadsheet does to an id: 7.0 is 7."""
    return number[1] if (number := _WHOLE_DECIMAL.fullmatch(text)) else text


def usual_spellings(typed: Iterable[str]) -> dict[str, str]:
    """Map each name to its commonest spelling, whatever the order of the rows."""
    counts = Counter(typed)
    usual: dict[str, str] = {}
    for name in sorted(counts, key=lambda name: (-counts[name], name)):
        usual.setdefault(fold(name), tidy(name))
    return {name: usual[fold(name)] for name in counts}


def split_words(name: str) -> list[str]:
    """The words in a file's or folder's name that name a split.

    >>> split_words("output_repeated_splits_test"), split_words("validated")
    (['test'], [])
    """
    return [word for word in re.findall(r"[^\W\d_]+", name.lower()) if word in USUAL_SPLITS]


def listed(names: Iterable[str], most: int = 10) -> str:
    names = list(names)
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def setting(key: str, value: str | Mapping[str, str | None]) -> str:
    """A setting as it can be pasted into a shell, after --config.

    >>> print(setting("columns", {"file": "{id}.wav", "start": None}))
    columns='{file: "{id}.wav", start: null}'
    """
    if not isinstance(value, str):
        value = "{" + ", ".join(f"{_yaml(k)}: {_yaml(v)}" for k, v in value.items()) + "}"
    return f"{key}={value}" if value.isalnum() else f"{key}='" + value.replace("'", r"'\''") + "'"


def _yaml(text: str | None) -> str:
    return text if text and _BARE_WORD.fullmatch(text) else json.dumps(text, ensure_ascii=False)
