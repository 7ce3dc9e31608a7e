"""Start Snakemake on the bundled workflow, in the current folder."""

import os
import sys
from pathlib import Path
from typing import NoReturn

from abuse_acoustics.bundled import ROOT
from abuse_acoustics.cli.run_help import SNAKEMAKE_HELP, run_help
from abuse_acoustics.runtime.workers import GC_THRESHOLD

_PROFILES = ROOT / "profiles"
_SNAKEMAKE = f"""
import gc, sys
gc.set_threshold({GC_THRESHOLD})
sys.argv[0] = "abuse-acoustics run"  # Or Snakemake calls itself __main__.py in its messages.
import snakemake.cli
snakemake.cli.main()
"""


def main(arguments: list[str]) -> NoReturn:
    if {"-h", "--help"} & {*arguments}:
        print(run_help())
        sys.exit()
    arguments = ["--help" if one == SNAKEMAKE_HELP else one for one in arguments]
    # Encoders stay where `score` and every other study find them.
    usual_cache = os.getenv("XDG_CACHE_HOME", "~/.cache")
    os.environ.setdefault("HF_HOME", os.path.expanduser(f"{usual_cache}/huggingface"))
    # Snakemake and Matplotlib would otherwise keep caches in the home folder.
    cache = Path(".snakemake/cache").absolute()
    os.environ.setdefault("XDG_CACHE_HOME", str(cache))
    os.environ.setdefault("MPLCONFIGDIR", str(cache / "matplotlib"))
    # Or a select.py in this folder would stand in for Python's own, here and in cluster jobs.
    os.environ["PYTHONSAFEPATH"] = "1"
    bundled = [
        "--snakefile",
        ROOT / "workflow/Snakefile",
        "--workflow-profile",
        _PROFILES / "default",
    ]
    # These come last, or --workflow-profile would take a target for another profile.
    command = [sys.executable, "-c", _SNAKEMAKE, *_with_profiles(arguments), *map(str, bundled)]
    os.execv(sys.executable, command)


def _with_profiles(arguments: list[str]) -> list[str]:
    """Let `--profile profiles/slurm` mean the bundled profile, unless the user has one."""
    bundled = {f"profiles/{profile.name}": str(profile) for profile in _PROFILES.iterdir()}
    return [one if os.path.exists(one) else bundled.get(one.rstrip("/"), one) for one in arguments]
