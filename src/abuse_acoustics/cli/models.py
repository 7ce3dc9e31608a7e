"""Load a saved model for a command."""

import sys
import warnings
from pathlib import Path

from abuse_acoustics.inference.detector import Detector


def load_detector(
    model: Path,
    reference: list[str] | None,
    cores: int | None,
    trust: list[str],
    encoder: str | None,
) -> Detector:
    """Warnings become plain lines, apart from the model's notice, which each command places."""
    with warnings.catch_warnings(record=True) as caught:
        detector = Detector.load(model, reference, cores, trust, encoder)
    for message in dict.fromkeys(str(one.message) for one in caught):
        if message != detector.notice:
            print(message, file=sys.stderr)
    return detector
