"""Show progress on the terminal in place of a block per job. The log file keeps the blocks."""

import logging
import sys
from typing import Any

from snakemake.logging import logger
from snakemake_interface_logger_plugins.common import LogEvent

from abuse_acoustics.planning.opening import results_folder
from abuse_acoustics.planning.progress import Progress
from abuse_acoustics.planning.study import Study


def show_progress(workflow: Any) -> None:
    if workflow.output_settings.verbose or workflow.output_settings.quiet:
        return
    jobs = workflow.dag.needrun_jobs()
    progress = Progress({job.jobid: job.resources.get("expected_ms", 10) for job in jobs})

    def is_shown(record: logging.LogRecord) -> bool:
        event = getattr(record, "event", None)
        if event == LogEvent.JOB_FINISHED:
            progress.finish(record.__dict__["job_id"])
        # A local job has given its own cause; Snakemake's account would only bury it.
        is_repeat = workflow.local_exec and (
            event == LogEvent.JOB_ERROR or "JobFailed" in str(record.msg)
        )
        if record.levelno < logging.WARNING or is_repeat:
            return False
        progress.clear()
        return True

    for handler in logger.handlers:
        if handler.name == "DefaultStreamHandler":
            handler.addFilter(is_shown)


def show_results(study: Study) -> None:
    results = results_folder(study.settings)
    lines = [study.notice]
    if len(study.languages) == 1:
        lines.append("With one language, the multi-train and multi-test conditions are left out.")
    lines.append(f"Results are in {results}")
    if (results / "report.html").exists():
        lines.append(f"Start with {results / 'report.html'}")
    print("\n".join(filter(None, lines)), file=sys.stderr)
