"""What a job is expected to cost, what it requests, and what the machine offers."""

import math
import resource
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil

# A worker with scikit-learn loaded.
WORKER_MB = 400
# Runs that go over their time are lost, so the request is generous.
_SPARE_MINUTES, _SLOWEST_NODE = 10, 5


class Cost(NamedTuple):
    """A rough estimate, on one core."""

    seconds: float
    memory_mb: int
    gpus: int = 0


def requests(cost: Callable[[Any], Cost]) -> dict[str, Callable[..., int]]:
    """A rule's resources, from the cost for its wildcards. Only progress reads `expected_ms`."""
    return {
        "mem_mb": lambda wildcards, attempt: cost(wildcards).memory_mb * attempt,
        "runtime": lambda wildcards, attempt: (
            math.ceil(_SPARE_MINUTES + _SLOWEST_NODE * cost(wildcards).seconds / 60) * attempt
        ),
        "expected_ms": lambda wildcards: round(cost(wildcards).seconds * 1000),
    }


def machine_mb(root: Path = Path("/")) -> int:
    """The memory that jobs may fill, leaving a share to Snakemake and the system."""
    limits = [psutil.virtual_memory().total, resource.getrlimit(resource.RLIMIT_AS)[0]]
    groups = root / "proc/self/cgroup"
    for line in groups.read_text().splitlines() if groups.exists() else []:
        _, controllers, group = line.split(":", 2)
        name = "memory.limit_in_bytes" if controllers else "memory.max"  # version 1 or 2
        # Slurm and systemd set the limit on the process's own group, or on one above it.
        for folder in (Path(group), *Path(group).parents):
            with suppress(OSError, ValueError):
                path = root / f"sys/fs/cgroup/{controllers}{folder}/{name}"
                limits.append(int(path.read_text()))
    return int(0.85 * min(limit for limit in limits if limit > 0) / 2**20)
