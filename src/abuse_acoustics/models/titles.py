"""What classifiers and models are called in tables and figures, and whose they are."""

from typing import NamedTuple

from abuse_acoustics.features.names import set_title
from abuse_acoustics.features.sets import COMPARE, EGEMAPS
from abuse_acoustics.models.classifier import FOREST, LOGISTIC, SVM, XGBOOST, Classifier

OUR_CLASSIFIER = "adapted"
PAPER_MODEL = ("egemaps", "rf")
_PAPER_CLASSIFIERS = {"lr": "LR", "xgboost": "XGBoost", "svm": "SVM", "rf": "RF"}
_PAPER_SETS = (EGEMAPS, COMPARE)
# Not read from config/config.yaml, which users edit.
_AS_PUBLISHED = {
    "lr": Classifier(LOGISTIC, {"max_iter": 1000}, "train"),
    "xgboost": Classifier(XGBOOST, {}),
    "svm": Classifier(SVM, {}, "train"),
    "rf": Classifier(FOREST, {}),
    OUR_CLASSIFIER: Classifier(
        LOGISTIC, {"C": 0.003, "class_weight": "balanced", "max_iter": 1000}, "language", 3
    ),
}


class Recipe(NamedTuple):
    """A model of the grid, as it is configured."""

    name: str  # the classifier's
    classifier: Classifier
    smile_set: str | None  # None for features that are not all of one openSMILE set

    @property
    def origin(self) -> str:
        if self.classifier != _AS_PUBLISHED.get(self.name):
            return "custom"
        if self.name == OUR_CLASSIFIER:
            return "ours"
        return "paper" if self.smile_set in _PAPER_SETS else "custom"

    @property
    def adapts(self) -> bool:
        """Whether it sees unlabelled audio of each language that it is tested on."""
        return self.classifier.needs_reference


def classifier_title(classifier: str) -> str:
    if classifier == OUR_CLASSIFIER:
        return "Adapted (ours)"
    return _PAPER_CLASSIFIERS.get(classifier, classifier)


def model_title(feature_set: str, classifier: str) -> str:
    return f"{classifier_title(classifier)} on {set_title(feature_set)}"
