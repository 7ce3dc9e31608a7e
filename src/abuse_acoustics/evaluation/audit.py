"""Does the chosen model hear the voice, or only the level and the silence?"""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from abuse_acoustics.audio.variants import PERTURBED, REFITTED
from abuse_acoustics.common.tables import write_csv
from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.evaluation.cells import Evaluation
from abuse_acoustics.evaluation.columns import Columns
from abuse_acoustics.evaluation.estimates import Estimate, Interval, estimate_share
from abuse_acoustics.evaluation.leakage import left_out_ids
from abuse_acoustics.evaluation.metrics import CHANCE
from abuse_acoustics.evaluation.sample import sample_of
from abuse_acoustics.evaluation.scores import outputs_by_split, read_evaluation
from abuse_acoustics.splits.conditions import ALL
from abuse_acoustics.splits.split import Split

FLAGGED, PASSED, INCONCLUSIVE = "flagged", "passed", "inconclusive"
# A check is about whether the alteration accounts for this share of the margin over chance,
_SHARE_OF_MARGIN = 0.5
# or flips more than this share of decisions.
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
    *("flagged", "finding", "verdict", "why"),
]


def write_audit(
    evaluations: list[Path],
    fits: list[Path],
    clips: list[Clip],
    splits: list[Split],
    resamples: int,
    table: Path,
) -> None:
    """Variants start with the audio as it is. Fits go by split of `all`, variant and seed."""
    by_id, left_out = {clip.id: clip for clip in clips}, left_out_ids(clips)
    test = [by_id[clip] for split in splits for clip in split.test]
    outputs = outputs_by_split(fits, len(splits), len(fits) // len(splits))
    predicted = np.concatenate([found.predicted for found in outputs])
    scored = np.array([clip.id not in left_out for clip in test])
    sample = sample_of(test).where(scored)
    before, *perturbed = np.hsplit(predicted[scored], 1 + len(PERTURBED))
    flips = {
        variant: estimate_share(sample, after != before, resamples).interval
        for variant, after in zip(PERTURBED, perturbed, strict=True)
    }
    original, *refitted = map(read_evaluation, evaluations)
    write_csv(audit_table(original, dict(zip(REFITTED, refitted, strict=True)), flips), table)


def audit_table(
    original: Evaluation, refitted: Mapping[str, Evaluation], flips: Mapping[str, Interval]
) -> pd.DataFrame:
    rows = []
    for variant, evaluation in refitted.items():
        for condition, mean in evaluation.means.items():
            before, after = original.means[condition].uar, mean.uar
            verdict = refit_verdict(variant, before, after) if condition == ALL else ""
            rows.append(
                _row(variant, condition, verdict, after.interval.why)
                | {"original_uar": before.value}
                | after.interval.columns("uar")
                | after.minus(before).interval.columns("change")
            )
    rows += [
        _row(variant, ALL, flip_verdict(flipped), flipped.why) | flipped.columns("flipped")
        for variant, flipped in flips.items()
    ]
    return pd.DataFrame(rows, columns=_COLUMNS)


def refit_verdict(variant: str, before: Estimate, after: Estimate) -> str:
    """To pass, the interval must rule out what would be flagged. No comparison holds for NaN."""
    telling = _SHARE_OF_MARGIN * (before.value - CHANCE)
    if variant == "pauses_only":
        value, low, high = (end - CHANCE for end in after.interval[:3])
    else:
        value, low, high = before.minus(after).interval[:3]
    # A model that is not clearly over chance has no margin to account for.
    has_margin = before.interval.low > CHANCE
    if low > 0 and value >= telling and (has_margin or variant == "pauses_only"):
        return FLAGGED
    return PASSED if has_margin and high < telling else INCONCLUSIVE


def flip_verdict(flipped: Interval) -> str:
    if flipped.low > _TOLERATED_FLIPS:
        return FLAGGED
    return PASSED if flipped.high <= _TOLERATED_FLIPS else INCONCLUSIVE


def _row(variant: str, condition: str, verdict: str, why: str) -> Columns:
    finding = _FINDINGS[variant] if verdict == FLAGGED else ""
    return {
        "variant": variant,
        "condition": condition,
        "flagged": verdict == FLAGGED,
        "finding": finding,
        "verdict": verdict,
        "why": why,
    }
