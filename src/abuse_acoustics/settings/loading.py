"""A study's settings: the user's, laid over the defaults in config/config.yaml."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any

from abuse_acoustics.bundled import read_yaml
from abuse_acoustics.common.errors import InputError
from abuse_acoustics.common.text import suggestion
from abuse_acoustics.corpus.groups import Grouping
from abuse_acoustics.features.extractors import EXTRACTORS, make_extractor
from abuse_acoustics.features.extractors.base import Extractor
from abuse_acoustics.features.smile.sets import EGEMAPS, SMILE_SETS
from abuse_acoustics.models.classifier import Classifier
from abuse_acoustics.models.recipe import Recipe
from abuse_acoustics.models.selection import ModelName
from abuse_acoustics.models.titles import PAPER_MODEL
from abuse_acoustics.settings.preset import FAST, fast_defaults
from abuse_acoustics.settings.schema import validated

BEST = "best"
_DEMO_CORPUS = "demo-corpus"


@dataclass(frozen=True)
class Settings:
    """Each field is described in workflow/schemas/config.schema.yaml."""

    corpus: str | None
    results: str | None
    feature_store: str
    columns: dict[str, str | None]
    path_pattern: str | None
    positive_label: str | list[str] | None
    negative_label: str | list[str] | None
    class_name: str
    assign_splits: dict[str, str]
    skip_unusable: bool
    sample_rate: int
    batch_size: int
    feature_sets: list[str]
    feature_settings: dict[str, dict[str, Any]]
    preset: str
    classifiers: list[str]
    classifier_settings: dict[str, dict[str, Any]]
    seeds: list[int]
    share_seeds: bool
    folds: int | str | None
    shots: list[int]
    shot_draws: int
    chosen: str
    ranking_margin: float
    bootstrap_draws: int
    shap_clips: int
    mann_whitney: dict[str, float]
    false_positive_rate: float | None
    report_by: list[str]
    figures: dict[str, Any]

    @property
    def source(self) -> Path:
        return Path(os.path.abspath(os.path.expanduser(self.corpus or _DEMO_CORPUS)))

    @property
    def class_names(self) -> dict[bool, str]:
        """What people read for the positive class and for the other."""
        return {True: self.class_name, False: f"non-{self.class_name}"}

    @property
    def models(self) -> list[ModelName]:
        return [ModelName(*names) for names in product(self.feature_sets, self.classifiers)]

    @property
    def libraries(self) -> set[str]:
        """Those that the grid's estimators and extractors come from."""
        paths = (self.classifier(name).estimator for name in self.classifiers)
        parts = (part for name in self.feature_sets for part in self.extractor(name).stored)
        return {path.partition(".")[0] for path in paths}.union(*(one.libraries for one in parts))

    @property
    def candidates(self) -> list[ModelName]:
        """The models that may turn out to be the chosen one."""
        return [self.chosen_model] if self.chosen_model else self.models

    @property
    def grouping(self) -> Grouping:
        return Grouping(self.report_by, self.columns)

    @property
    def baseline_set(self) -> str:
        """The feature set that the baselines read, whether the grid has it or not."""
        names = (name for name in self.feature_sets if self._smile_set(name) == EGEMAPS)
        return next(names, EGEMAPS)

    @property
    def voicing_set(self) -> str:
        """Any of openSMILE's sets shows which clips have no voiced frame."""
        return next(filter(self._smile_set, self.feature_sets), self.feature_sets[0])

    @property
    def tested_sets(self) -> dict[str, str]:
        """For each set that may be chosen, the one whose features the rank tests take."""
        stand_in = next(filter(self._smile_set, self.feature_sets), EGEMAPS)
        return {
            name: name if self.extractor(name).has_named_features else stand_in
            for name, _ in self.candidates
        }

    @property
    def chosen_model(self) -> ModelName | None:
        """The model to explain, or None where the best on train rows is picked."""
        if self.chosen == BEST:
            return None
        if self.chosen != "paper":
            return ModelName(*self.chosen.split("/"))
        feature_set, classifier = PAPER_MODEL
        return ModelName(
            feature_set if feature_set in self.feature_sets else self.feature_sets[0],
            classifier if classifier in self.classifiers else self.classifiers[0],
        )

    def classifier(self, name: str) -> Classifier:
        given = dict(self.classifier_settings[name])
        given["params"] = dict(sorted(given.get("params", {}).items()))
        return Classifier(**given)

    def recipe(self, feature_set: str, classifier: str) -> Recipe:
        return Recipe(classifier, self.classifier(classifier), self.extractor(feature_set))

    def extractor(self, feature_set: str) -> Extractor:
        """The features of altered audio go by <feature set>@<variant>."""
        if feature_set not in self._extractors:
            name, _, variant = feature_set.partition("@")
            made = self.extractor(name).altered(variant) if variant else self._new_extractor(name)
            self._extractors[feature_set] = made
        return self._extractors[feature_set]

    @cached_property
    def resident_mb(self) -> int:
        """What a worker keeps in memory once it has extracted every feature set."""
        grid = map(self.extractor, self.feature_sets)
        return sum({part.key: part.resident_mb for one in grid for part in one.stored}.values())

    @cached_property
    def _extractors(self) -> dict[str, Extractor]:
        return {}

    def _new_extractor(self, name: str) -> Extractor:
        if name not in self.feature_settings and name not in SMILE_SETS:
            hint = suggestion(name, [*SMILE_SETS, *self.feature_settings])
            raise InputError(f"Setting 'feature_sets': unknown feature set '{name}'. {hint}")
        try:
            return make_extractor(name, self.sample_rate, self.feature_settings)
        except InputError as error:
            raise InputError(f"Setting 'feature_settings.{name}': {error}") from None

    def _smile_set(self, feature_set: str) -> str | None:
        return self.extractor(feature_set).settings.get("opensmile")


