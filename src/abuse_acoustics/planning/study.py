"""A study: its models, the arguments that rules share, and the steps that they declare."""

import os
from collections.abc import Callable, Iterable
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any

from abuse_acoustics.corpus.clips import Corpus, corpus_name
from abuse_acoustics.features.language import LanguageRows
from abuse_acoustics.features.sets import EGEMAPS
from abuse_acoustics.models.titles import OUR_CLASSIFIER, Recipe
from abuse_acoustics.planning.costs import summary_cost
from abuse_acoustics.planning.feature_jobs import FeatureJobs
from abuse_acoustics.planning.fit_jobs import FitJobs
from abuse_acoustics.planning.ledger import CACHE, Ledger
from abuse_acoustics.planning.opening import reachable, results_folder
from abuse_acoustics.planning.running import run_task
from abuse_acoustics.planning.steps import Names, PublishedStep, Step
from abuse_acoustics.planning.tasks import Choice, Cost, File, Known, first_ranked
from abuse_acoustics.runtime.keys import digest, library_versions
from abuse_acoustics.settings.loading import ModelName, Settings

_SYNTHETIC = "Synthetic corpus: this shows the workflow, and says nothing about real speech."
_WITHOUT_OURS = ("paper", "features", "audit")


class Study:
    """`targets` gives the names that the user asked for; they are known only after the rules."""

    def __init__(
        self, settings: Settings, corpus: Corpus, targets: Callable[[], list[str]]
    ) -> None:
        self.settings, self.corpus, self.targets = settings, corpus, targets
        self.results = reachable(results_folder(settings))
        self.cache = self.results / CACHE
        self.ledger = Ledger(self.results, corpus)
        self.features = FeatureJobs(settings, corpus, str(self.cache))
        self.fits = FitJobs(settings, self.features, str(self.cache))
        self.languages = list(self.features.clips)
        self.notice = _SYNTHETIC if corpus.is_synthetic else ""
        self._published: list[PublishedStep] = []
        self._chosen_now: dict[object, ModelName | None] = {}

    @cached_property
    def models(self) -> list[ModelName]:
        """The grid. Target `paper` does not fit our recipe, but keeps it once it is fitted."""
        settings = self.settings
        grid = [
            ModelName(name, kind) for name in settings.feature_sets for kind in settings.classifiers
        ]
        ours = [model for model in grid if model.classifier == OUR_CLASSIFIER]
        targets = self.targets()
        is_wanted = not targets or not all(target.endswith(_WITHOUT_OURS) for target in targets)
        if is_wanted or settings.chosen_model in ours or all(map(self._is_fitted, ours)):
            return grid
        return [model for model in grid if model not in ours]

    @property
    def candidates(self) -> list[ModelName]:
        """The models that may turn out to be the chosen one."""
        return [self.settings.chosen_model] if self.settings.chosen_model else self.models

    @cached_property
    def usable_clips(self) -> Known:
        clips = [clip for part in self.features.clips.values() for clip in part]
        return Known(clips, digest([(*clip[:5], clip.audio.digest) for clip in clips]))

    @property
    def recipes(self) -> dict[tuple[str, str], Recipe]:
        settings = self.settings
        return {
            (name, kind): Recipe(kind, settings.classifier(kind), settings.smile_set(name))
            for name, kind in self.models
        }

    @cached_property
    def all_clips(self) -> Known:
        return Known(self.corpus.clips, digest(self.corpus.clips))

    @property
    def egemaps(self) -> str:
        """The feature set that the baselines read, whether the grid has it or not."""
        names = (name for name, found in self.settings.smile_sets.items() if found == EGEMAPS)
        return next(names, EGEMAPS)

    def rows(self, feature_set: str) -> list[LanguageRows]:
        return [self.features.language_rows(feature_set, name) for name in self.languages]

    def record(self) -> dict[str, Any]:
        """How the results were made."""
        corpus = {
            "name": corpus_name(self.corpus.source),
            "digest": self.all_clips.key,
            "clips": sum(map(len, self.features.clips.values())),
            "synthetic": self.corpus.is_synthetic,
        }
        return {"corpus": corpus, "settings": asdict(self.settings), "versions": library_versions()}

    def chosen(self, argument: Callable[[ModelName], Any], ranking: Callable[[], File]) -> Any:
        """The argument for the chosen model, which with `chosen: best` is picked at run time."""
        if model := self.settings.chosen_model:
            return argument(model)
        return Choice({model: argument(model) for model in self.models}, ranking())

    def chosen_now(self, ranking: Callable[[], File]) -> ModelName | None:
        """The chosen model, if that is known before the run."""
        if ranking not in self._chosen_now:
            # Asked once, or the answer would change while the run makes the ranking.
            model = self.settings.chosen_model
            if model is None and self.has(ranking()):
                model = ModelName(*first_ranked(ranking()))
            self._chosen_now[ranking] = model
        return self._chosen_now[ranking]

    def variants_of_chosen(
        self, variants: Iterable[str], ranking: Callable[[], File]
    ) -> dict[str, ModelName]:
        """The chosen model on altered audio; nothing if it is unknown or hears no audio."""
        model = self.chosen_now(ranking)
        if model is None or model.feature_set in self.settings.feature_tables:
            return {}
        return {
            name: model._replace(feature_set=f"{model.feature_set}@{name}") for name in variants
        }

    def has(self, result: File) -> bool:
        return self.ledger.is_current(result.key) and os.path.exists(result.path)

    def step(
        self,
        function: str,
        arguments: Callable[..., dict[str, Any]],
        over: Callable[[], Iterable[Names]] = lambda: [{}],
        cost: Callable[..., Cost] | None = None,
    ) -> PublishedStep:
        """Declare what a rule does. `over` lists the wildcards of its jobs, if it has any."""
        cost = cost or (lambda **_: self.summary_cost())
        step = PublishedStep(function, arguments, cost, over, self.ledger.stamp_pattern)
        self._published.append(step)
        return step

    def summary_cost(self, *feature_sets: str) -> Cost:
        width = max(map(self.features.width, feature_sets), default=0)
        return summary_cost(len(self.corpus.clips), width)

    def run(self, step: Step, wildcards: Names, outputs: Names, log: str) -> None:
        task = step.task_for(wildcards)
        if isinstance(step, PublishedStep):
            self.ledger.note(task.key, outputs.values())
        run_task(task, outputs, Path(log), self.cache / "drafts")

    def stamp(self, key: str) -> None:
        self.ledger.stamp(
            key, lambda: {key for step in self._published for key in step.task_keys()}
        )

    def _is_fitted(self, model: ModelName) -> bool:
        fits = self.fits.of_model(model).values()
        return all(os.path.exists(fit.path) for by_seed in fits for fit in by_seed.values())
