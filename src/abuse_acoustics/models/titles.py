"""What classifiers and models are called in tables and figures, and whose they are."""

from abuse_acoustics.features.names import set_title

OUR_CLASSIFIER = "adapted"
PAPER_MODEL = ("egemaps", "rf")
_PAPER_CLASSIFIERS = {"lr": "LR", "xgboost": "XGBoost", "svm": "SVM", "rf": "RF"}


def origin(classifier: str) -> str:
    if classifier in _PAPER_CLASSIFIERS:
        return "paper"
    return "ours" if classifier == OUR_CLASSIFIER else "custom"


def classifier_title(classifier: str) -> str:
    if classifier == OUR_CLASSIFIER:
        return "Adapted (ours)"
    return _PAPER_CLASSIFIERS.get(classifier, classifier)


def model_title(feature_set: str, classifier: str) -> str:
    return f"{classifier_title(classifier)} on {set_title(feature_set)}"
