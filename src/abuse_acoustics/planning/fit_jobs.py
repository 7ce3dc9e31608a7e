"""Plan the grid of fits."""

import math
from functools import cache
from typing import Any

from abuse_acoustics.corpus.clips import TEST, TRAIN
from abuse_acoustics.models.conditions import ALL, conditions
from abuse_acoustics.models.training import Training
from abuse_acoustics.planning.costs import HEADLINE, export_cost, fit_cost, shap_cost
from abuse_acoustics.planning.feature_jobs import FeatureJobs
from abuse_acoustics.planning.steps import Names, Step
from abuse_acoustics.planning.tasks import Cost, File, Known
from abuse_acoustics.runtime.keys import code_digest, digest, estimator_digest
from abuse_acoustics.settings.loading import ModelName, Settings

# The audit trains anew on the first variants, and only tests on the second.
REFITTED = ("level_normalised", "speech_only", "pauses_only")
PERTURBED = ("louder", "quieter", "padded")
_SHORT_SECONDS = 60
_SHAP_CLIPS_PER_JOB = 1_000


class FitJobs:
    def __init__(self, settings: Settings, features: FeatureJobs, cache_folder: str) -> None:
        self._settings, self._features = settings, features
        self.conditions = {found.name: found for found in conditions(list(features.clips))}
        self.pattern = (
            f"{cache_folder}/fits/{{feature_set}}/{{classifier}}/{{condition}}/{{seed}}.{{key}}.npz"
        )
        self.step = Step(
            "models.fitting:fit_and_predict",
            lambda seed, **names: {"training": self.training(**names, seed=int(seed))},
            lambda seed, **names: self.cost(**names),
        )
        self._labels = cache(self._find_labels)
        self._classifier = cache(self._find_classifier)

    def by_seed(self, model: ModelName, condition: str) -> dict[int, File]:
        """Each seed's fit. One fit serves them all where the seed cannot matter."""
        is_shared = (
            self._settings.share_seeds and self._classifier(model.classifier).value.ignores_seed
        )
        return {
            seed: self.step.made(
                self.pattern,
                **model._asdict(),
                condition=condition,
                seed=str(0 if is_shared else seed),
            )
            for seed in self._settings.seeds
        }

    def of_model(self, model: ModelName) -> dict[str, dict[int, File]]:
        return {condition: self.by_seed(model, condition) for condition in self.conditions}

    def training(self, feature_set: str, classifier: str, condition: str, seed: int) -> Training:
        name, _, variant = feature_set.partition("@")
        trained_on = name if variant in PERTURBED else feature_set
        train, tested = self.conditions[condition].train, self.conditions[condition].tested
        known, block = self._classifier(classifier), self._features.block
        referenced = tested if known.value.needs_reference else []
        arguments: Any = (
            known,
            seed,
            {language: block(trained_on, language, TRAIN) for language in train},
            self._labels(train),
            {language: block(feature_set, language, TEST) for language in tested},
            {language: block(trained_on, language, TRAIN) for language in referenced},
        )
        return Training(*arguments)

    def cost(self, feature_set: str, classifier: str, condition: str) -> Cost:
        cost = fit_cost(
            self._classifier(classifier).value,
            *self._rows(condition),
            self._features.width(feature_set),
        )
        is_chosen = (feature_set, classifier) == self._settings.chosen_model
        return cost._replace(priority=HEADLINE) if is_chosen else cost

    def final_training(self, model: ModelName) -> Training:
        """The fit that is explained and exported: all languages, at the first seed."""
        classifier = self._classifier(model.classifier).value
        return self.training(*model, ALL, 0 if classifier.ignores_seed else self._settings.seeds[0])

    @property
    def shap_shares(self) -> int:
        return math.ceil(min(self._rows(ALL)[1], self._settings.shap_clips) / _SHAP_CLIPS_PER_JOB)

    def shap_cost(self, model: ModelName) -> Cost:
        train_rows, test_rows = self._rows(ALL)
        return shap_cost(self.cost(*model, ALL), train_rows, min(test_rows, _SHAP_CLIPS_PER_JOB))

    def export_cost(self, model: ModelName) -> Cost:
        return export_cost(self.cost(*model, ALL))

    def group(self, wildcards: Names) -> str | None:
        """On a cluster, short fits are submitted together."""
        return "short_fits" if self.step.cost(wildcards).seconds < _SHORT_SECONDS else None

    def _rows(self, condition: str) -> tuple[int, int]:
        found, parts = self.conditions[condition], self._features.parts
        return (
            sum(len(parts[language, TRAIN]) for language in found.train),
            sum(len(parts[language, TEST]) for language in found.tested),
        )

    def _find_labels(self, languages: tuple[str, ...]) -> Known:
        labels = [clip.abusive for name in languages for clip in self._features.parts[name, TRAIN]]
        return Known(labels, digest(labels))

    def _find_classifier(self, name: str) -> Known:
        classifier = self._settings.classifier(name)
        own = code_digest(classifier.module.partition(".")[2])
        library = estimator_digest(classifier.estimator)
        return Known(classifier, digest([repr(classifier), own, library]))
