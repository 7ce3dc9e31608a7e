"""Find a model by its folder or its name on the Hugging Face Hub, and download it once."""

import re
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.features.encoders.checkpoint import (
    CONFIG,
    PREPROCESSOR,
    PROCESSOR,
    WEIGHTS,
    Checkpoint,
)

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")


def require_libraries() -> None:
    if not all(map(find_spec, ("torch", "transformers", "huggingface_hub"))):
        raise InputError(
            "an encoder needs torch and transformers. In the project's folder, install them with: "
            f"{sys.executable} -m pip install --editable '.[encoders]'"
        )


def find_checkpoint(name: str, revision: str = "main") -> Checkpoint:
    """The network is asked only for a model that is not whole in the Hub's cache."""
    require_libraries()
    if (folder := Path(name).expanduser()).is_dir():
        return Checkpoint(folder.absolute())
    if not _HUB_NAME.fullmatch(name):
        raise InputError(f"'{name}' is neither a folder nor a name like openai/whisper-small.")
    return _cached(name, revision) or _download(name, revision)


def _cached(name: str, revision: str) -> Checkpoint | None:
    from huggingface_hub.constants import HF_HUB_CACHE

    # The Hub's documented layout. Its own look-up would make every run import an HTTP client.
    model = Path(HF_HUB_CACHE, f"models--{name.replace('/', '--')}")
    with suppress(OSError, InputError):
        branch = model / "refs" / revision
        commit = branch.read_text().strip() if branch.is_file() else revision
        checkpoint = Checkpoint(model / "snapshots" / commit, commit)
        if checkpoint.digest:
            return checkpoint
    return None


def _download(name: str, revision: str) -> Checkpoint:
    """Only settings and one copy of the weights: never a repository's code."""
    from huggingface_hub import errors, hf_hub_download

    print(f"Fetching {name}, once, from the Hugging Face Hub.", file=sys.stderr, flush=True)

    def fetch_first(*files: str) -> None:
        for file in files:
            with suppress(errors.RemoteEntryNotFoundError):
                hf_hub_download(name, file, revision=folder.name)
                return

    try:
        folder = Path(hf_hub_download(name, CONFIG, revision=revision)).parent
        checkpoint = Checkpoint(folder, folder.name)
        _ = checkpoint.family  # Refuses a model of another kind before its weights are fetched.
        fetch_first(PREPROCESSOR, PROCESSOR)
        fetch_first(*WEIGHTS)
        for path in checkpoint.weight_files:
            fetch_first(path.name)
    except InputError:
        raise
    except Exception as error:  # The Hub's client lets through those of its HTTP library.
        cause = str(error).strip().partition("\n")[0]
        raise InputError(
            f"'{name}' is not a folder, and could not be fetched from the Hugging Face Hub. Check "
            "the name and the network, or download it elsewhere and give its folder. "
            f"({type(error).__name__}: {cause})"
        ) from None
    return checkpoint
