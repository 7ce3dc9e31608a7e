"""What differs between Whisper and the wav2vec 2.0 family. The layers are transformers' own."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
import transformers
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.features.encoders.attention import WITHIN_CLIPS
from abuse_acoustics.features.encoders.checkpoint import Checkpoint

_ATTENTION = {"whisper": WITHIN_CLIPS, "wavlm": "eager"}


class Family(ABC):
    """A model that is cut off after `depth` layers."""

    model: Any
    layers: nn.ModuleList
    frame_samples: int
    longest_samples: int  # of one pass
    pads = False  # whether a batch's clips are brought to one length

    @abstractmethod
    def embed(self, signal: np.ndarray) -> Tensor:
        """Frames × hidden size. Always of one clip, since both families normalise over time."""

    @abstractmethod
    def transform(self, clips: list[Tensor]) -> None:
        """Run embedded clips through the layers together, whose hooks take what they need."""

    @abstractmethod
    def separate(self, batch: Tensor, lengths: list[int]) -> Sequence[Tensor]:
        """Each clip's own frames, of what a hook took."""

    @abstractmethod
    def neurons(self, layer: nn.Module) -> nn.Module:
        """The first half of the layer's feed-forward block."""

    def output(self, number: int) -> nn.Module:
        """The module whose output transformers gives as `hidden_states[number]`, from 1."""
        return self.layers[number - 1]


class Whisper(Family):
    def __init__(self, checkpoint: Checkpoint, depth: int, dtype: torch.dtype) -> None:
        # The decoder is two thirds of the weights, and is never run.
        no_decoder = {"decoder_layers": 0, "vocab_size": 1, "pad_token_id": 0}
        shallow = {"encoder_layers": depth, "num_hidden_layers": depth}  # A config may hold both.
        self.model = _load(checkpoint, dtype, **shallow, **no_decoder).encoder
        self.layers, self._full_depth = self.model.layers, checkpoint.depth
        self._spectrogram: Any = transformers.WhisperFeatureExtractor.from_dict(
            checkpoint.preprocessor | {"dither": 0.0}
        )
        self.frame_samples = 2 * checkpoint.preprocessor.get("hop_length", 160)
        self.longest_samples = self.frame_samples * self.model.max_source_positions

    def embed(self, signal: np.ndarray) -> Tensor:
        """The start of the stock forward pass, which itself insists on 30 s."""
        model, rate = self.model, self._spectrogram.sampling_rate
        mel = self._spectrogram(
            signal, sampling_rate=rate, padding="longest", device=model.device.type
        )
        frames = torch.as_tensor(mel.input_features).to(model.device, model.dtype)
        for convolution in (model.conv1, model.conv2):
            frames = nn.functional.gelu(convolution(frames))
        return frames[0].T + model.embed_positions.weight[: frames.shape[2]]

    def transform(self, clips: list[Tensor]) -> None:
        frames = torch.cat(clips)[None]
        for layer in self.layers:
            frames = layer(frames, list(map(len, clips)))
        self.model.layer_norm(frames)

    def separate(self, batch: Tensor, lengths: list[int]) -> Sequence[Tensor]:
        return batch[0].split(lengths)

    def neurons(self, layer: Any) -> nn.Module:
        return layer.fc1

    def output(self, number: int) -> nn.Module:
        return self.model.layer_norm if number == self._full_depth else super().output(number)


class Wav2Vec2(Family):
    """Also XLS-R, MMS, HuBERT and WavLM."""

    pads = True

    def __init__(self, checkpoint: Checkpoint, depth: int, dtype: torch.dtype) -> None:
        self.model = _load(checkpoint, dtype, num_hidden_layers=depth)
        self.layers = self.model.encoder.layers
        self._normaliser: Any = transformers.Wav2Vec2FeatureExtractor.from_dict(
            checkpoint.preprocessor
        )
        self.frame_samples = math.prod(self.model.config.conv_stride)
        # Attention's memory grows with the square of the length.
        self.longest_samples = 30 * checkpoint.sample_rate

    def embed(self, signal: np.ndarray) -> Tensor:
        model, rate = self.model, self._normaliser.sampling_rate
        values = self._normaliser(signal, sampling_rate=rate, return_tensors="pt").input_values
        convolved = model.feature_extractor(values.to(model.device, model.dtype))
        return first(model.feature_projection(convolved.transpose(1, 2)))[0]

    def transform(self, clips: list[Tensor]) -> None:
        real = [clip.new_ones(len(clip), dtype=torch.bool) for clip in clips]
        frames, is_real = (pad_sequence(one, batch_first=True) for one in (clips, real))
        self.model.encoder(frames, attention_mask=None if is_real.all() else is_real)

    def separate(self, batch: Tensor, lengths: list[int]) -> Sequence[Tensor]:
        return [frames[:length] for frames, length in zip(batch, lengths, strict=True)]

    def neurons(self, layer: Any) -> nn.Module:
        return layer.feed_forward.intermediate_dense


def load_family(checkpoint: Checkpoint, depth: int, dtype: torch.dtype) -> Family:
    return (Whisper if checkpoint.family == "whisper" else Wav2Vec2)(checkpoint, depth, dtype)


def first(output: Tensor | tuple[Tensor, ...]) -> Tensor:
    """Some families' modules give further values after the frames."""
    return output[0] if isinstance(output, tuple) else output


def _load(checkpoint: Checkpoint, dtype: torch.dtype, **changes: int) -> Any:
    """transformers never sees the folder: it can run nothing there, and reads no other weights."""
    transformers.logging.set_verbosity_error()  # It would list every weight that we leave out.
    transformers.logging.disable_progress_bar()
    config = transformers.CONFIG_MAPPING[checkpoint.family].from_dict(checkpoint.config | changes)
    architecture: Any = transformers.MODEL_MAPPING[type(config)]
    model, report = architecture.from_pretrained(
        None,
        config=config,
        state_dict=_weights(checkpoint),
        dtype=dtype,
        # Left open, either could have transformers download a kernel and run it.
        attn_implementation=_ATTENTION.get(checkpoint.family, "sdpa"),
        use_kernels=False,
        output_loading_info=True,
    )
    # transformers fills what is missing with random numbers.
    unused = ("decoder.", "masked_spec_embed")
    if missing := sorted(name for name in report["missing_keys"] if not name.startswith(unused)):
        raise InputError(f"The weights in {checkpoint.folder} lack {missing[0]}.")
    return model.eval()


def _weights(checkpoint: Checkpoint) -> dict[str, Tensor]:
    weights: dict[str, torch.Tensor] = {}
    for path in checkpoint.weight_files:
        try:
            if path.suffix == ".safetensors":
                weights |= load_file(path)
            else:
                weights |= torch.load(path, map_location="cpu", weights_only=True)
        except Exception as error:  # Each format has errors of its own.
            raise InputError(
                f"{path} is damaged, or holds more than weights ({type(error).__name__})."
            ) from None
    return {name: value for name, value in weights.items() if "decoder." not in name}
