"""A block holds one feature set's rows for one language and split, in a form that loads fast."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np


def write_block(path: Path, rows: np.ndarray, names: Sequence[str]) -> None:
    with path.open("wb") as file:
        np.save(file, np.ascontiguousarray(rows, dtype=np.float32))
        np.save(file, np.frombuffer("\0".join(names).encode(), np.uint8))


def read_blocks(paths: Mapping[str, Path]) -> dict[str, np.ndarray]:
    return {name: np.load(path) for name, path in paths.items()}


def read_names(path: Path) -> list[str]:
    with path.open("rb") as file:
        np.load(file)
        return np.load(file).tobytes().decode().split("\0")
