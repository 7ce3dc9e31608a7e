"""A pretrained speech encoder's layers, pooled over time: `{encoder: openai/whisper-small}`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from abuse_acoustics.common.cost import WORKER_MB, Cost
from abuse_acoustics.common.errors import InputError
from abuse_acoustics.common.text import suggestion
from abuse_acoustics.features.encoders.checkpoint import Checkpoint
from abuse_acoustics.features.encoders.fetching import find_checkpoint
from abuse_acoustics.features.encoders.processors import has_bfloat16, has_gpu
from abuse_acoustics.features.extractors.base import Audio, Extractor, PartMaker

if TYPE_CHECKING:
    from abuse_acoustics.features.encoders.network import Network

_POOLINGS, _PRECISIONS = ("mean", "peak"), ("auto", "bfloat16", "float32")
_LIBRARIES_MB = 400  # torch and transformers
_CUDA_MB = 600  # of the machine's memory, not the GPU's


@dataclass(frozen=True)
class Encoder(Extractor):
    checkpoint: Checkpoint = field(kw_only=True)
    # None: where there is one. Kept out of `settings`, which go with a model to other machines.
    gpu: bool | None = field(kw_only=True)

    version = 2
    libraries = ("transformers",)  # It defines the layers. Another torch only rounds otherwise.
    options = ("layers", "pooling", "precision", "gpu", "revision", "digest")
    batch_seconds = 300

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any], sample_rate: int, part: PartMaker) -> Self:
        pooling = _choice(settings, "pooling", _POOLINGS)
        if not isinstance(gpu := settings.get("gpu"), bool | None):
            raise InputError("'gpu' must be true or false.")
        precision = _choice(settings, "precision", _PRECISIONS)
        name = str(settings["encoder"]).strip()
        checkpoint = find_checkpoint(name, str(settings.get("revision") or "main"))
        if (wanted := str(settings.get("digest", checkpoint.digest))) != checkpoint.digest:
            raise InputError(
                f"the encoder {name} has the digest {checkpoint.digest}, but only the one with "
                f"{wanted} gives the right features."
            )
        if precision == "auto":  # wav2vec 2.0's last layers magnify bfloat16's rounding.
            is_fast = _wants_gpu(gpu) or has_bfloat16()
            precision = "bfloat16" if is_fast and checkpoint.family == "whisper" else "float32"
        decided = {
            "encoder": name if checkpoint.commit else str(checkpoint.folder),
            "revision": checkpoint.commit or None,
            "digest": checkpoint.digest,
            "layers": _layers(settings.get("layers"), checkpoint.depth, int(pooling == "peak")),
            "pooling": pooling,
            "precision": precision,
        }
        return cls(decided, checkpoint.sample_rate, checkpoint=checkpoint, gpu=gpu)

    @property
    def title(self) -> str:
        return self.checkpoint.family

    @property
    def has_named_features(self) -> bool:
        return False

    @cached_property
    def names(self) -> list[str]:
        layers, pooling = self.settings["layers"], self.settings["pooling"]
        units = range(self.width // len(layers))
        return [f"layer{layer}_{pooling}_{unit}" for layer in layers for unit in units]

    @property
    def width(self) -> int:
        model = self.checkpoint
        return len(self.settings["layers"]) * (
            model.hidden_size if self._is_mean else model.neurons
        )

    @property
    def deciding_settings(self) -> Mapping[str, Any]:
        return {name: self.settings[name] for name in ("digest", "layers", "pooling", "precision")}

    def extract(self, samples: np.ndarray) -> np.ndarray:
        return self._network().vectors([samples])[0]

    @classmethod
    def extract_together(
        cls, extractors: Sequence[Self], clips: Sequence[np.ndarray]
    ) -> list[list[np.ndarray]]:
        return [extractor._network().vectors(clips) for extractor in extractors]

    def timeline(
        self, audio: Audio, shap: np.ndarray, slopes: np.ndarray | None
    ) -> np.ndarray | None:
        """A peak's value belongs to its frame, and a mean's to all frames by their part in it."""
        if self._is_mean and slopes is None:
            return None
        frames = self._network().frames(audio[self.sample_rate])
        if not self._is_mean:
            is_peak = frames == frames.max(axis=0)  # Frames that tie share the value.
            return is_peak @ (shap / is_peak.sum(axis=0))
        pushes = frames @ np.asarray(slopes, np.float64)
        return (shap.sum() + pushes - pushes.mean()) / len(frames)

    def cost(self, seconds: Sequence[float]) -> Cost:
        """On a processor without bfloat16, which is also what a node may turn out to have."""
        # A pass takes 20 to 30 s of audio, and wav2vec 2.0's convolutions are wide.
        audio_mb = 20 * min(max(20, *seconds), 30) + max(seconds) / 4
        # Weights are held twice while they load.
        memory_mb = int(WORKER_MB + self.resident_mb + 4 * self._million_weights + audio_mb)
        work = 0.001 * self._million_weights * sum(seconds)
        gpus = int(_wants_gpu(self.gpu))
        return Cost(work, memory_mb + gpus * _CUDA_MB, gpus)

    @property
    def resident_mb(self) -> int:
        return int(_LIBRARIES_MB + 4 * self._million_weights)

    @property
    def _million_weights(self) -> float:
        model = self.checkpoint
        per_layer = 4 * model.hidden_size**2 + 2 * model.hidden_size * model.neurons
        return 10 + max(1, *self.settings["layers"]) * per_layer / 1e6

    @property
    def _is_mean(self) -> bool:
        return self.settings["pooling"] == "mean"

    def _network(self) -> Network:
        from abuse_acoustics.features.encoders.network import loaded_network

        digest, layers, pooling, precision = self.deciding_settings.values()
        folder, may_use_gpu = self.checkpoint.folder, self.gpu is not False
        return loaded_network(folder, digest, tuple(layers), pooling, precision, may_use_gpu)


def _wants_gpu(setting: bool | None) -> bool:
    return has_gpu() if setting is None else setting


def _choice(settings: Mapping[str, Any], name: str, choices: Sequence[str]) -> str:
    if (given := settings.get(name, choices[0])) not in choices:
        raise InputError(f"unknown {name} '{given}'. {suggestion(str(given), choices)}")
    return given


def _layers(given: Any, depth: int, lowest: int) -> list[int]:
    """By default, two early layers for tone and the last for words.

    >>> _layers(None, 12, 1), _layers(None, 6, 1), _layers([-1, 3], 12, 0), _layers(4, 12, 0)
    ([3, 4, 12], [2, 3, 6], [3, 12], [4])
    """
    if given is None:
        early = -(-depth // 4)
        return sorted({early, min(early + 1, depth), depth})
    numbers = given if isinstance(given, list) else [given]
    allowed = [*range(lowest, depth + 1), *range(-depth, 0)]
    if not numbers or any(type(number) is not int or number not in allowed for number in numbers):
        raise InputError(f"'layers' must list numbers from {lowest} to {depth}, not {given}.")
    return sorted({number % (depth + 1) for number in numbers})
