"""What this machine can compute with, found without importing torch."""

import os
import subprocess
from contextlib import suppress
from functools import cache
from pathlib import Path

from abuse_acoustics.common.versions import library_version


@cache
def has_bfloat16() -> bool:
    """Whether the processor has instructions for it. Only Linux says."""
    with suppress(OSError):
        return bool(
            {"avx512_bf16", "amx_bf16", "bf16"} & {*Path("/proc/cpuinfo").read_text().split()}
        )
    return False


@cache
def has_gpu() -> bool:
    if library_version("torch").endswith("+cpu") or os.getenv("CUDA_VISIBLE_DEVICES") in ("", "-1"):
        return False
    with suppress(OSError, subprocess.CalledProcessError):
        return b"GPU" in subprocess.check_output(["nvidia-smi", "--list-gpus"])
    return False
