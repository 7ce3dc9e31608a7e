"""How far the exported model's test UAR lies from the study's, on many small made-up corpora.

python benchmarks/export_agreement.py [CORPORA]
"""

import sys
from itertools import product

import numpy as np
import pandas as pd

from abuse_acoustics.corpus.clips import TEST, TRAIN, Audio, Clip
from abuse_acoustics.evaluation.metrics import count
from abuse_acoustics.inference.card import Origin
from abuse_acoustics.inference.export import calibrated
from abuse_acoustics.models.model import fit_model
from abuse_acoustics.settings.loading import load_settings

_WIDTH, _TEST_SPEAKERS, _CLIPS_PER_SPEAKER = 20, 50, 8


def main(corpora: int) -> None:
    settings, found = load_settings({}), []
    for seed, name in product(range(corpora), settings.classifiers):
        random = np.random.default_rng(seed)
        design = random.uniform(0, 3), random.uniform(0, 1), random.uniform(0.2, 0.5), seed % 2
        speakers = int(random.choice([3, 4, 6, 10, 20]))
        train, train_clips = _split(random, TRAIN, speakers, *design)
        test, test_clips = _split(random, TEST, _TEST_SPEAKERS, *design)
        labels, truth = (np.array([c.abusive for c in part]) for part in (train_clips, test_clips))
        model = fit_model(settings.classifier(name), 0, {"L": train}, labels)
        origin = Origin("", "", {}, 0, None)
        exported = calibrated(model, {"L": train}, train_clips, [], None, origin)
        study = count(truth, model.predict(model.inputs(test, train))[1]).uar
        export = count(truth, exported.predict(test, train).abusive).uar
        found.append((name, bool(exported.rule.platt), export - study))
    table = pd.DataFrame(found, columns=["classifier", "calibrated", "difference"])
    for name, part in [*table.groupby("classifier"), ("all", table)]:
        difference = part["difference"]
        print(
            f"{name}: {len(part)} fits, {part['calibrated'].mean():.0%} calibrated; export minus "
            f"study: mean {difference.mean():+.3f}, from {difference.min():+.3f} to "
            f"{difference.max():+.3f}; {(difference < -0.05).mean():.1%} lose over 0.05"
        )


def _split(
    random: np.random.Generator,
    split: str,
    speakers: int,
    effect: float,
    voice_spread: float,
    prevalence: float,
    has_one_class_speakers: int,
) -> tuple[np.ndarray, list[Clip]]:
    speaker = np.repeat(np.arange(speakers), _CLIPS_PER_SPEAKER)
    if has_one_class_speakers:
        abusive = speaker < max(1, round(prevalence * speakers))
    else:
        abusive = random.permutation(len(speaker)) < prevalence * len(speaker)
    rows = random.normal(size=(len(speaker), _WIDTH))
    rows += voice_spread * random.normal(size=(speakers, _WIDTH))[speaker]
    rows[:, :4] += effect / 2 * abusive[:, None]
    clips = [
        Clip(f"{split}{row}", "L", bool(label), split, f"{split}{who}", Audio(f"{split}{row}"))
        for row, (label, who) in enumerate(zip(abusive, speaker, strict=True))
    ]
    return rows.astype(np.float32), clips


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100)
