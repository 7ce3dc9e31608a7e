"""What a configured classifier is, without importing its library."""

import pkgutil
from itertools import product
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
    search: dict[str, list[Any]] | None = None  # values to pick from; they win over `params`

    @property
    def candidates(self) -> list[dict[str, Any]]:
        """Each combination of the searched values, in the order of scikit-learn's ParameterGrid."""
        search = dict(sorted((self.search or {}).items()))
        return [dict(zip(search, values, strict=True)) for values in product(*search.values())]

    def at(self, values: dict[str, Any]) -> Classifier:
        """With these values in place of its search."""
        return self._replace(params=self.params | values, search=None)

    @property
    def implementation(self) -> type[Estimator]:
        return pkgutil.resolve_name(registered_for(self.estimator))

    @property
    def ignores_seed(self) -> bool:
        ignores = self.implementation.ignores_seed
        return all(ignores(self.estimator, self.params | values) for values in self.candidates)

    @property
    def needs_reference(self) -> bool:
        return self.standardize == "language"

    def cost(self, train_rows: int, test_rows: int, width: int) -> Cost:
        return self.implementation.cost(train_rows, test_rows, width)
