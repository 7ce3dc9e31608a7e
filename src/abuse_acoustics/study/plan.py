"""The values that rules hand to their functions. Long ones come with their key."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict, replace
from functools import cache, cached_property
from pathlib import Path

import yaml

from abuse_acoustics.common.files import path_safe
from abuse_acoustics.corpus.clips import Clip, Corpus, corpus_name
from abuse_acoustics.corpus.record import CorpusRecord
from abuse_acoustics.models.keys import keyed_classifier
from abuse_acoustics.runtime.keys import Keyed, digest, keyed
from abuse_acoustics.settings.loading import Settings
from abuse_acoustics.splits import make_splits
from abuse_acoustics.splits.split import Protocol, Split

Part = tuple[str, str]  # a language, and train or test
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
            self.parts[language, clip.split].append(clip)
        self._part_of = {clip.id: part for part, clips in self.parts.items() for clip in clips}
        splits = make_splits(corpus.usable, Protocol(validates=not settings.chosen_model))
        self.splits = {path_safe(split.name): split for split in splits}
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
        self._unreferenced = cache(lambda name: replace(self.splits[name], reference=()))

    def split_for(self, classifier: str, name: str) -> Split:
        """A fit that reads no reference clips must not depend on them."""
        needs_reference = self.classifiers[classifier].value.needs_reference
        return self.splits[name] if needs_reference else self._unreferenced(name)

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
