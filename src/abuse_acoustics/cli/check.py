"""Print what a corpus holds and every problem with it. Nothing is written."""

from pathlib import Path
from typing import Any

import yaml

from abuse_acoustics.check.gate import check_classifiers
from abuse_acoustics.check.overview import findings_text, overview_text
from abuse_acoustics.check.validation import check_corpus
from abuse_acoustics.common.errors import InputError
from abuse_acoustics.common.text import counted
from abuse_acoustics.runtime.resources import machine_mb
from abuse_acoustics.runtime.workers import available_cores
from abuse_acoustics.settings.loading import load_settings, merged


def main(corpus: Path, config: list[str], configfile: Path | None, cores: int | None) -> int:
    given = _given_settings(config, configfile)
    settings = load_settings(given)
    if "classifier_settings" in given:
        check_classifiers(settings, store=None)
    checked = check_corpus(corpus, settings, cores or available_cores(), machine_mb())
    parts = [
        overview_text(checked),
        findings_text("warning", checked.warnings),
        findings_text("problem", checked.problems)
        or f"No problems: {counted(len(checked.usable), 'clip')} can be studied.",
    ]
    print("\n\n".join(filter(None, parts)))
    return 1 if checked.problems else 0


def _given_settings(pairs: list[str], configfile: Path | None) -> dict[str, Any]:
    try:
        from_file = (yaml.safe_load(configfile.read_bytes()) if configfile else None) or {}
        split = (pair.partition("=") for pair in pairs)
        typed = {key: yaml.load(value, yaml.BaseLoader) for key, _, value in split}
    except yaml.YAMLError as error:
        raise InputError(f"The settings are not valid YAML: {error}") from None
    if not isinstance(from_file, dict):
        raise InputError(f"{configfile} must hold lines of the form 'key: value'.")
    return merged(from_file, typed)
