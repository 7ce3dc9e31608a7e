"""Warm worker processes: each imports its libraries once and then runs call after call.

Every worker has its own pipe, so a crash costs one call, and that call can be named.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from abuse_acoustics.common.errors import InputError

# Parallel work comes from running several workers, so each keeps to one core.
_ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL", "NUMBA")}
_ONE_THREAD |= {"VECLIB_MAXIMUM_THREADS": "1", "LOKY_MAX_CPU_COUNT": "1"}
# Idle workers hold memory that no job accounts for.
_SPARE_WORKERS, _IDLE_SECONDS = 2, 5
# For Snakemake's process, where Python's default slows imports and planning.
GC_THRESHOLD = 100_000


class CallFailed(Exception):
    """A call raised an unforeseen error; the message is its traceback."""


class WorkerDied(Exception):
    """The worker's process ended in the middle of a call."""


class Interrupted(WorkerDied):
    """By Ctrl-C, which reaches the whole process group."""


class _Worker:
    def __init__(self) -> None:
        # The worker inherits this, so Ctrl-C cannot draw a traceback from it as it starts.
        blocked = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "abuse_acoustics.runtime.worker_loop", str(os.getpid())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _ONE_THREAD,
        )
        signal.pthread_sigmask(signal.SIG_SETMASK, blocked)
        self.idle_since = time.monotonic()

    def ask(self, function: str, arguments: dict[str, Any], log: Path | None) -> tuple[str, Any]:
        assert self.process.stdin and self.process.stdout
        try:
            pickle.dump((function, arguments, log), self.process.stdin)
            self.process.stdin.flush()
            return pickle.load(self.process.stdout)
        except EOFError, OSError, pickle.UnpicklingError:
            self.stop()
            code = self.process.returncode
            how = f"signal {-code}" if code < 0 else f"status {code}"
            if log and log.exists():  # A worker that was still starting has not opened it.
                last_line = log.read_text("utf-8", "replace").rstrip().rpartition("\n")[2]
                how += f" (a crash, a kill or too little memory). Its last words: {last_line}"
            kind = Interrupted if code == -signal.SIGINT else WorkerDied
            raise kind(f"the worker process ended with {how}") from None

    def stop(self) -> None:
        self.process.kill()
        with suppress(OSError, ValueError):
            self.process.communicate()


class Pool:
    """Runs "module:function" of this package in a worker. Safe to call from many threads."""

    def __init__(self) -> None:
        self._idle: deque[_Worker] = deque()
        self._lock = threading.Lock()
        atexit.register(self.close)

    def call(self, function: str, arguments: dict[str, Any], log: Path | None = None) -> Any:
        worker = self._take()
        outcome, value = worker.ask(function, arguments, log)
        worker.idle_since = time.monotonic()
        with self._lock:
            self._idle.append(worker)
        if outcome == "returned":
            return value
        raise value if isinstance(value, InputError) else CallFailed(value)

    def map(
        self, function: str, calls: Iterable[dict[str, Any]], cores: int
    ) -> Iterator[tuple[dict[str, Any], Future[Any]]]:
        """Yield each call and its future, in order, reading only a few calls ahead."""
        under_way: deque[tuple[dict[str, Any], Future[Any]]] = deque()
        threads = ThreadPoolExecutor(cores)
        try:
            for arguments in calls:
                under_way.append((arguments, threads.submit(self.call, function, arguments)))
                if len(under_way) > 16 * cores:
                    yield under_way.popleft()
            yield from under_way
            threads.shutdown()
        finally:
            threads.shutdown(cancel_futures=True)

    def close(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop().stop()

    def _take(self) -> _Worker:
        with self._lock:
            long_ago = time.monotonic() - _IDLE_SECONDS
            while len(self._idle) > _SPARE_WORKERS and self._idle[0].idle_since < long_ago:
                self._idle.popleft().stop()
            while self._idle:
                worker = self._idle.pop()
                if worker.process.poll() is None:
                    return worker
        return _Worker()


@cache
def shared_pool() -> Pool:
    return Pool()


@cache
def gpu_pool() -> Pool:
    """In the shared pool, every worker would come to hold a model in the GPU's memory."""
    return Pool()


def available_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
