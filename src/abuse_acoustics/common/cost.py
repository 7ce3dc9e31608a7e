"""What a job is expected to cost. The corpus check and the jobs' requests both rest on this."""

from typing import NamedTuple

# A worker with scikit-learn loaded.
WORKER_MB = 400
_BYTES_PER_VALUE = 24  # float32 rows, their scaled and float64 copies, and a library's own


class Cost(NamedTuple):
    """A rough estimate, on one core."""

    seconds: float
    memory_mb: int
    gpus: int = 0


def table_mb(rows: int, width: int) -> int:
    """What a job needs that works on a feature table of this shape."""
    return WORKER_MB + rows * width * _BYTES_PER_VALUE // 2**20
