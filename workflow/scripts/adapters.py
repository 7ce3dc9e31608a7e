"""What the rules need from Snakemake's side in order to call the package."""

import sys
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any, NoReturn

from snakemake.logging import logger

from abuse_acoustics.check.memory import machine_mb
from abuse_acoustics.common.errors import InputError
from abuse_acoustics.planning import opening
from abuse_acoustics.planning.running import JobFailed
from abuse_acoustics.planning.steps import Names, PublishedStep, Step, filled
from abuse_acoustics.planning.study import Study
from abuse_acoustics.runtime.workers import available_cores
from abuse_acoustics.settings.loading import load_settings


def open_study(workflow: Any, config: Mapping[str, Any]) -> Study:
    """Check the corpus once, in the main process; jobs that start anew take its findings."""
    if not workflow.is_main_process:
        results = opening.results_folder(load_settings(config))
        settings, corpus = opening.take_over(results, "study")
        return Study(settings, corpus, lambda: opening.take_over(results, "targets"))
    try:
        cores = min(workflow.resource_settings.cores or sys.maxsize, available_cores())
        settings, corpus = opening.open_study(config, cores, _memory_for_a_job(workflow))

        def hand_over(name: str, value: object) -> None:
            if not workflow.output_settings.dryrun:
                opening.hand_over(opening.results_folder(settings), name, value)

        @cache
        def targets() -> list[str]:
            hand_over("targets", names := list(map(str, workflow.dag_settings.targets)))
            return names

        hand_over("study", (settings, corpus))
        return Study(settings, corpus, targets)
    except (InputError, OSError) as error:
        stop(str(error))


def launch(study: Study, step: Step, wildcards: Any, output: Any, log: Any) -> None:
    outputs = {name: str(path) for name, path in output.items()}
    try:
        study.run(step, dict(wildcards.items()), outputs, str(log[0]))
    except JobFailed as failure:
        logger.error(str(failure))
        raise JobFailed("the cause is given above") from None


def files_of(
    step: PublishedStep, rule: Any, over: Callable[[], Iterable[Names]] | None = None
) -> Callable[[Any], list[str]]:
    """An input function for all outputs of a rule that has wildcards."""
    return lambda _: [
        filled(path, names) for names in (over or step.over)() for path in rule.output
    ]


def stop(message: str) -> NoReturn:
    logger.error(message)
    sys.exit(1)


def share_memory(workflow: Any) -> None:
    """Keep a workstation's jobs within its memory. The executor is known only once a run starts."""
    scheduler = workflow.scheduler
    if workflow.local_exec and "mem_mb" not in scheduler.global_resources:
        requests = [job.resources.get("mem_mb", 0) for job in workflow.dag.needrun_jobs()]
        limit = max([machine_mb(), *requests])
        scheduler.global_resources["mem_mb"] = scheduler.resources["mem_mb"] = limit


def lift_rate_limit(workflow: Any) -> None:
    """The limit protects a cluster's queue. With it, every finished job leaves a timer that runs
    the scheduler each second from then on, which ends up taking a core from the fits.
    """
    if workflow.local_exec:
        workflow.scheduler.job_rate_limiter = None


def _memory_for_a_job(workflow: Any) -> int | None:
    """None for a cluster run, which has --jobs: its nodes are not this machine."""
    if "mem_mb" in workflow.global_resources:
        return workflow.global_resources["mem_mb"].value
    return None if (workflow.resource_settings.nodes or 1) > 1 else machine_mb()
