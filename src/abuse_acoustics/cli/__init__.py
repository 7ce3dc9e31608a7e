"""The abuse-acoustics command. Each subcommand imports what it needs only when it runs."""

import importlib
import io
import os
import signal
import sys

from abuse_acoustics.cli.arguments import parse_arguments
from abuse_acoustics.common.errors import InputError
from abuse_acoustics.common.system_errors import DiskFull, as_input_errors

_INTERRUPTED, _PIPE_CLOSED = 130, 141
_TO_GO_ON = {
    "run": "give the same command again.",
    "check": "give the same command again; it changes no file.",
    "score": "score the files again from the last one that the output names.",
    "evaluate": "give the same command again; the features found so far are kept.",
}


def main() -> int:
    arguments = parse_arguments(sys.argv[1:])
    name = arguments.pop("command")
    if cores := arguments.get("cores"):  # An encoder runs a lone clip in this very process.
        os.environ["OMP_NUM_THREADS"] = str(cores)
    assert isinstance(sys.stdout, io.TextIOWrapper)
    sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape", line_buffering=True)
    try:
        with as_input_errors():
            return importlib.import_module(f"abuse_acoustics.cli.{name}").main(**arguments)
    except BrokenPipeError:
        _drop_unwritten_output()
        return _PIPE_CLOSED
    except DiskFull as error:
        _drop_unwritten_output()
        print(f"{error} Make room, then {_TO_GO_ON[name]}", file=sys.stderr)
        return 1
    except InputError as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # Or a second Ctrl-C prints a traceback.
        print(f"Interrupted. To go on, {_TO_GO_ON[name]}", file=sys.stderr)
        return _INTERRUPTED


def _drop_unwritten_output() -> None:
    """Or Python would try it again as it exits, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
