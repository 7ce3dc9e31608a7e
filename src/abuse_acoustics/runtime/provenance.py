"""What a results folder knows of its own files: who wrote them, under which key, with what bytes.

Snakemake keeps such records in the working folder, by the spelling of each path.
"""

import fcntl
import json
import os
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.common.files import replacing
from abuse_acoustics.runtime.keys import digest, file_digest

CACHE, OUTDATED, PROVENANCE = ".cache", "outdated", ".provenance"


class Record(NamedTuple):
    name: str  # the path within the results folder
    key: str
    content: str


class Provenance:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def records(self) -> list[Record]:
        files = (self.folder / PROVENANCE / "files").glob("[!.]*")
        return [record for file in files if (record := _read(file))]

    def record(self, name: str) -> Record | None:
        return _read(self._record_path(name))

    def is_foreign(self, name: str) -> bool:
        """Whether something lies there that we did not write, or that was edited since."""
        path = self.folder / name
        if not os.path.lexists(path):
            return False
        record = self.record(name)
        return not (record and path.is_file() and record.content == file_digest(path))

    def refuse_foreign(self, names: Iterable[str]) -> None:
        if foreign := [f"- {self.folder / name}\n" for name in names if self.is_foreign(name)]:
            raise InputError(
                "The workflow did not write these files, or they were edited since, and its own "
                f"results have the same paths:\n{''.join(sorted(foreign))}"
                "Rename, move or delete them, or name another folder with results=DIR."
            )

    def lock(self) -> None:
        """Until this process ends, however it ends."""
        (self.folder / PROVENANCE).mkdir(parents=True, exist_ok=True)
        descriptor = os.open(self.folder / PROVENANCE / "lock", os.O_RDWR | os.O_CREAT, 0o666)
        with suppress(OSError):  # Some cluster file systems have no locks.
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise InputError(f"Another run is writing to {self.folder}. Wait for it.") from None

    def publish(self, draft: Path, name: str, key: str) -> None:
        """Make a file a result. Its record comes first, so that a kill leaves no stranger."""
        self.refuse_foreign([name])
        with replacing(self._record_path(name)) as scratch:
            scratch.write_text(json.dumps(Record(name, key, file_digest(draft))))
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        os.replace(draft, self.folder / name)
        self.remove(f"{OUTDATED}/{name}")

    def set_aside(self, name: str, below: str = "") -> None:
        if (self.folder / name).is_file():
            places = (Path(OUTDATED, below, str(number or ""), name) for number in count())
            place = next(place for place in map(str, places) if not self.is_foreign(place))
            self.publish(self.folder / name, place, key="")
        self.remove(name)

    def remove(self, name: str) -> int:
        """Remove a file if it is ours, and folders that this empties. Returns the bytes freed."""
        path, size = self.folder / name, 0
        if not name.startswith(f"{CACHE}/") and self.is_foreign(name):
            return 0
        if path.is_file():
            size = path.stat().st_size
            path.unlink()
        self._record_path(name).unlink(missing_ok=True)
        for parent in Path(name).parents[:-1]:
            with suppress(OSError):
                (self.folder / parent).rmdir()
        return size

    def _record_path(self, name: str) -> Path:
        return self.folder / PROVENANCE / "files" / digest(name)


def _read(path: Path) -> Record | None:
    with suppress(FileNotFoundError, ValueError):
        return Record(*json.loads(path.read_bytes()))
    return None
