"""Test each feature for a difference between the classes, language by language."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import mannwhitneyu
from statsmodels.stats.multitest import multipletests

from abuse_acoustics.common.tables import write_csv
from abuse_acoustics.features.language import LanguageRows

_FEATURES_AT_ONCE = 512


def compare_classes(languages: list[LanguageRows], table: Path) -> None:
    tests = [
        mann_whitney(language.read(), language.abusive()).assign(
            language=language.language, feature=language.names()
        )
        for language in languages
    ]
    write_csv(pd.concat(tests)[["language", "feature", "u", "p", "p_holm", "cles"]], table)


def mann_whitney(rows: np.ndarray, abusive: np.ndarray) -> pd.DataFrame:
    """Two-sided asymptotic tests of each column, Holm-corrected over the columns.

    CLES = U / (n₁ n₂) is the chance that an abusive clip has the higher value, ties counting half.
    """
    results = []
    for start in range(0, rows.shape[1], _FEATURES_AT_ONCE):
        values = rows[:, start : start + _FEATURES_AT_ONCE].astype(np.float64)
        results.append(mannwhitneyu(values[abusive], values[~abusive], method="asymptotic"))
    u, p = np.concatenate(results, axis=1)
    p[(rows == rows[0]).all(axis=0)] = 1.0
    pairs = int(abusive.sum()) * int((~abusive).sum())
    holm = multipletests(p, method="holm")[1]
    return pd.DataFrame({"u": u, "p": p, "p_holm": holm, "cles": u / pairs})
