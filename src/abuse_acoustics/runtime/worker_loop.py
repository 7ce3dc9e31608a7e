"""The program that a worker runs: read a call, run it, send back the outcome."""

import errno
import os
import pickle
import pkgutil
import resource
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.common.system_errors import as_input_errors


def serve(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT})
    threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()
    replies, terminal = os.fdopen(os.dup(1), "wb"), os.dup(2)
    os.dup2(2, 1)  # Libraries print; keep that out of the pipe.
    with suppress(EOFError):
        while True:
            pickle.dump(_run(terminal, *pickle.load(sys.stdin.buffer)), replies)
            replies.flush()


def _run(terminal: int, function: str, arguments: dict, log: Path | None) -> tuple[str, Any]:
    try:
        # Redirect the descriptors themselves, so that what C libraries print is logged too.
        with open(log or os.dup(terminal), "ab") as file:
            os.dup2(file.fileno(), 1)
            os.dup2(file.fileno(), 2)
        call = pkgutil.resolve_name(f"abuse_acoustics.{function}")
        with suppress(OSError):  # Only Linux can forget the peak of earlier calls.
            Path("/proc/self/clear_refs").write_text("5" * bool(log))
        started, cpu_before = time.monotonic(), time.process_time()
        with as_input_errors():
            value = _despite_stale_handles(call, arguments)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        usage = (
            f"done in {time.monotonic() - started:.3f} s, "
            f"with {time.process_time() - cpu_before:.3f} s of CPU "
            f"and {peak >> (20 if sys.platform == 'darwin' else 10)} MB of memory\n"
        )
        print(usage if log else "", end="", flush=True)
        return "returned", value
    except InputError as error:
        return "raised", error
    except Exception:
        return "raised", traceback.format_exc()


def _despite_stale_handles(call: Callable[..., Any], arguments: dict) -> Any:
    """On NFS a handle goes stale when another machine replaces the file. Opening it anew works."""
    for pause in (1, 5):
        try:
            return call(**arguments)
        except OSError as error:
            if error.errno != errno.ESTALE:
                raise
            time.sleep(pause)
    return call(**arguments)


def _exit_with(parent: int) -> None:
    """A parent that is killed outright cannot stop its workers."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


if __name__ == "__main__":
    serve(int(sys.argv[1]))
