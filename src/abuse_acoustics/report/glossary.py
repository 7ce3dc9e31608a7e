"""Plain words for the names of models and conditions."""

from collections.abc import Iterable

from abuse_acoustics.evaluation.columns import Pair
from abuse_acoustics.features.names import set_title
from abuse_acoustics.models.titles import classifier_title
from abuse_acoustics.splits.conditions import MULTI_TEST, MULTI_TRAIN

CONDITIONS = {
    MULTI_TRAIN: "learning from all languages but the one tested",
    MULTI_TEST: "learning from one language, tested on the others",
}
_CLASSIFIERS = {
    "lr": "a logistic regression",
    "xgboost": "a model of boosted trees",
    "svm": "a support vector machine",
    "rf": "a random forest",
    "adapted": "a logistic regression that adapts to each language",
    "probe": "a logistic regression made for many features",
}
_SETS = {
    "egemaps": "88 acoustic measures",
    "compare": "6,373 acoustic measures",
    "whisper": "a pretrained speech encoder",
}


def model_in_words(feature_set: str, classifier: str) -> str:
    """With the names that the rest of the report uses.

    >>> model_in_words("egemaps", "knn")
    'your classifier (knn) on 88 acoustic measures (eGeMAPS)'
    """
    parts = [
        (_CLASSIFIERS.get(classifier, "your classifier"), classifier_title(classifier)),
        (_SETS.get(feature_set, "your features"), set_title(feature_set)),
    ]
    return " on ".join(f"{words} ({name.removesuffix(' (ours)')})" for words, name in parts)


def model_terms(models: Iterable[Pair]) -> dict[str, str]:
    """What the names in these models' titles stand for."""
    sets, classifiers = zip(*models, strict=True)
    terms = {classifier_title(name): _CLASSIFIERS.get(name) for name in classifiers}
    terms |= {set_title(name): _SETS.get(name) for name in sets}
    return {name: words for name, words in terms.items() if words}
