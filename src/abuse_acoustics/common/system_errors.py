"""Say in plain words what the system refused."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager

from abuse_acoustics.common.errors import InputError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class DiskFull(InputError):
    """The message names the place, where the system does."""


@contextmanager
def as_input_errors(place: object = None) -> Iterator[None]:
    """Unlike an `OSError`, an `InputError` comes out of a worker as it is.

    A failed write does not name its file, so `place` says where the block writes.
    """
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        # tempfile tries to write into each folder that it knows, and keeps the cause to itself.
        if error.errno in _NO_ROOM or "No usable temporary directory" in str(error):
            where = f" for {place}" if place else ""
            raise DiskFull(f"There is no room left on the disk{where}.") from None
        raise InputError(str(error)) from None
