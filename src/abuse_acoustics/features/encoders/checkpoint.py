"""A pretrained model's files: where they lie, what they describe, and their digest."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.common.files import replacing
from abuse_acoustics.runtime.keys import digest, file_digest, watch

CONFIG, PREPROCESSOR = "config.json", "preprocessor_config.json"
# Where newer fine-tuned models keep the preprocessor's settings.
PROCESSOR = "processor_config.json"
# In order of preference. An index lists the files of a model that is split.
WEIGHTS = (
    *("model.safetensors", "model.safetensors.index.json"),
    *("pytorch_model.bin", "pytorch_model.bin.index.json"),
)
_MODEL_TYPES = ("whisper", "wav2vec2", "hubert", "wavlm")


@dataclass(frozen=True)
class Checkpoint:
    """A folder as transformers' `save_pretrained` writes it."""

    folder: Path
    commit: str = ""  # on the Hub, for a model that came from there

    @cached_property
    def config(self) -> dict[str, Any]:
        config = self._json(CONFIG)
        if (kind := config.get("model_type")) not in _MODEL_TYPES:
            raise InputError(
                f"the model is of type '{kind}', not one of {', '.join(_MODEL_TYPES)}."
            )
        return config

    @cached_property
    def preprocessor(self) -> dict[str, Any]:
        processor = self._json(PROCESSOR) if (self.folder / PROCESSOR).is_file() else {}
        return processor.get("feature_extractor") or self._json(PREPROCESSOR)

    @cached_property
    def weight_files(self) -> list[Path]:
        name = next((name for name in WEIGHTS if (self.folder / name).is_file()), WEIGHTS[0])
        names = set(self._json(name)["weight_map"].values()) if name.endswith(".json") else {name}
        return [self.folder / name for name in sorted(names)]

    @cached_property
    def digest(self) -> str:
        """The same for every copy of a model, under any name."""
        weights = [_remembered_digest(self._existing(path)) for path in self.weight_files]
        return digest([self.config, self.preprocessor, weights])

    @property
    def family(self) -> str:
        return self.config["model_type"]

    @property
    def sample_rate(self) -> int:
        return self.preprocessor.get("sampling_rate", 16_000)

    @property
    def depth(self) -> int:
        return self.config["encoder_layers" if self.family == "whisper" else "num_hidden_layers"]

    @property
    def hidden_size(self) -> int:
        return self.config["d_model" if self.family == "whisper" else "hidden_size"]

    @property
    def neurons(self) -> int:
        """The width of a layer's feed-forward block."""
        return self.config["encoder_ffn_dim" if self.family == "whisper" else "intermediate_size"]

    def _json(self, name: str) -> dict[str, Any]:
        path = self._existing(self.folder / name)
        try:
            return json.loads(path.read_bytes())
        except ValueError as error:
            raise InputError(f"{path} is damaged ({error}).") from None

    def _existing(self, path: Path) -> Path:
        if not path.is_file():
            raise InputError(f"{self.folder} holds no {path.name}, so it is not a whole model.")
        return watch(path)  # Not before: a missing file may be fetched next.


def _remembered_digest(path: Path) -> str:
    """Every run asks for it, and reading a gigabyte takes seconds."""
    from huggingface_hub.constants import HF_ASSETS_CACHE

    status = path.stat()
    # Unlike the time of modification, the time of change cannot be set back.
    state = [os.path.realpath(path), status.st_size, status.st_mtime_ns, status.st_ctime_ns]
    note = Path(HF_ASSETS_CACHE, "abuse-acoustics", digest(state))
    with suppress(OSError):
        if remembered := note.read_text():
            return remembered
    found = file_digest(path)
    with suppress(OSError), replacing(note) as scratch:
        scratch.write_text(found)
    return found
