"""Evaluate a saved model on a labelled corpus, and print its scores."""

from pathlib import Path

from abuse_acoustics.cli.models import load_detector
from abuse_acoustics.common.text import NOT_ESTIMABLE, aligned, is_missing, with_interval
from abuse_acoustics.settings.typed import given_settings

_SHOWN = {"uar": "UAR", "recall": "recall", "false_positive_rate": "false-positive rate"}


def main(
    model: Path,
    corpus: Path,
    results: Path,
    config: list[str],
    configfile: Path | None,
    trust: list[str],
    encoder: str | None,
    cores: int | None,
) -> int:
    given = given_settings(config, [configfile] if configfile else [])
    # A study's file of settings names that study's own corpus and results.
    settings = {str(key): one for key, one in given.items() if key not in ("corpus", "results")}
    found = load_detector(model, None, cores, trust, encoder).evaluate(corpus, results, **settings)
    rows = found.scores.to_dict("records")
    lines = [["language", "clips", *_SHOWN.values(), "best baseline's UAR"]]
    for row in rows:
        baseline = f"{row['baseline_uar']:.2f} ({row['baseline']})"
        baseline = NOT_ESTIMABLE if is_missing(row["baseline_uar"]) else baseline
        scores = (with_interval(row, name) for name in _SHOWN)
        lines.append([row["language"], f"{row['clips']:,}", *scores, baseline])
    table = aligned(lines)
    reasons: dict[str, list[str]] = {}
    for row in rows:
        reasons.setdefault(row["why"], []).append(row["language"])
    why = "\n".join(f"{', '.join(names)}: {why}." for why, names in reasons.items() if why)
    parts = ["\n".join(found.notes), table, why, f"Results are in {results}"]
    print("\n\n".join(filter(None, parts)))
    return 0
