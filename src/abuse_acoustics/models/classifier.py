"""What a configured classifier is, without importing it."""

from typing import Any, NamedTuple

LOGISTIC = "sklearn.linear_model.LogisticRegression"
SVM = "sklearn.svm.SVC"
FOREST = "sklearn.ensemble.RandomForestClassifier"
XGBOOST = "xgboost.XGBClassifier"

# Per estimator: parameters that never bring in chance, and the values at which others do not.
_NEVER_RANDOM = {
    LOGISTIC: {"C", "class_weight", "fit_intercept", "l1_ratio", "max_iter", "penalty", "tol"},
    SVM: {"C", "cache_size", "class_weight", "coef0", "degree", "gamma", "kernel", "tol"},
    XGBOOST: {
        *("gamma", "grow_policy", "learning_rate", "max_bin", "max_depth", "max_leaves"),
        *("min_child_weight", "n_estimators", "reg_alpha", "reg_lambda", "scale_pos_weight"),
    },
}
_NOT_RANDOM_AT: dict[str, tuple[object, ...]] = {
    "solver": ("lbfgs", "newton-cg", "newton-cholesky"),
    "probability": (False,),
    "tree_method": ("hist", "exact"),
    **dict.fromkeys(
        ("subsample", "colsample_bytree", "colsample_bylevel", "colsample_bynode"), (1,)
    ),
}


class Classifier(NamedTuple):
    estimator: str
    params: dict[str, Any]
    standardize: str = "none"
    clip: float | None = None

    @property
    def ignores_seed(self) -> bool:
        """True only where that is known; any other estimator or parameter may draw lots."""
        return self.estimator in _NEVER_RANDOM and all(
            name in _NEVER_RANDOM[self.estimator] or value in _NOT_RANDOM_AT.get(name, ())
            for name, value in self.params.items()
        )

    @property
    def needs_reference(self) -> bool:
        return self.standardize == "language"
