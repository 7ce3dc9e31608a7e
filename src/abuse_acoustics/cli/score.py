"""Print a model's decisions on recordings: as CSV, JSON Lines or Audacity's labels."""

import csv
import json
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from abuse_acoustics.cli.models import load_detector
from abuse_acoustics.common.errors import InputError
from abuse_acoustics.common.text import counted, escape_formula
from abuse_acoustics.inference.decisions import OK, Decision, Moment, merge_stretches
from abuse_acoustics.inference.recordings import find_recordings

_COLUMNS = ["file", "start", "end", "probability", "label", "status"]
_MOMENTS_IN_CSV = 5


def main(
    model: Path,
    paths: list[str],
    form: str,
    explain: bool,
    raw: bool,
    hop: float | None,
    reference: list[str] | None,
    trust: list[str],
    encoder: str | None,
    cores: int | None,
) -> int:
    files = find_recordings(paths)
    if form == "audacity":
        _refuse_what_no_track_holds(files, explain or raw)
    detector = load_detector(model, reference, cores, trust, encoder)
    if detector.notice:
        print(detector.notice, file=sys.stderr)
    failed: dict[str, str] = {}
    decisions = _noting_failures(detector.score_files(files, explain, hop), failed)
    # On a terminal the rows themselves show progress.
    if sys.stderr.isatty() and (form == "audacity" or not sys.stdout.isatty()):
        decisions = _with_progress(decisions, len(files))
    # Without a probability, the raw score is what ranks the rows.
    has_score = raw or form == "jsonl" or bool(detector.notice)
    columns = _COLUMNS + ["score"] * has_score + ["drivers"] * explain
    if form == "audacity":
        _print_track(decisions, detector.class_name)
        for file, status in failed.items():
            print(f"{file} {status.removeprefix('error: ')}.", file=sys.stderr)
        return 1 if failed else 0
    (_print_csv if form == "csv" else _print_jsonl)(decisions, columns)
    if failed:
        print(f"{counted(len(failed), 'file')} could not be scored: see 'status'.", file=sys.stderr)
    return 1 if failed else 0


def _refuse_what_no_track_holds(files: list[str], wants_columns: bool) -> None:
    if len(files) > 1:
        raise InputError(
            f"A label track belongs to one recording, not to {len(files):,}. Score them one by one."
        )
    if wants_columns:
        raise InputError("A label track has no place for --explain or --raw. Use --format csv.")


def _noting_failures(decisions: Iterable[Decision], failed: dict[str, str]) -> Iterator[Decision]:
    for decision in decisions:
        if decision.status.startswith("error"):
            failed[decision.file] = decision.status
        yield decision


def _with_progress(decisions: Iterable[Decision], files: int) -> Iterator[Decision]:
    from tqdm import tqdm  # It would add a tenth to the time of one clip.

    with tqdm(total=files, unit="file", miniters=0, delay=1) as bar:
        previous = None
        for decision in decisions:
            yield decision
            bar.set_postfix_str(f"at {decision.end or 0:.0f} s", refresh=False)
            bar.update(decision.file != previous)
            previous = decision.file


def _print_csv(decisions: Iterable[Decision], columns: list[str]) -> None:
    table = csv.DictWriter(sys.stdout, columns, extrasaction="ignore", lineterminator="\n")
    table.writeheader()
    for decision in decisions:
        shown = (
            f"{driver.name} {driver.shap:+.3f}"
            for place, driver in enumerate(decision.drivers)
            if place < _MOMENTS_IN_CSV or not isinstance(driver, Moment)
        )
        text = {"file": escape_formula(decision.file), "drivers": "; ".join(shown)}
        table.writerow(_rounded(decision) | text)


def _print_jsonl(decisions: Iterable[Decision], columns: list[str]) -> None:
    for decision in decisions:
        drivers = [one._asdict() | {"name": one.name} for one in decision.drivers]
        row = _rounded(decision) | {"drivers": drivers}
        print(json.dumps({name: row[name] for name in columns}))


def _print_track(decisions: Iterable[Decision], class_name: str) -> None:
    # A tab or a new line would end the label.
    name = " ".join(class_name.split())
    for _, start, end, probability, status in list(merge_stretches(decisions)):
        label = name if probability is None else f"{name} {probability:.2f}"
        print(f"{start:.6f}\t{end:.6f}\t{label}{'' if status == OK else f' ({status})'}")


def _rounded(decision: Decision) -> dict[str, Any]:
    times = {name: round(time, 3) for name in ("start", "end") if (time := getattr(decision, name))}
    return decision._asdict() | times
