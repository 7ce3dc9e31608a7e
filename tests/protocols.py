"""Run the protocols' jobs on made-up feature rows, with no workflow."""

import tempfile
from itertools import groupby
from pathlib import Path

import numpy as np

from abuse_acoustics.corpus.clips import Audio, Clip
from abuse_acoustics.evaluation.pooling import Outputs, by_condition
from abuse_acoustics.features.matrix import Header, write_matrix
from abuse_acoustics.models.fitting import fit_and_predict
from abuse_acoustics.models.picks import read_picks
from abuse_acoustics.models.search import search_parameters
from abuse_acoustics.models.selection import ModelName
from abuse_acoustics.splits import make_splits
from abuse_acoustics.splits.split import Protocol

MODEL = ModelName("egemaps", "own")


def voices(languages="AB", speakers=8, each=6, side=lambda who: ""):
    return [
        Clip(file, language, take % 2 == 0, side(who), f"{language}{who}", Audio(file, 1.0))
        for language in languages
        for who in range(speakers)
        for take in range(each)
        for file in [f"{language}/{who:02}-{take:02}"]
    ]


def labels(clips):
    return np.array([clip.abusive for clip in clips])


def noisy_rows(clips, effect=1.0, width=6, seed=0):
    rows = np.random.default_rng(seed).normal(size=(len(clips), width)).astype(np.float32)
    rows[:, 0] += effect * labels(clips)
    return rows


class Bench:
    """Matrices of some clips, in a folder of their own."""

    def __init__(self, parent, clips, rows):
        self.folder, self.clips, self.features = Path(tempfile.mkdtemp(dir=parent)), clips, []
        self.by_id = {clip.id: clip for clip in clips}
        for language, group in groupby(range(len(clips)), lambda row: clips[row].language):
            own, names = list(group), list(map(str, range(rows.shape[1])))
            self.features.append(self.folder / language)
            header = Header(MODEL.feature_set, language, [clips[row].id for row in own], names)
            write_matrix(self.features[-1], header, rows[own])
        protocol = Protocol(cross_validates=not clips[0].split)
        self.splits = [split for split in make_splits(clips, protocol) if split.test]

    def of(self, condition):
        return [split for split in self.splits if split.condition == condition]

    def search(self, split, classifier, new_language=False, memo=None):
        memo = memo or Path(tempfile.mkdtemp(dir=self.folder))
        clips, pick = [self.by_id[clip] for clip in split.train], self.folder / "pick"
        search_parameters(self.features, clips, new_language, MODEL, classifier, 0, memo, pick)
        return pick

    def pick(self, *arguments, **options):
        return read_picks([self.search(*arguments, **options)])[0]

    def fit(self, split, classifier):
        picks, path = (
            [self.search(split, classifier)] if classifier.search else [],
            self.folder / "f",
        )
        fit_and_predict(self.features, self.features, picks, split, classifier, 0, None, path)
        return Outputs(*(np.load(path)[name][:, None] for name in Outputs._fields))

    def predictions(self, classifier, splits):
        outputs = [self.fit(split, classifier) for split in splits]
        return by_condition(splits, outputs, self.clips, [0])
