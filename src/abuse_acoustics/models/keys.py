"""A classifier's key: its settings, its estimator's code or library, and our code for it."""

import yaml

from abuse_acoustics.models.classifier import Classifier
from abuse_acoustics.models.estimators import registered_for
from abuse_acoustics.runtime.keys import Keyed, code_key, digest


def keyed_classifier(classifier: Classifier) -> Keyed:
    path = classifier.estimator
    modules = path.rpartition(".")[0], registered_for(path).partition(":")[0]
    # YAML keeps apart what JSON would not, such as the class weights {1: 2} and {'1': 2}.
    return Keyed(classifier, digest([yaml.dump([*classifier]), *map(code_key, modules)]))
