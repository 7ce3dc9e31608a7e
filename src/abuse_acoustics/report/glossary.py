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
    "probe": "a linear probe",
}
_SETS = {
    "egemaps": "88 acoustic measures",
    "compare": "6,373 acoustic measures",
    "whisper": "a pretrained speech encoder",
}


def model_in_words(feature_set: str, classifier: str) -> str:
    """A name of the user's own stands alone.

    >>> model_in_words("egemaps", "rf"), model_in_words("mine", "knn")
    ('a random forest (RF) on 88 acoustic measures (eGeMAPS)', 'knn on mine')
    """
    parts = [
        (_CLASSIFIERS.get(classifier), classifier_title(classifier).replace(" (ours)", "")),
        (_SETS.get(feature_set), set_title(feature_set)),
    ]
    return " on ".join(f"{words} ({name})" if words else name for words, name in parts)


def model_terms(models: Iterable[Pair]) -> dict[str, str]:
    """What the names in these models' titles stand for."""
    sets, classifiers = zip(*models, strict=True)
    terms = {classifier_title(name): _CLASSIFIERS.get(name) for name in classifiers}
    terms |= {set_title(name): _SETS.get(name) for name in sets}
    return {name: words for name, words in terms.items() if words}
