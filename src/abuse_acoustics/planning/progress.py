"""Show how far a run is, and how long it still needs."""

import sys
import time

from tqdm import tqdm

_FORMAT = "{percentage:3.0f}% |{bar:20}| {desc}, {elapsed} so far, about {remaining} left"
_SECONDS_BETWEEN_LINES = 20


class Progress:
    """Jobs count by their expected time, since fits differ a thousandfold."""

    def __init__(self, expected_time: dict[int, float]) -> None:
        self._left, self._jobs = dict(expected_time), len(expected_time)
        self._total = sum(expected_time.values())
        self._started = self._shown = time.monotonic()
        self._is_terminal = sys.stderr.isatty()
        self._show()

    def finish(self, job: int) -> None:
        self._left.pop(job, None)
        is_due = time.monotonic() - self._shown > _SECONDS_BETWEEN_LINES
        if self._is_terminal or is_due or not self._left:
            self._show()

    def clear(self) -> None:
        """Make room for another message."""
        if self._is_terminal:
            print("\r\033[K", end="", file=sys.stderr, flush=True)

    def _show(self) -> None:
        self._shown = time.monotonic()
        line = tqdm.format_meter(
            max(self._total - sum(self._left.values()), 0),
            self._total,
            self._shown - self._started,
            prefix=f"{self._jobs - len(self._left)} of {self._jobs} jobs",
            bar_format=_FORMAT,
        )
        self.clear()
        end = "" if self._is_terminal and self._left else "\n"
        print(line, end=end, file=sys.stderr, flush=True)
