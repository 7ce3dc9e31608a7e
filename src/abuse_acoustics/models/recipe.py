"""A model of the grid as it is configured, and whose recipe that is."""

from typing import NamedTuple

from abuse_acoustics.features.extractors.base import Extractor
from abuse_acoustics.features.smile.sets import COMPARE, EGEMAPS
from abuse_acoustics.models.classifier import FOREST, LOGISTIC, SVM, XGBOOST, Classifier
from abuse_acoustics.models.titles import OUR_CLASSIFIER

_PAPER_SETS = ({"opensmile": EGEMAPS}, {"opensmile": COMPARE})
_OUR_SET = {"encoder": "openai/whisper-small", "layers": [3, 4, 12], "pooling": "peak"}
_PROBE = "probe"
# Not read from config/config.yaml, which users edit.
_AS_PUBLISHED = {
    "lr": Classifier(LOGISTIC, {"max_iter": 1000}, "train"),
    "xgboost": Classifier(XGBOOST, {}),
    "svm": Classifier(SVM, {}, "train"),
    "rf": Classifier(FOREST, {}),
    OUR_CLASSIFIER: Classifier(
        LOGISTIC, {"C": 0.003, "class_weight": "balanced", "max_iter": 1000}, "language", 3
    ),
    _PROBE: Classifier("abuse_acoustics.models.probe.Probe", {}, "train", 3),
}


class Recipe(NamedTuple):
    """A model of the grid, as it is configured."""

    name: str  # the classifier's
    classifier: Classifier
    extractor: Extractor

    @property
    def origin(self) -> str:
        if self.classifier != _AS_PUBLISHED.get(self.name):
            return "custom"
        is_our_set = _OUR_SET.items() <= self.extractor.settings.items()
        if is_our_set or self.name in (OUR_CLASSIFIER, _PROBE):
            return "ours"
        return "paper" if self.extractor.settings in _PAPER_SETS else "custom"

    @property
    def is_altered(self) -> bool:
        """Whether a built-in classifier's name stands for other settings."""
        return self.classifier != _AS_PUBLISHED.get(self.name, self.classifier)

    @property
    def adapts(self) -> bool:
        """Whether it sees unlabelled audio of each language that it is tested on."""
        return self.classifier.needs_reference
