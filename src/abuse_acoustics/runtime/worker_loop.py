"""The program that a worker runs: read a call, run it, send back the outcome."""

import os
import pickle
import pkgutil
import resource
import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

from abuse_acoustics.common.errors import InputError


def serve(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()
    # Libraries print; keep that out of the pipe.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    while True:
        try:
            request = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        pickle.dump(_run(*request), replies)
        replies.flush()


def _run(function: str, arguments: dict[str, Any], log: Path | None) -> tuple[str, Any]:
    try:
        with _output_to(log):
            call = pkgutil.resolve_name(f"abuse_acoustics.{function}")
            with _reporting_usage() if log else nullcontext():
                return "returned", call(**arguments)
    except InputError as error:
        return "raised", error
    except Exception:
        return "raised", traceback.format_exc()


@contextmanager
def _reporting_usage() -> Iterator[None]:
    with suppress(OSError):  # Only Linux can forget the peak of earlier calls.
        Path("/proc/self/clear_refs").write_text("5")
    started, cpu_before = time.monotonic(), time.process_time()
    yield
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(
        f"done in {time.monotonic() - started:.3f} s, "
        f"with {time.process_time() - cpu_before:.3f} s of CPU "
        f"and {peak >> (20 if sys.platform == 'darwin' else 10)} MB of memory"
    )


@contextmanager
def _output_to(log: Path | None) -> Iterator[None]:
    """Redirect the descriptors themselves, so that what C libraries print is logged too."""
    if log is None:
        yield
        return
    terminal = os.dup(2)
    try:
        with log.open("ab") as file:
            os.dup2(file.fileno(), 1)
            os.dup2(file.fileno(), 2)
        yield
        sys.stdout.flush()
    finally:
        os.dup2(terminal, 1)
        os.dup2(terminal, 2)
        os.close(terminal)


def _exit_with(parent: int) -> None:
    """A parent that is killed outright cannot stop its workers."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


if __name__ == "__main__":
    serve(int(sys.argv[1]))
