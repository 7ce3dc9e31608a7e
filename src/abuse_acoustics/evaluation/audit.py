"""Does the chosen model hear the voice, or only the level and the silence?"""

from pathlib import Path

import numpy as np
import pandas as pd

from abuse_acoustics.common.tables import write_csv
from abuse_acoustics.evaluation.bootstrap import Estimate, pooled, resample
from abuse_acoustics.evaluation.metrics import CHANCE
from abuse_acoustics.evaluation.scores import TestClips, read_evaluation, read_outcome
from abuse_acoustics.models.conditions import ALL, conditions

# A check is flagged when it clearly accounts for this share of the margin over chance,
_SHARE_OF_MARGIN = 0.5
# or when clearly more than this share of decisions flips.
_TOLERATED_FLIPS = 0.1
_FINDINGS = {
    "level_normalised": "The model relies on recording level.",
    "speech_only": "The model relies on the pauses, or on how much silence a clip holds.",
    "pauses_only": "The pauses alone tell the classes apart, without any speech.",
    "louder": "Many decisions flip when clips are 6 dB louder.",
    "quieter": "Many decisions flip when clips are 6 dB quieter.",
    "padded": "Many decisions flip when clips are padded with silence.",
}
_COLUMNS = [
    *("variant", "condition", "original_uar", "uar", "uar_low", "uar_high"),
    *("change", "change_low", "change_high", "flipped", "flipped_low", "flipped_high"),
    *("flagged", "finding"),
]


def write_audit(
    original: Path,
    refitted: dict[str, Path],
    original_fits: list[Path],
    perturbed_fits: dict[str, list[Path]],
    clips: TestClips,
    draws: int,
    table: Path,
) -> None:
    """`original` and `refitted` are evaluations; the fits are the `all` model's, by seed."""
    before = read_evaluation(original).uar
    rows = [
        {"variant": variant, "condition": condition, "original_uar": before[condition].value}
        | after.columns("uar")
        | after.lead_columns(before[condition], "change")
        | _verdict(variant, condition == ALL and _explains(variant, before[condition], after))
        for variant, path in refitted.items()
        for condition, after in read_evaluation(path).uar.items()
    ]
    for variant, fits in perturbed_fits.items():
        flipped = _flipped(original_fits, fits, clips, draws)
        rows.append(
            {"variant": variant, "condition": ALL}
            | flipped.columns("flipped")
            | _verdict(variant, flipped.interval()[0] > _TOLERATED_FLIPS)
        )
    write_csv(pd.DataFrame(rows, columns=_COLUMNS), table)


def _explains(variant: str, before: Estimate, after: Estimate) -> bool:
    telling = _SHARE_OF_MARGIN * (before.value - CHANCE)
    if variant == "pauses_only":
        return after.interval()[0] > CHANCE and after.value - CHANCE >= telling
    drop = before.lead_columns(after)
    return drop["lead_low"] > 0 and drop["lead"] >= telling


def _verdict(variant: str, flagged: bool) -> dict[str, object]:
    return {"flagged": flagged, "finding": _FINDINGS[variant] if flagged else ""}


def _flipped(before: list[Path], after: list[Path], clips: TestClips, draws: int) -> Estimate:
    condition = conditions(list(clips))[-1]
    pairs = [
        [read_outcome(path, condition, clips).predicted for path in pair]
        for pair in zip(before, after, strict=True)
    ]
    return pooled(
        resample(tested, np.column_stack([old[name] != new[name] for old, new in pairs]), draws)
        for name, tested in clips.items()
    ).estimate("share_called")
