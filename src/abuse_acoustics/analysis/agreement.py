"""SHAP's ranking of features, and how far it agrees with the Mann-Whitney tests."""

import warnings
from pathlib import Path

import numpy as np
import pandas as pd

from abuse_acoustics.analysis.shap_values import read_shap
from abuse_acoustics.analysis.stand_ins import TestedSets, why_not_compared
from abuse_acoustics.common.tables import read_csv, write_csv
from abuse_acoustics.features.names import readable

# With no important feature, the overlap is still taken over this many, as in the beeswarm.
_FEWEST_COMPARED = 20


def tabulate_shap(shards: list[Path], table: Path) -> None:
    values = read_shap(shards)
    write_csv(pd.DataFrame({"feature": values.names, "mean_abs_shap": values.mean_abs}), table)


def compare_shap_with_tests(
    shards: list[Path],
    tests: Path,
    important: Path,
    selection: list[Path],
    tested_sets: TestedSets,
    table: Path,
    summary: Path,
) -> None:
    values, why = read_shap(shards), why_not_compared(selection, tested_sets)
    features = pd.DataFrame({"feature": values.names, "name": map(readable, values.names)})
    features["mean_abs_shap"] = values.mean_abs
    features["shap_rank"] = (
        features["mean_abs_shap"].rank(ascending=False, method="first").astype(int)
    )
    features["shap_direction"] = _directions(values.rows, values.shap)
    features["mean_cles"] = features["feature"].map(
        read_csv(tests).groupby("feature")["cles"].mean()
    )
    features["important"] = features["feature"].isin(read_csv(important)["feature"])
    features = features.sort_values("shap_rank")
    write_csv(features.head(0) if why else features, table)

    top = features.head(max(features["important"].sum(), _FEWEST_COMPARED))
    with warnings.catch_warnings(action="ignore"):  # A constant column has no correlation.
        effect = (features["mean_cles"] - 0.5).abs()
        correlation = features["mean_abs_shap"].corr(effect, method="spearman")
    agreement = {
        "important": features["important"].sum(),
        "shap_top": len(top),
        "overlap": top["important"].sum(),
        "rank_correlation": correlation,
    }
    about = {"shap_clips": len(values.shap), "shap_method": values.method, "why": why}
    write_csv(pd.DataFrame([(dict.fromkeys(agreement) if why else agreement) | about]), summary)


def _directions(rows: np.ndarray, shap: np.ndarray) -> np.ndarray:
    """Whether higher or lower values push towards abusive, by rank so that outliers do not rule."""
    ranks = pd.DataFrame(rows).rank().to_numpy()
    covariance = ((ranks - ranks.mean(axis=0)) * shap).sum(axis=0)
    return np.select([covariance > 0, covariance < 0], ["higher", "lower"], "neither")
