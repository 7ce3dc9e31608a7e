"""What the benchmarks share."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from abuse_acoustics.workers import available_cores

CORES = available_cores()
COMMAND = Path(sys.executable).with_name("abuse-acoustics")


class Usage(NamedTuple):
    wall: float
    cpu: float
    peak_mb: float  # of the largest process


def measure(*command: object, folder: Path | None = None) -> Usage:
    started = time.monotonic()
    process = subprocess.Popen(list(map(str, command)), cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed.")
    peak_mb = usage.ru_maxrss / 2 ** (20 if sys.platform == "darwin" else 10)
    return Usage(time.monotonic() - started, usage.ru_utime + usage.ru_stime, peak_mb)


def run_workflow(target: str, folder: Path, *settings: str) -> Usage:
    options = ["--cores", CORES, "--quiet=all", "--config", "results=results", *settings]
    return measure(COMMAND, "run", target, *options, folder=folder)
