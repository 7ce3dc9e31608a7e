"""All that one fit depends on."""

from pathlib import Path
from typing import NamedTuple

from abuse_acoustics.models.classifier import Classifier


class Training(NamedTuple):
    """Blocks of feature rows are given by language. Test labels never reach a fit."""

    classifier: Classifier
    seed: int
    train: dict[str, Path]
    abusive: list[bool]  # the labels of all training rows, in order
    test: dict[str, Path]
    references: dict[str, Path]  # unlabelled train rows, to standardise each tested language on