def load_settings(config: Mapping[str, Any]) -> Settings:
    defaults = read_yaml("config/config.yaml")
    if config.get("preset", defaults["preset"]) == FAST:
        defaults = merged(defaults, fast_defaults())
    values = validated(merged(defaults, config))
    values["seeds"].sort()
    values["shots"].sort()
    values["figures"]["uar_range"].sort()
    settings = Settings(**values)
    _check_names(settings)
    return settings


def merged(defaults: Any, given: Any) -> Any:
    if not (isinstance(defaults, Mapping) and isinstance(given, Mapping)):
        return given
    # Another estimator, or an entry that names its own source, inherits nothing from the default.
    is_other_estimator = "estimator" in defaults and (
        given.get("estimator", defaults["estimator"]) != defaults["estimator"]
    )
    is_feature_set = any(isinstance(defaults.get(kind), str | list) for kind in EXTRACTORS)
    if is_other_estimator or (is_feature_set and given.keys() & EXTRACTORS):
        return given
    return {**defaults, **{key: merged(defaults.get(key), value) for key, value in given.items()}}


def _check_names(settings: Settings) -> None:
    for name in settings.classifiers:
        if name not in settings.classifier_settings:
            hint = suggestion(name, settings.classifier_settings)
            raise InputError(f"Setting 'classifiers': unknown classifier '{name}'. {hint}")
    for name in settings.feature_sets:
        settings.extractor(name)
    for name in settings.classifiers:
        classifier = settings.classifier(name)
        if classifier.clip and classifier.standardize == "none":
            raise InputError(f"Setting 'classifier_settings.{name}.clip' needs 'standardize'.")
    pairs = ["/".join(model) for model in settings.models]
    if settings.chosen not in (choices := ["paper", BEST, *pairs]):
        hint = suggestion(settings.chosen, choices)
        raise InputError(f"Setting 'chosen': '{settings.chosen}' is not in the grid. {hint}")
