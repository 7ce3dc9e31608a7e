"""The abuse-acoustics command. Each subcommand imports what it needs only when it runs."""

import argparse
import importlib
import io
import os
import sys
from pathlib import Path

from abuse_acoustics.common.errors import InputError

_INTERRUPTED, _PIPE_CLOSED = 130, 141


def main() -> int:
    if sys.argv[1:2] == ["run"]:  # Everything after it is Snakemake's, --help included.
        arguments = {"command": "run", "arguments": sys.argv[2:]}
    else:
        arguments = vars(_parser().parse_args())
    assert isinstance(sys.stdout, io.TextIOWrapper)
    sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape", line_buffering=True)
    try:
        command = importlib.import_module(f"abuse_acoustics.cli.{arguments.pop('command')}")
        return command.main(**arguments)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except (InputError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="abuse-acoustics", description="Study abusive speech through acoustic features."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("run", help="run the study; takes Snakemake's arguments")

    check = commands.add_parser("check", help="describe a corpus and list its problems")
    check.add_argument("corpus", type=Path, help="a corpus's folder, or its table of labels")
    check.add_argument(
        "--config",
        nargs="+",
        action="extend",
        default=[],
        metavar="KEY=VALUE",
        help="settings, as for a run",
    )
    check.add_argument("--configfile", type=Path, help="a YAML file of settings")
    check.add_argument(
        "--all", dest="lists_all", action="store_true", help="list every row of each problem"
    )

    score = commands.add_parser("score", help="score recordings with a study's model")
    score.add_argument("model", type=Path, help="a study's model/ folder")
    score.add_argument("paths", nargs="+", metavar="FILE_OR_FOLDER")
    score.add_argument("--format", dest="form", choices=["csv", "jsonl"], default="csv")
    score.add_argument("--explain", action="store_true", help="add the features behind each row")
    score.add_argument("--raw", action="store_true", help="add the uncalibrated score to CSV")
    score.add_argument(
        "--reference",
        action="append",
        metavar="FILE_OR_FOLDER",
        help="unlabelled audio of the language, for the classifier 'adapted'; may be repeated",
    )
    score.add_argument(
        "--trust",
        action="append",
        default=[],
        metavar="CLASS",
        help="a class of a custom estimator that loading may import; may be repeated",
    )
    for command in (check, score):
        command.add_argument("--cores", type=_positive, help="by default, all of them")
    return parser


def _positive(typed: str) -> int:
    if not typed.isdecimal() or int(typed) < 1:
        raise argparse.ArgumentTypeError(f"must be a whole number above 0, not {typed!r}")
    return int(typed)
