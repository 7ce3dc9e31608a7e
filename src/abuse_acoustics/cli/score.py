"""Print a model's decisions on recordings, as CSV or JSON Lines."""

import csv
import json
import sys
import warnings
from pathlib import Path
from typing import Any

from tqdm import tqdm

from abuse_acoustics.common.text import counted, escape_formula
from abuse_acoustics.inference.detector import Decision, Detector
from abuse_acoustics.inference.recordings import find_recordings

_COLUMNS = ["file", "start", "end", "probability", "label", "status"]


def main(
    model: Path,
    paths: list[str],
    form: str,
    explain: bool,
    raw: bool,
    reference: list[str] | None,
    trust: list[str],
    cores: int | None,
) -> int:
    files = find_recordings(paths)
    with warnings.catch_warnings(record=True) as caught:
        detector = Detector.load(model, reference, cores, trust)
    for message in dict.fromkeys([*(str(one.message) for one in caught), detector.notice]):
        if message:
            print(message, file=sys.stderr)
    # Without a probability, the raw score is what ranks the rows.
    has_score = raw or form == "jsonl" or bool(detector.notice)
    columns = _COLUMNS + ["score"] * has_score + ["drivers"] * explain
    table = csv.DictWriter(sys.stdout, columns, extrasaction="ignore", lineterminator="\n")
    if form == "csv":
        table.writeheader()
    failed = set()
    # On a terminal the rows themselves show progress.
    is_hidden = sys.stdout.isatty() or not sys.stderr.isatty()
    with tqdm(total=len(files), unit="file", miniters=0, disable=is_hidden) as bar:
        previous = None
        for decision in detector.score_files(files, explain):
            if form == "csv":
                table.writerow(_as_csv(decision))
            else:
                print(json.dumps({name: _as_json(decision)[name] for name in columns}))
            if decision.status.startswith("error"):
                failed.add(decision.file)
            bar.set_postfix_str(f"at {decision.end or 0:.0f} s", refresh=False)
            bar.update(decision.file != previous)
            previous = decision.file
    if failed:
        print(f"{counted(len(failed), 'file')} could not be scored: see 'status'.", file=sys.stderr)
    return 1 if failed else 0


def _as_json(decision: Decision) -> dict[str, Any]:
    times = {name: round(time, 3) for name in ("start", "end") if (time := getattr(decision, name))}
    return decision._asdict() | times | {"drivers": [one._asdict() for one in decision.drivers]}


def _as_csv(decision: Decision) -> dict[str, Any]:
    drivers = "; ".join(f"{driver.name} {driver.shap:+.3f}" for driver in decision.drivers)
    return _as_json(decision) | {"file": escape_formula(decision.file), "drivers": drivers}
