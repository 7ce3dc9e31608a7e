"""Abusive speech through acoustic features: the logic behind the workflow.

The public names are those in `__all__`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from abuse_acoustics.common.errors import InputError

if TYPE_CHECKING:
    from abuse_acoustics.inference.decisions import (
        Decision,
        Driver,
        Moment,
        Stretch,
        merge_stretches,
    )
    from abuse_acoustics.inference.detector import Detector

__all__ = ["Decision", "Detector", "Driver", "InputError", "Moment", "Stretch", "merge_stretches"]


def __getattr__(name: str) -> Any:
    """Import on first use, so that the command and the workers start quickly."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = "detector" if name == "Detector" else "decisions"
    return getattr(import_module(f"{__name__}.inference.{module}"), name)
