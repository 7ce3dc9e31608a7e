"""Score ways to pool and to round Whisper on train rows alone, each language held out in turn.

python benchmarks/encoder_recipes.py CORPUS [RECIPE...]
"""

import sys
from pathlib import Path

import numpy as np
import torch
from build_corpus import read_samples
from encoders import whisper_network
from sklearn.metrics import balanced_accuracy_score

from abuse_acoustics.corpus.clips import TRAIN
from abuse_acoustics.corpus.labels import read_corpus
from abuse_acoustics.models.classifier import Classifier
from abuse_acoustics.models.model import fit_model
from abuse_acoustics.settings.loading import load_settings

RECIPES = {
    "whisper": {"precision": "bfloat16"},
    "float32": {"precision": "float32"},
    "int8": {"precision": "int8"},
    "means": {"precision": "bfloat16", "pooling": "mean", "layers": [4, 12]},
}
_CLIPS_AT_ONCE = 64


def held_out_uar(
    classifier: Classifier, rows: np.ndarray, abusive: np.ndarray, languages: np.ndarray
) -> float:
    uars = []
    for language in dict.fromkeys(languages):
        held = languages == language
        learnt = {other: rows[languages == other] for other in dict.fromkeys(languages[~held])}
        model = fit_model(classifier, 0, learnt, abusive[~held])
        _, predicted = model.predict(model.inputs(rows[held], reference=rows[held]))
        uars.append(balanced_accuracy_score(abusive[held], predicted))
    return float(np.mean(uars))


def main(source: str, *recipes: str) -> None:
    torch.set_num_threads(1)
    corpus, settings = read_corpus(Path(source)), load_settings({})
    clips = sorted((one for one in corpus.clips if one.split == TRAIN), key=lambda c: c.language)
    labels = np.array([one.abusive for one in clips]), np.array([one.language for one in clips])
    for name in recipes or RECIPES:
        network, rows = whisper_network(**RECIPES[name]), []
        for start in range(0, len(clips), _CLIPS_AT_ONCE):
            batch = clips[start : start + _CLIPS_AT_ONCE]
            rows += network.vectors([read_samples(corpus.root / clip.file) for clip in batch])
        for classifier in ("probe", "adapted"):
            uar = held_out_uar(settings.classifier(classifier), np.array(rows), *labels)
            print(f"{name}, {classifier}: UAR {uar:.3f}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
