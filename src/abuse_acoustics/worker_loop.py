"""The program that a worker runs: read a call, run it, send back the outcome."""

import os
import pickle
import pkgutil
import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from abuse_acoustics.errors import InputError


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
            return "returned", pkgutil.resolve_name(f"abuse_acoustics.{function}")(**arguments)
    except InputError as error:
        return "raised", error
    except Exception:
        return "raised", traceback.format_exc()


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
