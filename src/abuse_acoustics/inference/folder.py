"""The files of a model's folder, and what can be wrong with them."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.common.versions import library_version

DESCRIPTION, CARD, WEIGHTS = "model.json", "MODEL_CARD.md", "weights.npz"
# What an estimator's library is called in model.json, and in Python.
_LIBRARIES = {"scikit-learn": "sklearn", "skops": "skops", "xgboost": "xgboost"}


def mixed_up(folder: Path, file: str) -> InputError:
    return InputError(
        f"{folder}: {file} does not belong with {DESCRIPTION}. It is damaged, or the folder mixes "
        "the files of two models. Copy the whole folder again."
    )


def read_card(folder: Path) -> str:
    """Empty where the card is missing, or is not an export's: its owner may write their own."""
    card = (folder / CARD).read_text("utf-8", "replace") if (folder / CARD).exists() else ""
    return card if re.search(r"\(digest\s+\w+\)", card) else ""


def changed_libraries(versions: Mapping[str, str]) -> list[str]:
    return [
        f"{name} {versions[name]} (here {library_version(package)})"
        for name, package in _LIBRARIES.items()
        if versions[name] != library_version(package)
    ]


@contextmanager
def blaming_libraries(folder: Path, versions: Mapping[str, str]) -> Iterator[None]:
    """Around the loading of a library's own objects, which can fail in any way at all."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        if isinstance(error, ImportError):
            remedy = "Install its package, or run from the folder that holds its module"
        elif changed := changed_libraries(versions):
            remedy = f"It was saved with {', '.join(changed)}: install those, or export it again"
        else:
            remedy = "It may be damaged: copy it or export it again"
        raise InputError(
            f"The estimator in {folder} does not load here ({cause_of(error)}). {remedy}."
        ) from None


def cause_of(error: Exception) -> str:
    return f"{type(error).__name__}: {error}".splitlines()[0]
