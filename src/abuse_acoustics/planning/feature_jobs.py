"""Plan extraction: blocks of features, and batches for the clips that the store lacks."""

import math
import os
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any

from abuse_acoustics.check.memory import table_mb
from abuse_acoustics.corpus.clips import SPLITS, Clip, Corpus
from abuse_acoustics.features.language import LanguageRows
from abuse_acoustics.features.sets import SMILE_SETS
from abuse_acoustics.features.store import Recipe, entry_path
from abuse_acoustics.planning.costs import GATHERING, extraction_cost
from abuse_acoustics.planning.steps import Names, Step, decoded, filled
from abuse_acoustics.planning.tasks import Cost, File, Known
from abuse_acoustics.runtime.keys import code_digest, digest, file_digest
from abuse_acoustics.settings.loading import Settings

_ORIGINAL = "original"


class FeatureJobs:
    """Features of altered audio flow through the rules as <feature set>@<variant>."""

    def __init__(self, settings: Settings, corpus: Corpus, cache_folder: str) -> None:
        self._settings, self._root = settings, corpus.root
        self._store = Path(settings.feature_store).expanduser()
        self.clips: dict[str, list[Clip]] = defaultdict(list)
        self.parts: dict[tuple[str, str], list[Clip]] = defaultdict(list)
        for clip in corpus.usable:
            self.clips[clip.language].append(clip)
            self.parts[clip.language, clip.split].append(clip)

        part = "{variant}/{language}/{split}.{key}"
        self.batch_pattern = f"{cache_folder}/extracted/{part}/{{sets}}.{{clips}}"
        self.block_pattern = (
            f"{cache_folder}/blocks/{{feature_set}}/{{language}}/{{split}}.{{key}}.npy"
        )
        self.extraction = Step("features.extraction:extract_clips", self._batch, self._batch_cost)
        self.gathering = Step(self._gatherer, self._block, self._block_cost)
        self._sources = cache(self._find_sources)
        self._batches = cache(self._plan_batches)
        self._table_digest = cache(file_digest)
        self.language_rows = cache(self._language_rows)
        self.block = cache(self._block_file)

    def width(self, feature_set: str) -> int:
        name = feature_set.partition("@")[0]
        smile_set = self._settings.smile_set(name)
        return SMILE_SETS[smile_set].width if smile_set else self._settings.widths[name]

    def batches(self, wildcards: Names) -> list[str]:
        """The extraction jobs that a block waits for."""
        return self._batches(**decoded(wildcards))

    def _block_file(self, feature_set: str, language: str, split: str) -> File:
        return self.gathering.made(
            self.block_pattern, feature_set=feature_set, language=language, split=split
        )

    def _language_rows(self, feature_set: str, language: str) -> LanguageRows:
        blocks = {split: self.block(feature_set, language, split) for split in SPLITS}
        described = [(*clip[:5], clip.audio.seconds) for clip in self.clips[language]]
        arguments: Any = (language, Known(self.clips[language], digest(described)), blocks)
        return LanguageRows(*arguments)

    def _plan_batches(self, feature_set: str, language: str, split: str) -> list[str]:
        """Those that have run, so that a block's inputs stay the same, and those still to run."""
        name, _, variant = feature_set.partition("@")
        if not (smile_set := self._settings.smile_set(name)):
            return []
        recipe = self._recipe(variant)
        key = digest([recipe, self._sources(language, split).key])
        names = {"variant": variant or _ORIGINAL, "language": language, "split": split, "key": key}
        folder = filled(os.path.dirname(self.batch_pattern), names)
        batches = set(os.listdir(folder)) if os.path.isdir(folder) else set()
        # The grid's sets are extracted together, so that each clip is decoded once for all.
        together = (
            self._settings.smile_sets
            if feature_set in self._settings.smile_sets
            else {feature_set: smile_set}
        )
        unbuilt = {
            together[name]
            for name in together
            if not os.path.exists(self.block(name, language, split).path)
        }
        if smile_set in unbuilt:
            batches.update(self._pending(self.parts[language, split], sorted(unbuilt), recipe))
        own = (batch for batch in batches if smile_set in batch.partition(".")[0].split("+"))
        return [f"{folder}/{batch}" for batch in sorted(own)]

    def _pending(self, clips: list[Clip], sets: list[str], recipe: Recipe) -> list[str]:
        size = math.ceil(len(clips) / math.ceil(len(clips) / self._settings.batch_size))
        batches = []
        for start in range(0, len(clips), size):
            digests = [clip.audio.digest for clip in clips[start : start + size]]
            lacking = [
                name
                for name in sets
                if not all(entry_path(self._store, recipe, name, one).exists() for one in digests)
            ]
            if lacking:
                batches.append(f"{'+'.join(lacking)}.{start}-{start + len(digests)}")
        return batches

    def _batch(
        self, variant: str, language: str, split: str, sets: str, clips: str
    ) -> dict[str, Any]:
        return {
            "sources": Known(self._sources(language, split).value[_slice(clips)]),
            "sets": sets.split("+"),
            "recipe": self._recipe("" if variant == _ORIGINAL else variant),
            "store": Known(self._store),
        }

    def _batch_cost(self, variant: str, language: str, split: str, sets: str, clips: str) -> Cost:
        seconds = [clip.audio.seconds for clip in self.parts[language, split][_slice(clips)]]
        return extraction_cost(seconds, len(sets.split("+")), self._settings.sample_rate)

    def _gatherer(self, feature_set: str, language: str, split: str) -> str:
        is_table = feature_set in self._settings.feature_tables
        return f"features.{'precomputed' if is_table else 'extraction'}:gather_block"

    def _block(self, feature_set: str, language: str, split: str) -> dict[str, Any]:
        if table := self._settings.feature_tables.get(feature_set):
            files = [clip.file for clip in self.parts[language, split]]
            return {
                "table": Known(table, self._table_digest(table)),
                "root": Known(self._root),
                "files": Known(files, digest(files)),
            }
        name, _, variant = feature_set.partition("@")
        return {
            "sources": self._sources(language, split),
            "smile_set": self._settings.smile_set(name),
            "recipe": self._recipe(variant),
            "store": Known(self._store),
        }

    def _block_cost(self, feature_set: str, language: str, split: str) -> Cost:
        rows = len(self.parts[language, split])
        if feature_set in self._settings.feature_tables:
            # The whole table is read, and text takes several times the room of numbers.
            rows = 4 * sum(map(len, self.clips.values()))
        return Cost(0.05 + 2e-4 * rows, table_mb(rows, self.width(feature_set)), GATHERING)

    def _find_sources(self, language: str, split: str) -> Known:
        sources = [
            (self._root / clip.file, clip.audio.digest) for clip in self.parts[language, split]
        ]
        return Known(sources, digest([audio for _, audio in sources]))

    def _recipe(self, variant: str) -> Recipe:
        modules = ["features.extraction", *["audio.variants"] * bool(variant)]
        return Recipe(self._settings.sample_rate, variant, digest(list(map(code_digest, modules))))


def _slice(clips: str) -> slice:
    return slice(*map(int, clips.split("-")))
