"""Run one task in a warm worker, so that its outputs appear whole or not at all."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.planning.ledger import remove
from abuse_acoustics.planning.tasks import Task
from abuse_acoustics.runtime.workers import CallFailed, WorkerDied, shared_pool


class JobFailed(Exception):
    """The message gives the cause, and where the log is."""


def run_task(task: Task, outputs: Mapping[str, str], log: Path, scratch_folder: Path) -> None:
    drafts = {
        name: scratch_folder / f"{task.key}.{name}{Path(path).suffix}"
        for name, path in outputs.items()
    }
    title = " ".join([task.function.partition(":")[2], *task.names.values()])
    try:
        scratch_folder.mkdir(parents=True, exist_ok=True)
        log.write_text(f"{title}\n", "utf-8")
        for draft in drafts.values():
            remove(draft)
        shared_pool().call(task.function, task.values() | drafts, log)
        for name, draft in drafts.items():
            Path(outputs[name]).parent.mkdir(parents=True, exist_ok=True)
            os.replace(draft, outputs[name])
    except (InputError, CallFailed, WorkerDied, OSError) as error:
        cause = str(error).strip()
        if isinstance(error, WorkerDied):
            last_line = log.read_text("utf-8", "replace").rstrip().rpartition("\n")[2]
            cause += f" (a crash, a kill or too little memory). Its last words: {last_line}"
        for draft in drafts.values():
            remove(draft)
        with suppress(OSError), log.open("a", encoding="utf-8") as file:
            print(cause, file=file)
        raise JobFailed(f"{title} failed: {cause}\nLog: {log}") from None
