"""Test each feature for a difference between the classes, language by language."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import mannwhitneyu

from abuse_acoustics.analysis.speaker_ranks import speaker_p
from abuse_acoustics.analysis.stand_ins import TestedSets, rows_to_test
from abuse_acoustics.common.tables import write_csv
from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.evaluation.holm import holm
from abuse_acoustics.evaluation.sample import sample_of

_FEATURES_AT_ONCE = 512
_COLUMNS = ["language", "feature", "u", "p", "p_holm", "cles", "p_speakers", "p_speakers_holm"]


def compare_classes(
    features: list[Path],
    selection: list[Path],
    tested_sets: TestedSets,
    clips: list[Clip],
    table: Path,
) -> None:
    tests = [
        compare_clips(language.read(), language.clips).assign(
            language=language.language, feature=language.names()
        )
        for language in rows_to_test(features, selection, tested_sets, clips)
    ]
    write_csv(pd.concat(tests)[_COLUMNS], table)


def compare_clips(rows: np.ndarray, clips: Sequence[Clip]) -> pd.DataFrame:
    """The paper's tests of one language and, where its speakers are known, tests by speaker."""
    sample = sample_of(clips)
    tests = mann_whitney(rows, sample.abusive)
    if not sample.has_speaker.any():
        return tests.assign(p_speakers=np.nan, p_speakers_holm=np.nan)
    p = tests["p"].to_numpy()
    if sample.unit.max() + 1 < len(clips):
        parts = [speaker_p(part, sample.abusive, sample.unit) for part in _in_parts(rows)]
        # Speakers never hold more evidence than their clips would if those were independent.
        p = np.maximum(p, np.concatenate(parts))
    return tests.assign(p_speakers=p, p_speakers_holm=holm(p))


def has_too_few_speakers(clips: Sequence[Clip], features: int, alpha: float) -> bool:
    """Whether even a feature that equals the label would fail Holm's correction."""
    label = np.array([[clip.abusive] for clip in clips], np.float32)
    return bool(compare_clips(label, clips)["p_speakers"][0] * features >= alpha)


def mann_whitney(rows: np.ndarray, abusive: np.ndarray) -> pd.DataFrame:
    """Two-sided asymptotic tests of each column, Holm-corrected over the columns.

    CLES = U / (n₁ n₂) is the chance that an abusive clip has the higher value, ties counting half.
    """
    results = []
    for part in _in_parts(rows):
        values = part.astype(np.float64)
        results.append(mannwhitneyu(values[abusive], values[~abusive], method="asymptotic"))
    u, p = np.concatenate(results, axis=1)
    p[(rows == rows[0]).all(axis=0)] = 1.0
    pairs = int(abusive.sum()) * int((~abusive).sum())
    return pd.DataFrame({"u": u, "p": p, "p_holm": holm(p), "cles": u / pairs})


def _in_parts(rows: np.ndarray) -> list[np.ndarray]:
    return np.hsplit(rows, range(_FEATURES_AT_ONCE, rows.shape[1], _FEATURES_AT_ONCE))
