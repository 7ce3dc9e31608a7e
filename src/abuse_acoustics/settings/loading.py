"""A study's settings: the user's, laid over the defaults in config/config.yaml."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from abuse_acoustics.bundled import read_yaml
from abuse_acoustics.common.errors import InputError
from abuse_acoustics.features.sets import SMILE_SETS
from abuse_acoustics.models.classifier import Classifier
from abuse_acoustics.models.titles import PAPER_MODEL
from abuse_acoustics.settings.schema import suggestion, validated

BEST = "best"


class ModelName(NamedTuple):
    feature_set: str
    classifier: str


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
    feature_settings: dict[str, dict[str, str]]
    classifiers: list[str]
    classifier_settings: dict[str, dict[str, Any]]
    seeds: list[int]
    share_seeds: bool
    chosen: str
    ranking_margin: float
    bootstrap_draws: int
    shap_clips: int
    mann_whitney: dict[str, float]
    false_positive_rate: float | None
    figures: dict[str, Any]

    @property
    def class_names(self) -> dict[bool, str]:
        """What people read for the positive class and for the other."""
        return {True: self.class_name, False: f"non-{self.class_name}"}

    @cached_property
    def smile_sets(self) -> dict[str, str]:
        """openSMILE's name for each feature set of the grid that it extracts."""
        return {name: found for name in self.feature_sets if (found := self.smile_set(name))}

    @cached_property
    def feature_tables(self) -> dict[str, Path]:
        tables = {name: self._source(name, "table") for name in self.feature_sets}
        return {
            name: Path(table).expanduser().absolute() for name, table in tables.items() if table
        }

    @cached_property
    def widths(self) -> dict[str, int]:
        widths = {name: SMILE_SETS[smile_set].width for name, smile_set in self.smile_sets.items()}
        for name, table in self.feature_tables.items():
            # Imported here because pandas costs every other run a second.
            from abuse_acoustics.features.precomputed import feature_columns

            widths[name] = len(feature_columns(table))
        return widths

    @property
    def chosen_model(self) -> ModelName | None:
        """The model to explain, or None where the ranking decides."""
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

    def smile_set(self, feature_set: str) -> str | None:
        return self._source(feature_set, "opensmile")

    def _source(self, feature_set: str, kind: str) -> str | None:
        return self.feature_settings.get(feature_set, {"opensmile": feature_set}).get(kind)


def load_settings(config: Mapping[str, Any]) -> Settings:
    values = validated(merged(read_yaml("config/config.yaml"), config))
    values["seeds"].sort()
    values["figures"]["uar_range"].sort()
    settings = Settings(**values)
    _check_names(settings)
    return settings


def merged(defaults: Any, given: Any) -> Any:
    if not (isinstance(defaults, Mapping) and isinstance(given, Mapping)):
        return given
    # Another estimator, or a table in place of openSMILE, inherits nothing from the default.
    is_other_estimator = "estimator" in defaults and (
        given.get("estimator", defaults["estimator"]) != defaults["estimator"]
    )
    if is_other_estimator or "opensmile" in defaults:
        return given
    return {**defaults, **{key: merged(defaults.get(key), value) for key, value in given.items()}}


def _check_names(settings: Settings) -> None:
    for name in settings.classifiers:
        if name not in settings.classifier_settings:
            hint = suggestion(name, settings.classifier_settings)
            raise InputError(f"Setting 'classifiers': unknown classifier '{name}'. {hint}")
    for name, smile_set in settings.smile_sets.items():
        if smile_set not in SMILE_SETS:
            key = "feature_sets" if name == smile_set else f"feature_settings.{name}.opensmile"
            hint = suggestion(smile_set, [*SMILE_SETS, *settings.feature_settings])
            raise InputError(f"Setting '{key}': unknown feature set '{smile_set}'. {hint}")
    for name, table in settings.feature_tables.items():
        if not table.is_file():
            raise InputError(f"Setting 'feature_settings.{name}.table': {table} does not exist.")
    for name in settings.classifiers:
        classifier = settings.classifier(name)
        if classifier.clip and classifier.standardize == "none":
            raise InputError(f"Setting 'classifier_settings.{name}.clip' needs 'standardize'.")
    pairs = [
        f"{first}/{second}" for first in settings.feature_sets for second in settings.classifiers
    ]
    if settings.chosen not in (choices := ["paper", BEST, *pairs]):
        hint = suggestion(settings.chosen, choices)
        raise InputError(f"Setting 'chosen': '{settings.chosen}' is not in the grid. {hint}")
