"""Abusive speech through acoustic features: the logic behind the workflow.

The public names are `Detector`, `Decision` and `InputError`.
"""

from typing import TYPE_CHECKING, Any

from abuse_acoustics.common.errors import InputError

if TYPE_CHECKING:
    from abuse_acoustics.inference.detector import Decision, Detector

__all__ = ["Decision", "Detector", "InputError"]


def __getattr__(name: str) -> Any:
    """Import the detector on first use, so that the command and the workers start quickly."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from abuse_acoustics.inference import detector

    return getattr(detector, name)
