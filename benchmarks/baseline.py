"""The paper's study as one plain script: stock calls, every seed fitted, joblib on all cores.

    python benchmarks/baseline.py MANIFEST FOLDER [--sample FEATURES]

It imports nothing from the package. With --sample it runs a few jobs of each kind, takes the
other features from a study's features/ folder, and multiplies.
"""

import argparse
import resource
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import opensmile
import pandas as pd
import soundfile
import soxr
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score, f1_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from xgboost import XGBClassifier

RATE = 16_000
CORES = joblib.cpu_count()
SETS = {"compare": "ComParE_2016", "egemaps": "eGeMAPSv02"}
CLASSIFIERS = {
    "xgboost": lambda seed: XGBClassifier(random_state=seed, n_jobs=1),
    "svm": lambda seed: make_pipeline(StandardScaler(), SVC(random_state=seed)),
    "rf": lambda seed: RandomForestClassifier(random_state=seed),
    "lr": lambda seed: make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)),
}
SEEDS = range(5)
SAMPLED_CLIPS = 96
usage: list[dict[str, Any]] = []


def extract(files: list[str]) -> dict[str, pd.DataFrame]:
    smiles = {name: opensmile.Smile(opensmile.FeatureSet[found]) for name, found in SETS.items()}
    rows: dict[str, list[pd.DataFrame]] = {name: [] for name in SETS}
    for file in files:
        signal, rate = soundfile.read(file, dtype="float32", always_2d=True)
        signal = signal.mean(axis=1)
        signal = signal if rate == RATE else soxr.resample(signal, rate, RATE)
        signal = np.rint(signal * 32768).clip(-32768, 32767) / 32768
        for name, smile in smiles.items():
            rows[name].append(smile.process_signal(signal, RATE))
    return {name: pd.concat(found) for name, found in rows.items()}


def fit(values: np.ndarray, clips: pd.DataFrame, job: dict[str, Any]) -> list[dict[str, Any]]:
    kind, _, language = job["condition"].partition("-")
    is_named = clips["language"] == language
    train = (clips["split"] == "train") & (is_named if kind == "only" else ~is_named)
    tests = {name: clips["language"] == name for name in clips["language"].unique()}
    tests = {
        "only": tests | {"others": ~is_named},
        "without": {language: is_named},
        "all": tests | {"all": ~is_named},
    }[kind]
    tested = (clips["split"] == "test") & (is_named | (kind != "without"))
    model = CLASSIFIERS[job["classifier"]](job["seed"]).fit(values[train], clips["label"][train])
    truth, predicted = clips["label"][tested], model.predict(values[tested])
    return [
        job
        | {"test": name, "uar": balanced_accuracy_score(truth[rows], predicted[rows])}
        | {"f1": f1_score(truth[rows], predicted[rows])}
        for name, mask in tests.items()
        if (rows := mask[tested].to_numpy()).any()
    ]


def explain(train: pd.DataFrame, labels: pd.Series, test: pd.DataFrame) -> np.ndarray:
    import shap

    return shap.TreeExplainer(CLASSIFIERS["rf"](0).fit(train, labels)).shap_values(test)[..., 1]


def summarise(
    scores: pd.DataFrame, egemaps: pd.DataFrame, clips: pd.DataFrame, explained: Any, folder: Path
) -> None:
    import matplotlib.pyplot as plt
    import seaborn
    import shap
    from scipy.stats import mannwhitneyu
    from statsmodels.stats.multitest import multipletests

    def save(name: str) -> None:
        for suffix in ("png", "pdf"):
            plt.savefig(folder / f"{name}.{suffix}", dpi=200, bbox_inches="tight")
        plt.close()

    scores.to_csv(folder / "scores.csv", index=False)
    for model, part in scores.groupby(["feature_set", "classifier"]):
        seaborn.heatmap(part.pivot_table("uar", "condition", "test"), annot=True, fmt=".2f")
        save(".".join(model))
    shap.summary_plot(*explained, show=False)
    save("shap")
    tests = {}
    for language, rows in egemaps.astype(float).groupby(clips["language"]):
        abusive = clips["label"][rows.index] == 1
        u, p = mannwhitneyu(rows[abusive], rows[~abusive], method="asymptotic")
        cles, holm = u / abusive.sum() / (~abusive).sum(), multipletests(p, method="holm")[1]
        tests[language] = pd.DataFrame({"p_holm": holm, "cles": cles}, rows.columns)
    pd.concat(tests).to_csv(folder / "mwu.csv")


