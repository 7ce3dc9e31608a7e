"""Print what a corpus holds and every problem with it. Nothing is written."""

from pathlib import Path

from abuse_acoustics.check.gate import check_classifiers
from abuse_acoustics.check.overview import findings_text, overview_text, understood_text
from abuse_acoustics.check.validation import check_corpus
from abuse_acoustics.common.text import counted
from abuse_acoustics.runtime.resources import machine_mb
from abuse_acoustics.runtime.workers import available_cores
from abuse_acoustics.settings.loading import load_settings
from abuse_acoustics.settings.typed import given_settings


def main(
    corpus: Path, config: list[str], configfile: Path | None, cores: int | None, lists_all: bool
) -> int:
    given = given_settings(config, [configfile] if configfile else [])
    settings = load_settings(given)
    if "classifier_settings" in given:
        check_classifiers(settings, store=None)
    checked = check_corpus(corpus, settings, cores or available_cores(), machine_mb())
    parts = [
        overview_text(checked, settings.class_name),
        understood_text(checked),
        findings_text("warning", checked.warnings, lists_all=lists_all),
        findings_text("problem", checked.problems, lists_all=lists_all)
        or f"No problems: {counted(len(checked.usable), 'clip')} can be studied.",
    ]
    print("\n\n".join(filter(None, parts)))
    return 1 if checked.problems else 0
