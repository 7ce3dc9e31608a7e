"""Give each job of the rules a key, and run it as one call in a warm worker.

A key covers the code of the rule's `function`, its other parameters and the keys of its inputs.
The function sees nothing else, so a result is current exactly when its key is.
"""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from snakemake.io import is_callable, strip_wildcard_constraints
from snakemake.logging import logger

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.common.system_errors import DiskFull, as_input_errors
from abuse_acoustics.runtime.keys import PACKAGE, Keyed, changed_files, code_key, digest
from abuse_acoustics.runtime.progress import how_to_go_on
from abuse_acoustics.runtime.provenance import CACHE, OUTDATED, Provenance
from abuse_acoustics.runtime.workers import (
    CallFailed,
    Interrupted,
    Pool,
    WorkerDied,
    gpu_pool,
    shared_pool,
)

# The name of inputs that a job only waits for: they are neither passed on nor part of its key.
WAITED_FOR = "after"


class JobFailed(Exception):
    """The cause has been logged."""


class Job(NamedTuple):
    key: str
    inputs: list[str]
    outputs: list[str]
    has_key_in_path: bool  # then earlier versions stay beside it, and it needs no record


class Jobs:
    def __init__(self, workflow: Any, results: Path) -> None:
        self._workflow, self.results, self.drafts = workflow, results, results / CACHE / "drafts"
        self.provenance = Provenance(results)
        self._by_wildcards: dict[object, Job] = {}
        self._by_output: dict[str, Job] = {}

    def path(self, output: Any, **wildcards: object) -> str:
        """A rule's output for these wildcards. The wildcard `key` is filled in."""
        names = {name: str(value) for name, value in wildcards.items()}
        return str(output).format(**names, key=self._job(output.rule, names).key)

    def name(self, path: str) -> str:
        return os.path.relpath(path, self.results)

    def rules(self) -> list[Any]:
        rules = (rule for rule in self._workflow.rules if rule.params.get("function"))
        return [rule for rule in rules if Path(rule.output[0]).is_relative_to(self.results)]

    def is_current(self, path: str) -> bool:
        record = os.path.exists(path) and self.provenance.record(self.name(path))
        return bool(record and record.key == self._producer(path).key)

    def stale(self, wanted: Iterable[str]) -> list[str]:
        """The recorded results that are not among `wanted` and its inputs, or have another key."""
        left = {one.name: one.key for one in self.provenance.records() if one.key}
        for job in self._upstream(wanted):
            for name in () if job.has_key_in_path else map(self.name, job.outputs):
                if left.get(name) == job.key:
                    del left[name]
            if not left:
                break
        return list(left)

    def clean(self, wanted: Iterable[str]) -> int:
        """Remove outdated results, and keyed files that `wanted` does not need."""
        keys = {job.key for job in self._upstream(wanted)}
        names = [one.name for one in self.provenance.records() if one.name.startswith(OUTDATED)]
        patterns = [one for rule in self.rules() for one in rule.output]
        for path in (self.results / CACHE).rglob("*"):
            match = next(filter(None, (pattern.match(str(path)) for pattern in patterns)), None)
            if match and match["key"] not in keys:
                names.append(self.name(str(path)))
        return sum(map(self.provenance.remove, names))

    def call(self, input: Any, output: Any, params: Any, log: Any, gpus: int = 0) -> None:
        """Call the rule's function with its inputs, parameters and outputs, each by its name."""
        arguments: dict[str, Any] = {
            name: Path(paths) if isinstance(paths, str) else list(map(Path, paths))
            for name, paths in input.items()
            if name != WAITED_FOR
        } | {name: one.value if isinstance(one, Keyed) else one for name, one in params.items()}
        function, log_file = arguments.pop("function"), Path(log[0])
        pool = gpu_pool() if gpus else shared_pool()
        try:
            with as_input_errors():
                self._run(pool, function, arguments, dict(output.items()), log_file)
        except (Interrupted, DiskFull) as error:
            logger.error(how_to_go_on(error))
            raise JobFailed("the cause is given above") from None
        except (InputError, CallFailed, WorkerDied) as error:
            cause = str(error).strip()
            with suppress(OSError), log_file.open("a", encoding="utf-8") as file:
                print(cause, file=file)
            logger.error(f"{function.partition(':')[2]} failed: {cause}\nLog: {log_file}")
            raise JobFailed("the cause is given above") from None

    def _run(
        self, pool: Pool, function: str, arguments: Mapping, outputs: Mapping, log: Path
    ) -> None:
        job = self._producer(first := next(iter(outputs.values())))
        if first not in job.outputs:
            raise InputError(f"{first} belongs to other settings or code. Run the study again.")
        self.drafts.mkdir(parents=True, exist_ok=True)
        folder = Path(tempfile.mkdtemp(dir=self.drafts))
        drafts = {name: folder / Path(path).name for name, path in outputs.items()}
        try:
            pool.call(function, {**arguments, **drafts}, log)
        finally:
            # That is the likely cause of an error, too.
            if changed := changed_files():
                raise InputError(f"{changed[0]} changed during this run. Run it again.")
        for name, path in outputs.items():
            if job.has_key_in_path:
                Path(path).parent.mkdir(parents=True, exist_ok=True)
                os.replace(drafts[name], path)
            else:
                self.provenance.publish(drafts[name], self.name(path), job.key)
        shutil.rmtree(folder, ignore_errors=True)

    def _job(self, rule: Any, wildcards: dict[str, str]) -> Job:
        identity = (rule.name, frozenset(wildcards.items()))
        if identity not in self._by_wildcards:

            def value(item: Any) -> Any:
                return rule.apply_input_function(item, wildcards)[0] if is_callable(item) else item

            params = {name: value(item) for name, item in rule.params.items()}
            inputs = {
                name: [found] if isinstance(found := value(item), str) else found
                for name, item in rule.input.items()
                if name != WAITED_FOR
            }
            paths = {
                name: [str(path).format(**wildcards) for path in found]
                for name, found in inputs.items()
            }
            keys = {name: [self._producer(one).key for one in paths[name]] for name in paths}
            code = code_key(f"{PACKAGE.name}.{params['function'].partition(':')[0]}")
            key = digest([code, wildcards, params, keys])
            outputs = [
                strip_wildcard_constraints(one).format(**wildcards, key=key) for one in rule.output
            ]
            job = Job(key, [*chain(*paths.values())], outputs, "key" in rule.wildcard_names)
            self._by_output |= dict.fromkeys(outputs, job)
            self._by_wildcards[identity] = job
        return self._by_wildcards[identity]

    def _producer(self, path: str) -> Job:
        if path in self._by_output:
            return self._by_output[path]
        rule = next(rule for rule in self.rules() if rule.is_producer(path))
        wildcards = rule.get_wildcards(path)
        return self._job(rule, {name: wildcards[name] for name in wildcards if name != "key"})

    def _upstream(self, paths: Iterable[str]) -> Iterator[Job]:
        seen = set()
        for path in paths:
            waiting = [path]
            while waiting:
                if (job := self._producer(str(waiting.pop()))).outputs[0] not in seen:
                    seen.add(job.outputs[0])
                    waiting += job.inputs
                    yield job
