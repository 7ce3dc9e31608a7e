"""What the rules need from Snakemake's side in order to call the package."""

import sys
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any, NoReturn

from snakemake.logging import logger

from abuse_acoustics.check.memory import machine_mb
from abuse_acoustics.errors import InputError
from abuse_acoustics.planning import opening
from abuse_acoustics.planning.running import JobFailed
from abuse_acoustics.planning.steps import Names, PublishedStep, Step, filled
from abuse_acoustics.planning.study import Study
from abuse_acoustics.settings import load_settings
from abuse_acoustics.workers import available_cores


def open_study(workflow: Any, config: Mapping[str, Any]) -> Study:
    """Check the corpus once, in the main process; jobs that start anew take its findings."""
    if not workflow.is_main_process:
        results = opening.results_folder(load_settings(config))
        return Study(
            *opening.take_over(results, "study"), lambda: opening.take_over(results, "targets")
        )
    try:
        cores = min(workflow.resource_settings.cores or sys.maxsize, available_cores())
        settings, corpus = opening.open_study(config, cores, _limit_memory(workflow))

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


def _limit_memory(workflow: Any) -> int | None:
    """Keep a workstation's jobs within its memory. A cluster run, which has --jobs, has no limit."""
    if (workflow.resource_settings.nodes or 1) > 1 and "mem_mb" not in workflow.global_resources:
        return None
    if "mem_mb" not in workflow.global_resources:
        workflow.register_resource("mem_mb", machine_mb())
    return workflow.global_resources["mem_mb"].value
