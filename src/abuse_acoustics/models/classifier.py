"""What a configured classifier is, without importing its library."""

import pkgutil
from typing import TYPE_CHECKING, Any, NamedTuple

from abuse_acoustics.common.cost import Cost
from abuse_acoustics.models.estimators import registered_for

if TYPE_CHECKING:
    from abuse_acoustics.models.estimators.base import Estimator

LOGISTIC = "sklearn.linear_model.LogisticRegression"
SVM = "sklearn.svm.SVC"
FOREST = "sklearn.ensemble.RandomForestClassifier"
XGBOOST = "xgboost.XGBClassifier"


class Classifier(NamedTuple):
    estimator: str
    params: dict[str, Any]
    standardize: str = "none"
    clip: float | None = None

    @property
    def implementation(self) -> "type[Estimator]":
        return pkgutil.resolve_name(registered_for(self.estimator))

    @property
    def ignores_seed(self) -> bool:
        return self.implementation.ignores_seed(self.estimator, self.params)

    @property
    def needs_reference(self) -> bool:
        return self.standardize == "language"

    def cost(self, train_rows: int, test_rows: int, width: int) -> Cost:
        return self.implementation.cost(train_rows, test_rows, width)
