"""Keep XGBoost's memory down on wide tables."""

import ctypes
from typing import Any

from xgboost.callback import TrainingCallback


class ReturnFreedMemory(TrainingCallback):
    """Binning ComParE's features frees 1 GB, which glibc would hold while the histograms grow."""

    def before_training(self, model: Any) -> Any:
        ctypes.CDLL(None).malloc_trim(0)
        return model
