"""Run openSMILE on samples in memory. Training and scoring both come through here."""

import importlib.util
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from abuse_acoustics.common.errors import UnusableAudio
from abuse_acoustics.features.smile.config import SOURCE, build_config, sink_name
from abuse_acoustics.features.smile.sets import COMPARE, EGEMAPS, SMILE_SETS

# The one pair whose shared pass is tested to give stock openSMILE's bits.
_ONE_PASS = (EGEMAPS, COMPARE)


def extract(samples: np.ndarray, rate: int, sets: Sequence[str]) -> dict[str, np.ndarray]:
    """The float32 functionals of int16 samples, for each of openSMILE's named sets."""
    passes: list[tuple[str, ...]] = [(name,) for name in sets]
    if set(_ONE_PASS) <= set(sets):
        passes = [_ONE_PASS, *((name,) for name in sets if name not in _ONE_PASS)]
    return {
        name: values
        for names in passes
        for name, values in zip(names, _run(samples, rate, names), strict=True)
    }


@cache
def feature_names(smile_set: str) -> list[str]:
    sink = sink_name(0)
    with _instance((smile_set,), 16_000) as smile:
        width = smile.external_sink_get_num_elements(sink)
        return [smile.external_sink_get_element_name(sink, index) for index in range(width)]


def _run(samples: np.ndarray, rate: int, sets: tuple[str, ...]) -> list[np.ndarray]:
    received: list[list[np.ndarray]] = [[] for _ in sets]
    with _instance(sets, rate) as smile:
        for index, vectors in enumerate(received):
            smile.external_sink_set_callback(
                sink_name(index), lambda vector, into=vectors: into.append(vector.copy())
            )
        smile.external_audio_source_write_data(SOURCE, samples.tobytes())
        smile.external_audio_source_set_eoi(SOURCE)
        smile.run()
    for name, vectors in zip(sets, received, strict=True):
        if not vectors or not np.isfinite(vectors[0]).all():
            raise UnusableAudio(f"gives no finite {name} values")
    return [vectors[0] for vectors in received]


@contextmanager
def _instance(sets: tuple[str, ...], rate: int) -> Iterator[Any]:
    smile = _binding().OpenSMILE()
    with tempfile.NamedTemporaryFile(suffix=".conf") as config:
        config.write(_config(sets, rate))
        config.flush()
        smile.initialize(config.name, options={})
    try:
        yield smile
    finally:
        smile.free()


@cache
def _config(sets: tuple[str, ...], rate: int) -> bytes:
    config_files = [SMILE_SETS[name].config_file for name in sets]
    return build_config(_core_folder() / "config", config_files, rate).encode("latin-1")


@cache
def _binding() -> ModuleType:
    """opensmile.core.lib alone: importing its package costs each worker a second."""
    spec = importlib.util.spec_from_file_location("smile_binding", _core_folder() / "lib.py")
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _core_folder() -> Path:
    spec = importlib.util.find_spec("opensmile")
    assert spec and spec.origin
    return Path(spec.origin).parent / "core"
