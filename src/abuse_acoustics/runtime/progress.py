"""Show how far a run is, in place of a block per job. Snakemake's log file keeps the blocks."""

import logging
import sys
import time
from typing import Any

from snakemake_interface_logger_plugins.common import LogEvent
from tqdm import tqdm

from abuse_acoustics.common.system_errors import DiskFull

_FORMAT = "{percentage:3.0f}% |{bar:20}| {desc}, {elapsed} so far, about {remaining} left"
_SECONDS_BETWEEN_LINES = 20
_KEPT = "give the same command again; finished work is kept."


def how_to_go_on(stop: BaseException) -> str:
    if isinstance(stop, DiskFull):
        return f"{stop} Make room, then {_KEPT}"
    return f"Interrupted. To go on, {_KEPT}"


class Progress(logging.Filter):
    """Jobs count by their expected time, since that differs a thousandfold."""

    def __init__(self, workflow: Any) -> None:
        jobs = workflow.dag.needrun_jobs()
        self._left = {job.jobid: job.resources.get("expected_ms", 10) for job in jobs}
        self._jobs, self._total = len(self._left), sum(self._left.values())
        self._started = self._shown = time.monotonic()
        self._is_local = workflow.local_exec
        self._erase = "\r\033[K" if sys.stderr.isatty() else ""
        self._has_stopped = False
        self._show()

    def filter(self, record: logging.LogRecord) -> bool:
        if self._has_stopped:
            return False
        if str(record.msg).startswith("Terminating processes on user request"):
            record.msg, record.levelno = how_to_go_on(KeyboardInterrupt()), logging.ERROR
        self._has_stopped = str(record.msg).endswith(_KEPT)
        event = getattr(record, "event", None)
        if event == LogEvent.JOB_FINISHED:
            self._left.pop(record.__dict__["job_id"], None)
            is_due = time.monotonic() - self._shown > _SECONDS_BETWEEN_LINES
            if self._erase or is_due or not self._left:
                self._show()
        # A local job has given its own cause; Snakemake's account would only bury it.
        is_repeat = event == LogEvent.JOB_ERROR or "JobFailed" in str(record.msg)
        if record.levelno < logging.WARNING or (self._is_local and is_repeat):
            return False
        print(self._erase, end="", file=sys.stderr, flush=True)
        return True

    def _show(self) -> None:
        self._shown = time.monotonic()
        done, seconds = self._total - sum(self._left.values()), self._shown - self._started
        jobs = f"{self._jobs - len(self._left)} of {self._jobs} jobs"
        line = tqdm.format_meter(done, self._total, seconds, prefix=jobs, bar_format=_FORMAT)
        end = "" if self._erase and self._left else "\n"
        print(self._erase + line, end=end, file=sys.stderr, flush=True)
