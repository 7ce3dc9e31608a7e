"""Read from a clip's features whether openSMILE found any voice in it."""

from collections.abc import Sequence

import numpy as np

# Between them these cover every set; each is zero when no frame has a pitch.
_PITCH_FEATURES = (
    "F0semitoneFrom27.5Hz_sma3nz_amean",
    "F0final_sma_amean",
    "F0_sma_amean",
)


def is_voiced(rows: np.ndarray, names: Sequence[str]) -> np.ndarray:
    column = next(names.index(name) for name in _PITCH_FEATURES if name in names)
    return rows[:, column] > 0
