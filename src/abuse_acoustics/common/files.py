"""Writing files whole, and naming them after users' text."""

import os
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# Separators, and what Snakemake, a shell or a scheduler would read as syntax.
_UNSAFE = re.compile(r"""[\x00-\x1f/\\{}\[\]$%'"`,=:;*?<>|&#!]|^[.~-]""")


def path_safe(name: str) -> str:
    """Percent-encode what cannot stand in a file name or a wildcard.

    >>> path_safe("Swiss German"), path_safe("Hindi/Urdu")
    ('Swiss German', 'Hindi%2FUrdu')
    """
    return _UNSAFE.sub(lambda match: f"%{ord(match[0]):02X}", name)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that becomes `path` in one step, so no reader sees half a file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid.uuid4().hex}{path.suffix}")
    try:
        yield scratch
        os.replace(scratch, path)
    finally:
        scratch.unlink(missing_ok=True)
