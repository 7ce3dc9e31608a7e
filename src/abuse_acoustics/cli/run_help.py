"""What `abuse-acoustics run --help` prints."""

import textwrap
from collections.abc import Mapping
from typing import Any

import yaml

from abuse_acoustics.bundled import read_yaml

SNAKEMAKE_HELP = "--help-snakemake"
TARGETS = {
    "all": "The default: the paper's results, the baselines, the saved model and the report.",
    "paper": "The paper's tables and figures.",
    "scores": "Scores, Table 1 and the ranking.",
    "features": "The feature tables.",
    "audit": "A test of whether the model hears only level and silence.",
    "few_shot": "How many clips of a new language have to be labelled.",
    "clean": "Remove outdated results and unused fits.",
}
_OPTIONS = {
    "--cores N": "Use this many cores, or all.",
    "--config KEY=VALUE ...": "Settings. Targets go before this.",
    "--configfile FILE": "Settings from a YAML file.",
    "--dry-run": "Check the corpus and list the jobs, and run none.",
    "--profile profiles/slurm": "Run on a Slurm cluster.",
    SNAKEMAKE_HELP: "List Snakemake's other options, which all work here.",
}
_USAGE = """usage: abuse-acoustics run [TARGET ...] [OPTION ...] [--config KEY=VALUE ...]

Run a study in the current folder, redoing only what has changed. For example:
  abuse-acoustics run paper --cores all --config corpus=my-corpus 'classifiers=[lr, rf]'"""
_INDENT, _WIDTH = 28, 100


def run_help() -> str:
    schema = read_yaml("workflow/schemas/config.schema.yaml")
    defaults = read_yaml("config/config.yaml")
    sections = {"targets": TARGETS, "options": _OPTIONS, "settings": _settings(schema, defaults)}
    return "\n\n".join([_USAGE, *(_section(*one) for one in sections.items())])


def _settings(schema: Mapping[str, Any], defaults: Mapping[str, Any]) -> dict[str, str]:
    found: dict[str, str] = {}
    for name, entry in schema["properties"].items():
        default = defaults.get(name)
        if "description" not in entry:
            inner = _settings(entry, default or {})
            found |= {f"{name}.{key}": text for key, text in inner.items()}
        elif default is None or isinstance(default, dict):
            found[name] = entry["description"]
        else:
            typed = yaml.safe_dump(default, default_flow_style=True).partition("\n")[0]
            found[name] = f"{entry['description']} Default: {typed}"
    return found


def _section(title: str, entries: Mapping[str, str]) -> str:
    lines = (
        textwrap.fill(
            text,
            _WIDTH,
            initial_indent=f"  {name} ".ljust(_INDENT),
            subsequent_indent=" " * _INDENT,
        )
        for name, text in entries.items()
    )
    return "\n".join([f"{title}:", *lines])
