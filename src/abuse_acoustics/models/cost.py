"""Rough costs on one core. The corpus check and the jobs' requests both rest on them."""

from typing import NamedTuple

# A worker with scikit-learn loaded.
WORKER_MB = 400
_BYTES_PER_VALUE = 24  # float32 rows, their scaled and float64 copies, and a library's own
_OVERHEAD_SECONDS = 0.05


class FitCost(NamedTuple):
    seconds: float
    memory_mb: int


def table_mb(rows: int, width: int) -> int:
    """What a job needs that works on a feature table of this shape."""
    return WORKER_MB + rows * width * _BYTES_PER_VALUE // 2**20


def fit_cost(seconds: float, rows: int, width: int, extra_bytes: int = 0) -> FitCost:
    """A fit that computes for `seconds`, and holds `extra_bytes` beside its table."""
    return FitCost(_OVERHEAD_SECONDS + seconds, table_mb(rows, width) + extra_bytes // 2**20)


def rows_held(train_rows: int, test_rows: int) -> int:
    """Test rows are copied half as often as training rows."""
    return train_rows + test_rows // 2
