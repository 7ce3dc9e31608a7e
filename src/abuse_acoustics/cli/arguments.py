"""What the command line takes."""

import argparse
from pathlib import Path
from typing import Any


def parse_arguments(typed: list[str]) -> dict[str, Any]:
    """The subcommand as `command`, and the arguments of its `main`."""
    if typed[:1] == ["run"]:  # Everything after it is Snakemake's.
        return {"command": "run", "arguments": typed[1:]}
    return vars(_parser().parse_args(typed))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="abuse-acoustics", description="Study abusive speech through acoustic features."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("run", help="run the study; takes Snakemake's arguments")
    check = commands.add_parser("check", help="describe a corpus and list its problems")
    score = commands.add_parser("score", help="score recordings with a study's model")
    evaluate = commands.add_parser("evaluate", help="test a study's model on a labelled corpus")

    for command in (score, evaluate):
        _add_model(command)
    for command in (check, evaluate):
        _add_corpus(command)
    check.add_argument(
        "--all", dest="lists_all", action="store_true", help="list every row of each problem"
    )
    evaluate.add_argument(
        "--results", type=Path, required=True, metavar="DIR", help="where the tables go"
    )
    _add_scoring(score)
    for command in (check, score, evaluate):
        command.add_argument("--cores", type=_positive, help="by default, all of them")
    return parser


def _add_model(command: argparse.ArgumentParser) -> None:
    command.add_argument("model", type=Path, help="a study's model/ folder")
    command.add_argument(
        "--trust",
        action="append",
        default=[],
        metavar="CLASS",
        help="a class of a custom estimator that loading may import; may be repeated",
    )
    command.add_argument(
        "--encoder", metavar="NAME_OR_FOLDER", help="a copy of the model's encoder, if it has moved"
    )


def _add_corpus(command: argparse.ArgumentParser) -> None:
    command.add_argument("corpus", type=Path, help="a corpus's folder, or its table of labels")
    command.add_argument(
        "--config",
        nargs="+",
        action="extend",
        default=[],
        metavar="KEY=VALUE",
        help="settings, as for a run",
    )
    command.add_argument("--configfile", type=Path, help="a YAML file of settings")


def _add_scoring(score: argparse.ArgumentParser) -> None:
    score.add_argument("paths", nargs="+", metavar="FILE_OR_FOLDER")
    score.add_argument(
        "--format",
        dest="form",
        choices=["csv", "jsonl", "audacity"],
        default="csv",
        help="audacity gives one recording's stretches of abuse, as a label track",
    )
    score.add_argument(
        "--explain",
        action="store_true",
        help="add the features behind each row; for an encoder, the seconds",
    )
    score.add_argument("--raw", action="store_true", help="add the uncalibrated score to CSV")
    score.add_argument(
        "--hop", type=float, metavar="SECONDS", help="start windows this far apart, so they overlap"
    )
    score.add_argument(
        "--reference",
        action="append",
        metavar="FILE_OR_FOLDER",
        help="unlabelled audio of the language, for the classifier 'adapted'; may be repeated",
    )


def _positive(typed: str) -> int:
    if not typed.isdecimal() or int(typed) < 1:
        raise argparse.ArgumentTypeError(f"must be a whole number above 0, not {typed!r}")
    return int(typed)
