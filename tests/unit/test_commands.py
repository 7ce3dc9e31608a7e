"""What the commands say about themselves, and when they cannot go on."""

import os
import re
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from abuse_acoustics.bundled import ROOT
from abuse_acoustics.cli import run
from abuse_acoustics.cli.run_help import TARGETS
from abuse_acoustics.settings.schema import settings_schema

from detectors import labelled_corpus, train
from studies import BIN, command

COMMANDS = {
    "check": ["check", "corpus"],
    "score": ["score", "model", "corpus"],
    "evaluate": ["evaluate", "model", "corpus", "--results=out"],
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = train(tmp_path_factory.mktemp("commands")).parent
    labelled_corpus(folder / "corpus", clips=10)
    return folder


def start(name, folder, **options):
    arguments = [BIN / "abuse-acoustics", *COMMANDS[name]]
    return subprocess.Popen(arguments, cwd=folder, stderr=subprocess.PIPE, text=True, **options)


def test_help_imports_no_library():
    code = "import sys, abuse_acoustics.cli; print('numpy' in sys.modules or 'yaml' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
    assert "evaluate" in command("--help").stdout


def test_the_help_of_run_shows_every_target_and_setting():
    text = command("run", "--help").stdout
    assert text.startswith("usage: abuse-acoustics run ")
    assert {*re.findall(r"^rule (\w+):", (ROOT / "workflow/Snakefile").read_text(), re.M)} <= {
        *TARGETS
    }
    for name in [*TARGETS, *settings_schema()["properties"]]:
        assert re.search(rf"^  {name}\b", text, re.M)


def test_snakemakes_own_messages_name_our_command(tmp_path):
    assert "abuse-acoustics run: error" in command("run", "--wrong", cwd=tmp_path).stderr


def test_a_run_keeps_encoders_in_the_users_usual_cache(monkeypatch):
    monkeypatch.setattr(os, "environ", {"HOME": "/home/user"})
    monkeypatch.setattr(os, "execv", lambda *_: None)
    run.main([])
    assert os.environ["HF_HOME"] == "/home/user/.cache/huggingface"


@pytest.mark.parametrize("name", COMMANDS)
def test_ctrl_c_while_a_worker_starts_gives_one_line(name, folder):
    process = start(
        name,
        folder,
        start_new_session=True,
        # A test run in the background ignores it, and would pass that on.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not (workers := psutil.Process(process.pid).children()):
        assert process.poll() is None
        time.sleep(0.005)
    time.sleep(0.03)
    os.killpg(process.pid, signal.SIGINT)
    [line] = process.communicate(timeout=60)[1].splitlines()
    assert process.returncode == 130 and line.startswith("Interrupted. To go on, ")
    assert not psutil.wait_procs(workers, timeout=10)[1]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="only Linux has a full device")
@pytest.mark.parametrize("name", ["check", "score"])
def test_output_to_a_full_disk_gives_one_line(name, folder):
    with open("/dev/full", "w") as full:
        process = start(name, folder, stdout=full)
        [line] = process.communicate(timeout=60)[1].splitlines()
    assert process.returncode == 1 and "no room left" in line and "Make room, then" in line


@pytest.mark.parametrize("name", ["score", "evaluate"])
def test_a_worker_that_cannot_write_gives_one_line(name, folder):
    def limited():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))

    process = start(name, folder, stdout=subprocess.DEVNULL, preexec_fn=limited)
    [line] = process.communicate(timeout=60)[1].splitlines()
    assert process.returncode == 1 and "temporary files. Make room, then" in line
