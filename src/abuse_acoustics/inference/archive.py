"""Weights as the bytes of an .npz file, which are the same whenever the weights are."""

import io
import zipfile

import numpy as np

from abuse_acoustics.models.estimators.base import Weights

_UNIX = 3


def pack(weights: Weights) -> bytes:
    """Arrays become .npy members, and bytes become members as they are."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, value in weights.items():
            is_file = isinstance(value, bytes)
            # Unlike np.savez, this records neither the time nor the system.
            member = zipfile.ZipInfo(name if is_file else f"{name}.npy")
            member.create_system, member.external_attr = _UNIX, 0o644 << 16
            content = value if is_file else _as_npy(value)
            archive.writestr(member, content, zipfile.ZIP_DEFLATED, compresslevel=1)
    return packed.getvalue()


def unpack(packed: bytes) -> Weights:
    with np.load(io.BytesIO(packed), allow_pickle=False) as archive:
        return dict(archive)


def _as_npy(array: np.ndarray) -> bytes:
    content = io.BytesIO()
    np.save(content, array, allow_pickle=False)
    return content.getvalue()
