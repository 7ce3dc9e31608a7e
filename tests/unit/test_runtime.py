"""Keys, limits and retries, without a workflow."""

import errno
from types import SimpleNamespace

import pytest

from abuse_acoustics.runtime import hooks, keys, worker_loop
from abuse_acoustics.runtime.resources import machine_mb


def test_a_key_follows_a_users_imports_and_ignores_comments(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(keys, "watched", {})
    (tmp_path / "outer_module.py").write_text("def fit():\n    from inner_package import deep\n")
    (tmp_path / "inner_package").mkdir()

    def key_with(code):
        (tmp_path / "inner_package/deep.py").write_text(code)
        keys.code_key.cache_clear()
        keys._source.cache_clear()
        return keys.code_key("outer_module")

    assert key_with("x = 1") == key_with('"""Words."""\nx = (1)  # more') != key_with("x = 2")


def test_a_value_without_a_key_is_refused():
    with pytest.raises(AttributeError):
        keys.digest({"settings": object()})


@pytest.mark.parametrize(
    ("line", "limited"),
    [
        ("0::/slurm/job_7/step_0", "slurm/job_7/memory.max"),
        ("0::/", "memory.max"),
        ("4:memory:/slurm/job_7", "memory/slurm/job_7/memory.limit_in_bytes"),
    ],
)
def test_a_cgroups_limit_counts_at_any_depth(tmp_path, line, limited):
    files = {
        "proc/self/cgroup": f"{line}\n",
        "sys/fs/cgroup/slurm/job_7/step_0/memory.max": "max\n",
        f"sys/fs/cgroup/{limited}": f"{1000 * 2**20}\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert machine_mb(tmp_path) == 850


def test_a_stale_handle_is_tried_again_and_other_errors_are_not(monkeypatch):
    monkeypatch.setattr(worker_loop.time, "sleep", lambda seconds: None)
    errors = [errno.ENOSPC, errno.ESTALE, errno.ESTALE]

    def read():
        raise OSError(errors.pop(), "")

    with pytest.raises(OSError) as raised:
        worker_loop._despite_stale_handles(read, {})
    assert raised.value.errno == errno.ENOSPC


@pytest.mark.parametrize(
    ("said", "asked"), [("", "sacct"), ("Slurm accounting storage is disabled", "squeue")]
)
def test_slurm_is_asked_through_sacct_wherever_that_works(monkeypatch, said, asked):
    monkeypatch.setattr(hooks.subprocess, "getoutput", lambda command: said)
    settings = SimpleNamespace(status_command="sacct")
    hooks._ask_squeue_without_accounting(settings)
    assert settings.status_command == asked
