"""How much memory the machine offers, and how much a fit takes."""

import resource
from pathlib import Path

import psutil

from abuse_acoustics.models.classifier import XGBOOST

_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
# A worker with scikit-learn loaded.
WORKER_MB = 400
_BYTES_PER_VALUE = 24  # float32 rows, their scaled and float64 copies, and a library's own
_HISTOGRAM_BYTES = 256 * 16  # XGBoost's, per feature and tree node
_MOST_NODES, _ROWS_PER_NODE = 63, 8  # at its default depth


def machine_mb() -> int:
    """The memory that a study may fill, leaving a share to Snakemake and the system."""
    limits = [psutil.virtual_memory().total]
    limits += [resource.getrlimit(resource.RLIMIT_AS)[0]]
    for path in map(Path, _CONTAINER_LIMITS):
        if path.is_file() and (text := path.read_text().strip()).isdigit():
            limits.append(int(text))
    return int(0.85 * min(limit for limit in limits if limit > 0) / 2**20)


def table_mb(rows: int, width: int) -> int:
    """What a job needs that works on a feature table of this shape."""
    return WORKER_MB + rows * width * _BYTES_PER_VALUE // 2**20


def fit_mb(estimator: str, rows: int, width: int) -> int:
    if estimator == XGBOOST:  # It makes no float64 copies.
        nodes = min(rows // _ROWS_PER_NODE, _MOST_NODES)
        return table_mb(rows // 2, width) + nodes * width * _HISTOGRAM_BYTES // 2**20
    return table_mb(rows, width)
