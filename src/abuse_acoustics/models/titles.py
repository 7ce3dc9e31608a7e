"""What classifiers and models are called in tables and figures."""

from abuse_acoustics.features.names import set_title

OUR_CLASSIFIER = "adapted"
PAPER_MODEL = ("egemaps", "rf")
_TITLES = {"lr": "LR", "xgboost": "XGBoost", "svm": "SVM", "rf": "RF", "probe": "Probe"}


def classifier_title(classifier: str) -> str:
    if classifier == OUR_CLASSIFIER:
        return "Adapted (ours)"
    return _TITLES.get(classifier, classifier)


def model_title(feature_set: str, classifier: str) -> str:
    return f"{classifier_title(classifier)} on {set_title(feature_set)}"
