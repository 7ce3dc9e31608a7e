"""Every place where we reach into Snakemake beyond its rules. Test these first after an upgrade."""

import logging
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from snakemake.logging import logger

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.common.system_errors import DiskFull, as_input_errors
from abuse_acoustics.runtime.jobs import Jobs
from abuse_acoustics.runtime.progress import Progress, how_to_go_on
from abuse_acoustics.runtime.resources import machine_mb
from abuse_acoustics.runtime.workers import available_cores


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        with as_input_errors():
            yield
    except (InputError, KeyboardInterrupt) as error:
        is_stop = isinstance(error, DiskFull | KeyboardInterrupt)
        logger.error(how_to_go_on(error) if is_stop else str(error))
        sys.exit(1)


def keep_current(
    workflow: Any,
    jobs: Jobs,
    wanted: Callable[[], Iterable[str]],
    inherited: Iterable[str],
    on_claim: Callable[[], None],
) -> None:
    """Make Snakemake redo what is stale, and have a real run set that aside first.

    `wanted` lists every result that the settings call for, whatever the target. `inherited` are
    ours without a record. `onstart` would come too late, and is not called for a module.
    """
    build_dag, provenance = workflow._build_dag, jobs.provenance

    @plain_errors()
    def build_current_dag() -> None:
        if not workflow.is_main_process:
            # Or each member of a group would start Snakemake, and a cold worker, of its own.
            workflow.execution_settings.use_threads = True
            build_dag()
            return
        is_real_run = workflow.executor_plugin and not (workflow.dryrun or workflow.touch)
        if is_real_run:
            provenance.lock()
        stale = jobs.stale(wanted())
        for name in [*stale, *inherited]:
            # Shown as missing, as they will be once set aside, so a dry run plans the same jobs.
            workflow.iocache.exists_local[str(jobs.results / name)] = False
            workflow.iocache.remaining_wait_time = 0  # Or listing the folder would find it.
        _examine_every_job(workflow.dag)
        build_dag()
        if workflow.executor_plugin:
            rules = [rule for rule in jobs.rules() if "key" not in rule.wildcard_names]
            outputs = (one for job in workflow.dag.jobs if job.rule in rules for one in job.output)
            provenance.refuse_foreign(set(map(jobs.name, outputs)) - set(inherited))
        if is_real_run:
            on_claim()
            for name in stale:
                if not provenance.is_foreign(name):
                    provenance.set_aside(name)
            workflow.iocache.clear()  # It remembers the files that have just moved.
            shutil.rmtree(jobs.drafts, ignore_errors=True)
            _ask_squeue_without_accounting(workflow.executor_settings)

    workflow._build_dag = build_current_dag


def start_run(workflow: Any) -> None:
    """Settings in profiles/default would override a cluster's, so a workstation's are made here."""
    scheduler = workflow.scheduler
    logging.raiseExceptions = False  # On a full disk, each line of the log would draw a traceback.
    if workflow.local_exec:
        # With this limit, every finished job leaves a timer that runs the scheduler each second.
        scheduler.job_rate_limiter = None
        if "gpu" not in scheduler.global_resources:
            scheduler.global_resources["gpu"] = scheduler.resources["gpu"] = 1
        if "mem_mb" not in scheduler.global_resources:
            requests = [job.resources.get("mem_mb", 0) for job in workflow.dag.needrun_jobs()]
            limit = max([machine_mb(), *requests])
            scheduler.global_resources["mem_mb"] = scheduler.resources["mem_mb"] = limit
    if not (workflow.output_settings.verbose or workflow.output_settings.quiet):
        for handler in logger.handlers:
            if handler.name == "DefaultStreamHandler":
                handler.addFilter(Progress(workflow))


def typed_settings(workflow: Any) -> tuple[list[str], list[Path]]:
    """What --config and --configfile were given. For a module, those are its importer's."""
    given = workflow.config_settings
    return (given.config_args, given.configfiles) if len(workflow.modifier_stack) == 1 else ([], [])


def cores_and_memory(workflow: Any) -> tuple[int, int | None]:
    """A job's memory is unknown in a cluster run, which has --jobs."""
    cores = min(workflow.resource_settings.cores or sys.maxsize, available_cores())
    if "mem_mb" in workflow.global_resources:
        return cores, workflow.global_resources["mem_mb"].value
    return cores, None if (workflow.resource_settings.nodes or 1) > 1 else machine_mb()


def _examine_every_job(dag: Any) -> None:
    """Snakemake skips the jobs below one that must run, the target too, trusting them to follow.

    Ours have ancient inputs and do not follow, so the run would end with results missing.
    """
    update_needrun = dag.update_needrun

    async def without_skipping(**options: Any) -> None:
        dag.bfs = lambda *_: ()  # Its only use there is to list the jobs to skip.
        try:
            await update_needrun(**options)
        finally:
            del dag.bfs

    dag.update_needrun = without_skipping


def _ask_squeue_without_accounting(settings: Any) -> None:
    """Slurm's executor takes sacct wherever that is installed, and waits for ever if it fails."""
    if getattr(settings, "status_command", None) == "sacct":
        said = subprocess.getoutput("sacct --noheader --starttime=now")
        settings.status_command = "squeue" if "storage is disabled" in said else "sacct"
