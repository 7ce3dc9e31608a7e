"""Keep XGBoost's memory down on wide tables."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # from glibc's malloc.h
_SMALL_BYTES, _USUAL_BYTES = 2**15, 2**25


@contextmanager
def returning_freed_memory() -> Iterator[None]:
    """Binning ComParE's features frees 1 GB in pieces, which glibc would keep for itself."""
    if sys.platform != "linux":
        yield
        return
    mallopt = ctypes.CDLL(None).mallopt
    mallopt(_MMAP_THRESHOLD, _SMALL_BYTES)
    try:
        yield
    finally:
        # glibc no longer adapts these, so set them to where it would end up.
        mallopt(_MMAP_THRESHOLD, _USUAL_BYTES)
        mallopt(_TRIM_THRESHOLD, 2 * _USUAL_BYTES)
