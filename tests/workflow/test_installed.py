"""The workflow away from its checkout: as a module, and from a wheel."""

import os
import shutil
import subprocess
import sys

import pytest
import yaml

from abuse_acoustics.bundled import ROOT

from studies import BIN, SMALL, Study

IMPORTER = """
from abuse_acoustics.bundled import ROOT

module acoustics:
    snakefile: str(ROOT / "workflow/Snakefile")
    config: config

use rule * from acoustics as acoustics_*
"""


def run(*arguments, **options):
    done = subprocess.run(arguments, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_workflow_runs_as_a_module(finished, tmp_path):
    study = Study(tmp_path)
    shutil.copytree(finished.corpus, study.corpus)
    (tmp_path / "Snakefile").write_text(f"config.update({SMALL!r})\n{IMPORTER}")
    run(BIN / "snakemake", "acoustics_all", "--cores=2", "--force-use-threads", cwd=tmp_path)
    assert study.differs_from(finished) == set()


@pytest.mark.installed
def test_a_wheel_runs_a_study_and_writes_only_under_the_current_folder(finished, tmp_path):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT)
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    programs = tmp_path / "venv/bin"
    run(
        programs / "pip",
        "install",
        "--constraint",
        ROOT / "constraints.txt",
        *tmp_path.glob("*.whl"),
    )
    study = Study(tmp_path / "work")
    shutil.copytree(finished.corpus, study.corpus)
    (study.folder / "study.yaml").write_text(yaml.safe_dump(SMALL))
    (tmp_path / "home").mkdir()
    # These choose OpenBLAS's routines, and with them the last digits of `finished`.
    blas = {name: value for name, value in os.environ.items() if name.startswith("OPENBLAS_")}
    clean = {"PATH": os.defpath, "HOME": str(tmp_path / "home")} | blas

    def elsewhere():
        return {path for path in tmp_path.rglob("*") if not path.is_relative_to(study.folder)}

    before, program = elsewhere(), programs / "abuse-acoustics"
    run(program, "run", "--cores=2", "--configfile", "study.yaml", cwd=study.folder, env=clean)
    scored = run(program, "score", "results/model", "corpus", cwd=study.folder, env=clean)
    assert study.differs_from(finished) == set()
    assert len(scored.splitlines()) == 1 + 26
    assert elsewhere() == before
