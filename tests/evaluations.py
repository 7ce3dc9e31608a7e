"""Studies without audio or fits: clips, decisions of a set quality, and the tables that follow."""

import runpy
import zlib
from types import SimpleNamespace

import numpy as np

from abuse_acoustics.bundled import ROOT
from abuse_acoustics.corpus.clips import Audio, Clip
from abuse_acoustics.evaluation.cells import Predictions, evaluate
from abuse_acoustics.evaluation.leakage import is_heard, left_out_ids


def benchmark(name):
    return SimpleNamespace(**runpy.run_path(str(ROOT / f"benchmarks/{name}.py")))


def spoken(language, split, speakers, each=10, one_class=False):
    """`speakers` is their number or their names; a name may be empty."""
    if isinstance(speakers, int):
        speakers = [f"{language}-{split}-{n}" for n in range(speakers)]
    return [
        Clip(file, language, (n if one_class else take) % 2 == 0, split, name, Audio(file, 1.0))
        for n, name in enumerate(speakers)
        for take in range(each)
        for file in [f"{language}/{split}/{n}-{take}.wav"]
    ]


def corpus(test_speakers=12, languages="AB", **how):
    return [
        clip
        for language in languages
        for split, speakers in (("train", 6), ("test", test_speakers))
        for clip in spoken(language, split, speakers, **how)
    ]


def right_in(share, salt=""):
    """A model that is right on about this share of clips. Without salt, models err alike."""
    return lambda clip: (
        np.random.default_rng(zlib.crc32((salt + clip.id).encode())).random() < share
    )


def evaluated(clips, is_right):
    """The paper's conditions, as far as the clips allow them."""
    tested = sorted({clip.language for clip in clips})
    trained = sorted({clip.language for clip in clips if clip.split == "train"})
    each, right = {name: [name] for name in tested}, {clip.id: is_right(clip) for clip in clips}

    def predict(languages, test_sets):
        pooled = {name for names in test_sets.values() for name in names}
        train = [clip for clip in clips if clip.split == "train" and clip.language in languages]
        test = [clip for clip in clips if clip.split == "test" and clip.language in pooled]
        predicted = np.array([[clip.abusive == right[clip.id]] for clip in test])
        return Predictions(test, is_heard(test, train), test_sets, [0], 1.0 * predicted, predicted)

    found = {"all": predict(trained, {"all": tested} | each)}
    for name in trained:
        others = [other for other in tested if other != name]
        found[f"only-{name}"] = predict([name], each | ({"others": others} if others else {}))
        if rest := set(trained) - {name}:
            found[f"without-{name}"] = predict(rest, {name: [name]})
    rows = {
        "multi-train": [(f"without-{name}", name) for name in tested],
        "multi-test": [(f"only-{name}", "others") for name in tested],
        "all": [("all", "all")],
    }
    return evaluate(found, rows, left_out_ids(clips), 200)
