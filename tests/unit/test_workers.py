import signal

import pytest

from abuse_acoustics.runtime.workers import Interrupted, WorkerDied, _Worker


@pytest.mark.parametrize(
    ("sent", "raised"), [(signal.SIGINT, Interrupted), (signal.SIGKILL, WorkerDied)]
)
def test_a_worker_that_ends_before_it_opens_its_log_gives_the_signal(sent, raised, tmp_path):
    worker = _Worker()
    worker.process.send_signal(sent)
    with pytest.raises(WorkerDied, match=f"signal {sent:d}") as caught:
        worker.ask("common.versions:library_versions", {}, tmp_path / "job.log")
    assert caught.type is raised
