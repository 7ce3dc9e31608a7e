"""Join the stored shards of SHAP values."""

from pathlib import Path
from typing import NamedTuple

import numpy as np


class ShapValues(NamedTuple):
    shap: np.ndarray  # clips × features
    rows: np.ndarray  # the features' own values
    names: list[str]
    method: str

    @property
    def mean_abs(self) -> np.ndarray:
        return np.abs(self.shap).mean(axis=0, dtype=np.float64)


def read_shap(shards: list[Path]) -> ShapValues:
    parts = [dict(np.load(path)) for path in shards]
    shap, rows = (np.concatenate([part[name] for part in parts]) for name in ("shap", "rows"))
    return ShapValues(shap, rows, parts[0]["names"].tolist(), str(parts[0]["method"]))
