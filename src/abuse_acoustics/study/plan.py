"""The values that rules hand to their functions. Long ones come with their key."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict, replace
from functools import cache, cached_property
from pathlib import Path

import yaml

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.common.files import path_safe
from abuse_acoustics.corpus.clips import TRAIN, Clip, Corpus, corpus_name
from abuse_acoustics.corpus.record import CorpusRecord
from abuse_acoustics.models.keys import keyed_classifier
from abuse_acoustics.runtime.keys import Keyed, digest, keyed
from abuse_acoustics.settings.loading import Settings
from abuse_acoustics.splits import make_splits
from abuse_acoustics.splits.links import can_hold_out
from abuse_acoustics.splits.split import Protocol, Split

Part = tuple[str, str]  # a language, and train or test. With folds every clip is in train.
_SYNTHETIC = "Synthetic corpus: this shows the workflow, and says nothing about real speech."


class Study:
    """Languages and splits go by their wildcards, which are their names as paths spell them."""

    def __init__(self, settings: Settings, corpus: Corpus) -> None:
        self.settings, self.corpus = settings, corpus
        self.notice = _SYNTHETIC if corpus.is_synthetic else ""
        self.languages: dict[str, list[Clip]] = defaultdict(list)
        self.parts: dict[Part, list[Clip]] = defaultdict(list)
        for clip in corpus.usable:
            self.languages[language := path_safe(clip.language)].append(clip)
            self.parts[language, clip.split or TRAIN].append(clip)
        self._part_of = {clip.id: part for part, clips in self.parts.items() for clip in clips}
        self._by_id = {clip.id: clip for clip in corpus.usable}
        protocol = Protocol(not settings.chosen_model, cross_validates=bool(settings.folds))
        self.splits = {path_safe(one.name): one for one in make_splits(corpus.usable, protocol)}
        # The splits that every model is fitted on.
        self.grid = {name: one for name, one in self.splits.items() if one.test or one.validation}
        self.classifiers = {
            name: keyed_classifier(settings.classifier(name)) for name in settings.classifiers
        }
        self.all_clips = keyed(corpus.clips)
        self.clips = Keyed(corpus.usable, self.all_clips.key)
        # Where things lie decides no result.
        self.root, self.store = Keyed(corpus.root), Keyed(Path(settings.feature_store).expanduser())
        name, count = corpus_name(corpus.source), len(self.clips.value)
        self.record = CorpusRecord(name, self.clips.key, count, corpus.is_synthetic)
        self.audio, self.parts_of = cache(self._audio), cache(self._parts_of)
        self.train_clips, self._unreferenced = cache(self._train_clips), cache(self._unreference)
        self._refuse_hopeless_search()

    def split_for(self, classifier: str, name: str) -> Split:
        """A fit that reads no reference clips must not depend on them."""
        needs_reference = self.classifiers[classifier].value.needs_reference
        return self.splits[name] if needs_reference else self._unreferenced(name)

    def of_condition(self, condition: str) -> dict[str, Split]:
        return {name: one for name, one in self.grid.items() if one.condition == condition}

    @cached_property
    def fitted_as(self) -> dict[str, str]:
        """Splits of the same clips share one fit, such as `all` and an only language's own."""
        work = {name: split.work for name, split in self.splits.items()}
        last_with = {one: name for name, one in work.items()}
        return {name: last_with[one] for name, one in work.items()}

    def serves_new_language(self, split: str) -> bool:
        learnt, tested = (self._languages_of(split, role) for role in ("train", "test"))
        return len(learnt) > 1 and bool(tested) and not learnt & tested

    @cached_property
    def keyed_settings(self) -> Keyed:
        return Keyed(self.settings, digest(yaml.dump(asdict(self.settings))))

    def recipes(self, models: Iterable[tuple[str, str]]) -> Keyed:
        found = {model: self.settings.recipe(*model) for model in models}
        keys = [[model, one.extractor, self.classifiers[model[1]]] for model, one in found.items()]
        return Keyed(found, digest(keys))

    def _audio(self, language: str, part: str = "") -> Keyed:
        """Clips that count by their audio alone, whatever their labels."""
        clips = self.parts[language, part] if part else self.languages[language]
        return Keyed(clips, digest([(clip.id, clip.audio.digest) for clip in clips]))

    def _parts_of(self, split: str, *roles: str) -> list[Part]:
        ids = (clip for role in roles for clip in getattr(self.splits[split], role))
        return sorted({self._part_of[clip] for clip in ids})

    def _languages_of(self, split: str, role: str) -> set[str]:
        return {language for language, _ in self.parts_of(split, role)}

    def _train_clips(self, split: str) -> Keyed:
        """They count by what it takes to learn from them, and to keep their groups whole."""
        clips = [self._by_id[clip] for clip in self.splits[split].train]
        facts = [
            (one.id, one.language, one.abusive, one.speaker, one.audio.digest) for one in clips
        ]
        return Keyed(clips, digest(facts))

    def _unreference(self, name: str) -> Split:
        return replace(self.splits[name], reference=(), test_folds=(), reference_folds=())

    def _refuse_hopeless_search(self) -> None:
        """A fit on several languages has all the clips of some fit on one."""
        searched = [name for name, one in self.classifiers.items() if one.value.search]
        for name, split in self.grid.items() if searched else ():
            is_alone = len(self._languages_of(name, "train")) == 1
            if is_alone and not can_hold_out(self.train_clips(name).value):
                raise InputError(
                    f"Setting 'classifier_settings.{searched[0]}.search': in the training clips "
                    f"of {split.name}, a class has only one speaker or recording, so none can be "
                    "held out to pick on. Add speakers, or put one value in 'params' instead."
                )
