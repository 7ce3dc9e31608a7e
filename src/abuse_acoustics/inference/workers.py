"""As many workers as the cores and the memory allow."""

import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from abuse_acoustics.features.encoders.processors import has_gpu
from abuse_acoustics.inference.audio_settings import AudioSettings
from abuse_acoustics.runtime.resources import machine_mb
from abuse_acoustics.runtime.workers import Pool, shared_pool

# Each holds its own copy of the model in the GPU's memory.
_MOST_ON_A_GPU = 2


class Workers(Pool):
    """A part of the shared pool. However many maps are under way, only `count` calls run."""

    def __init__(self, audio: AudioSettings, seconds: Sequence[float], cores: int) -> None:
        copies = machine_mb() // audio.memory_mb(seconds)
        copies -= audio.has_encoder and "torch" in sys.modules  # This process may hold one too.
        self.count = max(1, min(cores, copies))
        if audio.has_encoder and has_gpu():
            self.count = min(self.count, _MOST_ON_A_GPU)
        self._free = threading.Semaphore(self.count)

    def results(
        self, function: str, calls: Iterable[dict[str, Any]]
    ) -> Iterator[tuple[dict[str, Any], Future[Any]]]:
        return self.map(function, calls, self.count)

    def call(self, function: str, arguments: dict[str, Any], log: Path | None = None) -> Any:
        with self._free:
            return shared_pool().call(function, arguments, log)