def timed(function: Callable[..., Any], *arguments: Any) -> tuple[Any, float, float, float]:
    started, cpu = time.monotonic(), time.process_time()
    result = function(*arguments)
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    peak_mb /= 2 ** (20 if sys.platform == "darwin" else 10)
    return result, time.monotonic() - started, time.process_time() - cpu, peak_mb


def stage(name: str, function: Callable[..., Any], calls: list[Any], weights: Any = 1) -> list[Any]:
    """`weights` say how many such calls each one stands for."""
    parallel = joblib.Parallel(min(CORES, len(calls)))
    done = parallel(joblib.delayed(timed)(function, *call) for call in calls)
    for (_, wall, cpu, peak), weight in zip(done, np.broadcast_to(weights, len(done)), strict=True):
        usage.append({"stage": name, "busy": wall * weight, "cpu": cpu * weight, "peak_mb": peak})
    return [result for result, *_ in done]


def main(manifest: Path, folder: Path, sample: Path | None) -> None:
    clips = pd.read_csv(manifest, keep_default_na=False, dtype={"language": str})
    files = list(clips["file"])[:: max(len(clips) // SAMPLED_CLIPS, 1) if sample else 1]
    batches = [(files[start : start + 16],) for start in range(0, len(files), 16)]
    parts = stage("features", extract, batches, len(clips) / len(files))
    tables = {name: pd.concat([part[name] for part in parts], ignore_index=True) for name in SETS}
    for name, table in tables.items():
        if sample:
            stored = pd.read_parquet(sample / name).sort_values(["language", "file"])
            tables[name] = stored[table.columns].reset_index(drop=True)
        tables[name].to_parquet(folder / f"{name}.parquet")

    languages = list(clips["language"].unique())
    conditions = {f"{kind}-{name}": 1 for kind in ("without", "only") for name in languages}
    conditions = {"all": 1} | conditions
    if sample:  # `all` counts as one more `without`, though it costs a little more.
        first, count = languages[0], len(languages)
        conditions = {
            f"without-{first}": (count + 1) * len(SEEDS),
            f"only-{first}": count * len(SEEDS),
        }
    jobs = [
        {"feature_set": name, "classifier": classifier, "condition": condition, "seed": seed}
        for name in SETS
        for classifier in CLASSIFIERS
        for condition in conditions
        for seed in ([0] if sample else SEEDS)
    ]
    values = {name: table.to_numpy() for name, table in tables.items()}
    calls = [(values[job["feature_set"]], clips, job) for job in jobs]
    rows = stage("fits", fit, calls, [conditions[job["condition"]] for job in jobs])

    egemaps, is_train = tables["egemaps"], clips["split"] == "train"
    test = egemaps[~is_train][: 4 * SAMPLED_CLIPS if sample else None]
    shares = [test.iloc[share] for share in np.array_split(range(len(test)), CORES)]
    calls = [(egemaps[is_train], clips["label"][is_train], share) for share in shares]
    shap = np.concatenate(stage("shap", explain, calls, (~is_train).sum() / len(test)))
    scores = pd.DataFrame([row for part in rows for row in part])
    stage("tables and figures", summarise, [(scores, egemaps, clips, (shap, test), folder)])
    pd.DataFrame(usage).to_csv(folder / "usage.csv", index=False)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("manifest", type=Path, help="file, language, label (1 or 0) and split")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sample", type=Path, metavar="FEATURES")
    main(**vars(parser.parse_args()))
