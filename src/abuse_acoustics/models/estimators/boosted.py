"""XGBoost, kept as its own model file, which its later versions read."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from abuse_acoustics.common.cost import Cost
from abuse_acoustics.models.cost import fit_cost, rows_held
from abuse_acoustics.models.estimators.allocation import returning_freed_memory
from abuse_acoustics.models.estimators.base import Estimator, ExactShap, Weights, draws_no_lots

_HARMLESS = {
    *("gamma", "grow_policy", "learning_rate", "max_bin", "max_depth", "max_leaves"),
    *("min_child_weight", "n_estimators", "reg_alpha", "reg_lambda", "scale_pos_weight"),
}
_SAMPLING = ("subsample", "colsample_bytree", "colsample_bylevel", "colsample_bynode")
_ONLY_AT = {"tree_method": ("hist", "exact"), **dict.fromkeys(_SAMPLING, (1,))}
_HISTOGRAM_BYTES = 256 * 16  # per feature and tree node
_MOST_NODES, _ROWS_PER_NODE = 63, 8  # at the default depth


@dataclass
class BoostedTrees(Estimator):
    stock: Any

    @staticmethod
    def ignores_seed(import_path: str, params: Mapping[str, Any]) -> bool:
        # Its sibling, XGBRFClassifier, samples by default.
        return import_path.endswith(".XGBClassifier") and draws_no_lots(params, _HARMLESS, _ONLY_AT)

    @staticmethod
    def cost(train_rows: int, test_rows: int, width: int) -> Cost:
        rows = rows_held(train_rows, test_rows)
        histograms = min(rows // _ROWS_PER_NODE, _MOST_NODES) * width * _HISTOGRAM_BYTES
        # It makes no float64 copies, so its rows count half.
        return fit_cost(4e-6 * train_rows * width, rows // 2, width, histograms)

    @classmethod
    def fit(cls, stock: Any, inputs: np.ndarray, labels: np.ndarray) -> Self:
        with returning_freed_memory():
            return cls(stock.fit(inputs, labels))

    def scores(self, inputs: np.ndarray) -> np.ndarray:
        return self.stock.predict_proba(inputs)[:, 1].astype(np.float64)

    def predict(self, inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        scores = self.scores(inputs)
        return scores, scores > 0.5

    def shap(self, centre: np.ndarray) -> ExactShap | None:
        learner = json.loads(self.stock.get_booster().save_config())["learner"]
        has_one_output = int(learner["learner_model_param"]["num_class"]) < 2
        if learner["gradient_booster"]["name"] == "gblinear" or not has_one_output:
            return None
        return ExactShap("path-dependent TreeSHAP", self._contributions, self._log_odds)

    def weights(self) -> Weights:
        model_file = bytes(self.stock.get_booster().save_raw("ubj"))
        # The file leaves out which value stands for a missing one.
        return {"xgboost.ubj": model_file, "missing": np.asarray(self.stock.missing, np.float64)}

    @classmethod
    def from_weights(cls, weights: Weights, trust: Collection[str]) -> Self:
        import xgboost

        stock = xgboost.XGBClassifier(n_jobs=1, missing=float(weights["missing"]))
        stock.load_model(bytearray(weights["xgboost.ubj"]))
        return cls(stock)

    def _contributions(self, inputs: np.ndarray) -> np.ndarray:
        import xgboost

        table = xgboost.DMatrix(inputs, missing=self.stock.missing)
        return self.stock.get_booster().predict(table, pred_contribs=True)[:, :-1]

    def _log_odds(self, inputs: np.ndarray) -> np.ndarray:
        return self.stock.predict(inputs, output_margin=True)
