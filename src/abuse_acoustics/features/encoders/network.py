"""Run clips through an encoder, and pool the frames of some of its layers."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.attention import SDPBackend, sdpa_kernel

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.features.encoders.checkpoint import Checkpoint
from abuse_acoustics.features.encoders.emulation import EmulatedBfloat16
from abuse_acoustics.features.encoders.families import first, load_family
from abuse_acoustics.features.encoders.processors import has_bfloat16

# Frames in a batch, padding included. Beyond this, a processor gains nothing.
_BATCH_FRAMES = {"cpu": 1_000, "cuda": 12_000}
_MOST_PADDING = 0.15


class Network:
    def __init__(
        self,
        checkpoint: Checkpoint,
        layers: tuple[int, ...],
        pooling: str,
        precision: str,
        may_use_gpu: bool,
    ) -> None:
        self._is_mean = pooling == "mean"
        self._device = "cuda" if may_use_gpu and torch.cuda.is_available() else "cpu"
        self._family = family = load_family(checkpoint, max(1, *layers), getattr(torch, precision))
        family.model.to(self._device)
        # In bfloat16, padding can move a vector by a tenth.
        goes_alone = precision == "bfloat16" and family.pads
        self._batch_frames = 0 if goes_alone else _BATCH_FRAMES[self._device]
        is_emulated = precision == "bfloat16" and not self._has_bfloat16()
        self._arithmetic = EmulatedBfloat16 if is_emulated else nullcontext
        self._caught: list[Tensor] = []
        for number in layers:  # They ascend, so the hooks are called in their order.
            if number == 0:
                family.layers[0].register_forward_pre_hook(lambda _, given: self._catch(given))
            else:
                layer = family.layers[number - 1]
                module = family.output(number) if self._is_mean else family.neurons(layer)
                module.register_forward_hook(lambda _, given, output: self._catch(output))

    @torch.inference_mode()
    def vectors(self, clips: Sequence[np.ndarray]) -> list[np.ndarray]:
        """One for each clip of int16 samples."""
        pieces = [(index, piece) for index, clip in enumerate(clips) for piece in self._cut(clip)]
        pieces.sort(key=lambda item: -len(item[1]))
        pooled: list[list[Tensor]] = [[] for _ in clips]
        counts = [0] * len(clips)
        for (index, _), layers in zip(pieces, self._run([one for _, one in pieces]), strict=True):
            pooled[index].append(torch.cat([self._pool(frames) for frames in layers]))
            counts[index] += len(layers[0])
        return [
            (self._pool(torch.stack(own)) / (count if self._is_mean else 1)).cpu().numpy()
            for own, count in zip(pooled, counts, strict=True)
        ]

    @torch.inference_mode()
    def frames(self, clip: np.ndarray) -> np.ndarray:
        """Frames × features: what `vectors` pools. They are evenly spread over the clip."""
        pieces = [torch.cat(layers, dim=1) for layers in self._run(self._cut(clip))]
        return torch.cat(pieces).float().cpu().numpy()

    def _pool(self, frames: Tensor) -> Tensor:
        return frames.sum(0, dtype=torch.float32) if self._is_mean else frames.amax(0).float()

    def _cut(self, clip: np.ndarray) -> list[np.ndarray]:
        """Into equal pieces, so that none is left with too little to hear."""
        return np.array_split(clip, -(-len(clip) // self._family.longest_samples))

    def _run(self, pieces: list[np.ndarray]) -> Iterator[tuple[Tensor, ...]]:
        """Each piece's own frames in each layer. Pieces come longest first."""
        for batch in self._batches(pieces):
            self._caught = []
            with self._arithmetic(), _without_cudnn():
                embedded = [self._family.embed(piece / np.float32(32768)) for piece in batch]
                self._family.transform(embedded)
            caught, self._caught, lengths = self._caught, [], list(map(len, embedded))
            yield from zip(*(self._family.separate(one, lengths) for one in caught), strict=True)

    def _batches(self, pieces: list[np.ndarray]) -> Iterator[list[np.ndarray]]:
        room, batch = self._batch_frames * self._family.frame_samples, pieces[:1]
        for piece in pieces[1:]:
            longest = len(batch[0])
            is_wasteful = self._family.pads and len(piece) < (1 - _MOST_PADDING) * longest
            if is_wasteful or (len(batch) + 1) * longest > room:
                yield batch
                batch = []
            batch.append(piece)
        yield batch

    def _catch(self, output: Tensor | tuple[Tensor, ...]) -> None:
        self._caught.append(first(output))

    def _has_bfloat16(self) -> bool:
        if self._device == "cuda":
            return torch.cuda.is_bf16_supported(including_emulation=False)
        return has_bfloat16()


@contextmanager
def _without_cudnn() -> Iterator[None]:
    """It plans anew for each length, at ten times the work's cost, and drops 13 bits of float32."""
    others = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]
    with torch.backends.cudnn.flags(enabled=False), sdpa_kernel(others):
        yield


@cache
def loaded_network(
    folder: Path,
    digest: str,
    layers: tuple[int, ...],
    pooling: str,
    precision: str,
    may_use_gpu: bool,
) -> Network:
    """A warm worker loads each model once."""
    if (checkpoint := Checkpoint(folder)).digest != digest:
        raise InputError(f"The encoder in {folder} changed while it was in use. Start again.")
    return Network(checkpoint, layers, pooling, precision, may_use_gpu)
