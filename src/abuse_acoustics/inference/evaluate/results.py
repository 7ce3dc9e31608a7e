"""An evaluation's files. None replaces a file that we did not write."""

import fcntl
import json
import os
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.common.system_errors import as_input_errors
from abuse_acoustics.common.text import escape_formula
from abuse_acoustics.runtime.provenance import PROVENANCE, Provenance

if TYPE_CHECKING:
    from pandas import DataFrame


class CorpusEvaluation(NamedTuple):
    """Each table is also the CSV file of its name."""

    predictions: DataFrame
    scores: DataFrame
    baselines: DataFrame
    calibration: DataFrame
    notes: list[str]


_RECORD = "evaluation.json"
_TABLES = [f"{name}.csv" for name in CorpusEvaluation._fields[:-1]]
_FILES = [*_TABLES, _RECORD]


def prepare(folder: Path) -> None:
    """Stop before any work if the results could not be written."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give a folder for the results.")
    _refuse_foreign(folder)
    nearest = next(place for place in (folder, *folder.absolute().parents) if place.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        raise InputError(f"This user may not write into {nearest}. Give another folder.")


def write(evaluation: CorpusEvaluation, record: Mapping[str, Any], folder: Path) -> None:
    """An earlier evaluation goes only once this one is whole, and the two are never mixed."""
    provenance = Provenance(folder)
    with as_input_errors(folder):
        (private := folder / PROVENANCE).mkdir(parents=True, exist_ok=True)
        with (
            tempfile.TemporaryDirectory(dir=private) as drafts,
            (private / "evaluation-lock").open("a") as lock,
        ):
            for name, table in zip(_TABLES, evaluation[:-1], strict=True):
                _as_text(table).to_csv(Path(drafts, name), index=False)
            Path(drafts, _RECORD).write_text(json.dumps(record, indent=2) + "\n")
            with suppress(OSError):  # Some cluster file systems have no locks.
                fcntl.flock(lock, fcntl.LOCK_EX)
            _refuse_foreign(folder)
            for name in _FILES:
                provenance.remove(name)
            for name in _FILES:
                # A study in the same folder would set aside a file whose key it does not know.
                provenance.publish(Path(drafts, name), name, key="")


def _refuse_foreign(folder: Path) -> None:
    if foreign := [str(folder / name) for name in _FILES if Provenance(folder).is_foreign(name)]:
        raise InputError(
            f"The results would replace {', '.join(foreign)}, which abuse-acoustics did not write, "
            "or which changed since. Move what you want to keep, or give another folder."
        )


def _as_text(table: DataFrame) -> DataFrame:
    """The corpus's own columns, under any name, must not become a spreadsheet's formulas."""
    text = table.columns.difference(table.select_dtypes(["number", "bool"]).columns)
    escaped = table.copy()
    escaped[text] = table[text].map(escape_formula, na_action="ignore")
    return escaped.rename(columns=escape_formula)
