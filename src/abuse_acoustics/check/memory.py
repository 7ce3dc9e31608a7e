"""How much memory the machine offers, and how much a fit takes."""

import resource
from pathlib import Path

import psutil

_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
# A worker with scikit-learn loaded.
WORKER_MB = 400
_BYTES_PER_VALUE = 24  # float32 rows, their scaled and float64 copies, and a library's own
_BYTES_PER_FEATURE = 70_000  # XGBoost's histograms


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
    return WORKER_MB + width * (rows * _BYTES_PER_VALUE + _BYTES_PER_FEATURE) // 2**20
