"""Folds with a search, against scikit-learn's nested cross-validation on all cores.

    python benchmarks/nested_folds.py CORPUS [--feature-set compare] [--classifier svm]

Both sides start from extracted features, as fresh processes, and make every condition's
predictions. scikit-learn is given our folds, and also fits only once where we do.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, LeaveOneGroupOut, StratifiedGroupKFold
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

STRENGTHS = [1e-5, 1e-4, 1e-3, 1e-2, 1e-1, 1.0]
STOCK = {"svm": (SVC, {"kernel": "linear"}), "lr": (LogisticRegression, {"max_iter": 1000})}


def stock_predictions(results: Path, feature_set: str, classifier: str) -> pd.DataFrame:
    """Speakers must be known, and none may be in two languages."""
    table = pd.read_parquet(results / "features" / feature_set)
    rows, labels = table.loc[:, "speaker":].iloc[:, 1:].to_numpy(), table["label"].to_numpy(str)
    clips = pd.read_csv(results / "tables/clips.csv", index_col="file")
    folds, languages = clips["fold"][table["file"]].to_numpy(), table["language"].to_numpy(str)
    kind, params = STOCK[classifier]

    def predict(condition: str, train: np.ndarray, test: np.ndarray) -> pd.DataFrame:
        by_language = condition.startswith("without") and len(set(languages[train])) > 1
        search = GridSearchCV(
            Pipeline([("scale", StandardScaler()), ("fit", kind(**params))]),
            {"fit__C": STRENGTHS},
            scoring="balanced_accuracy",
            cv=LeaveOneGroupOut() if by_language else StratifiedGroupKFold(5),
            n_jobs=-1,
        )
        groups = (languages if by_language else table["speaker"].to_numpy(str))[train]
        search.fit(rows[train], labels[train], groups=pd.factorize(groups)[0])
        found = {"file": table["file"][test], "prediction": search.predict(rows[test])}
        return pd.DataFrame(found).assign(condition=condition)

    parts = [predict("all", folds != fold, folds == fold) for fold in set(folds)]
    for name in set(languages) if len(set(languages)) > 1 else ():
        own = languages == name
        parts += [predict(f"only-{name}", own, ~own), predict(f"without-{name}", ~own, own)]
        for held in (own & (folds == fold) for fold in set(folds[own])):
            parts.append(predict(f"only-{name}", own & ~held, held))
    return pd.concat(parts)


def compare(corpus: Path, feature_set: str, classifier: str, store: Path | None) -> None:
    # Imported here, so that the stock side's time holds nothing of ours.
    from measuring import CORES, measure, run_workflow

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        search = {classifier: {"params": STOCK[classifier][1], "search": {"C": STRENGTHS}}}
        settings = [
            *(
                f"corpus={corpus.absolute()}",
                f"feature_store={(store or folder / 'store').absolute()}",
            ),
            *(f"feature_sets={feature_set}", f"classifiers={classifier}", "seeds=0", "folds=5"),
            f"classifier_settings={json.dumps(search)}",
        ]
        run_workflow("features", folder, *settings)
        ours = run_workflow("scores", folder, *settings)
        options = ["--feature-set", feature_set, "--classifier", classifier, "--stock"]
        stock = measure(sys.executable, Path(__file__).absolute(), folder, *options)
        both = pd.read_parquet(folder / "stock.parquet").merge(
            pd.read_parquet(folder / f"results/predictions/{feature_set}/{classifier}.parquet"),
            how="left",
            on=["condition", "file"],
        )
    differing = (both["prediction_x"] != both["prediction_y"]).sum()
    print(f"{differing} of {len(both):,} predictions differ. On {CORES} cores:")
    print(f"abuse-acoustics {ours.wall:.1f} s, scikit-learn {stock.wall:.1f} s")
    print(f"CPU: {ours.cpu:.1f} s and {stock.cpu:.1f} s")
    print(f"{stock.wall / ours.wall:.1f} times as fast")
    if differing:
        sys.exit("The predictions do not agree.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--feature-set", default="compare")
    parser.add_argument("--classifier", default="svm", choices=STOCK)
    parser.add_argument("--store", type=Path, help="a feature store that may hold its features")
    parser.add_argument("--stock", action="store_true", help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.stock:
        found = stock_predictions(given.corpus / "results", given.feature_set, given.classifier)
        found.to_parquet(given.corpus / "stock.parquet")
    else:
        compare(given.corpus, given.feature_set, given.classifier, given.store)
