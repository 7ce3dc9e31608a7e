"""Export models from made-up feature rows, with no workflow."""

from typing import NamedTuple

import numpy as np

from abuse_acoustics.corpus.clips import Audio, Clip
from abuse_acoustics.inference.card import Origin
from abuse_acoustics.inference.export import calibrated, write_folder
from abuse_acoustics.models.model import fit_model
from abuse_acoustics.settings.loading import load_settings

DEFAULTS = load_settings({})
LR = DEFAULTS.classifier("lr")
ORIGIN = Origin("A model", "", {"name": "made up", "digest": "0123"}, 0, None)


class Part(NamedTuple):
    rows: np.ndarray
    clips: list[Clip]

    @property
    def abusive(self):
        return np.array([clip.abusive for clip in self.clips])


def part(split, speakers=12, each=8, effect=3.0, width=4, seed=0, one_class=False, spread=0.0):
    """The first feature is higher by `effect` in the abusive half of the clips."""
    random = np.random.default_rng([seed, split == "test"])
    speaker = np.repeat(range(speakers), each)
    abusive = (speaker if one_class else np.arange(len(speaker))) % 2 == 0
    rows = random.normal(size=(len(speaker), width))
    rows += spread * random.normal(size=(speakers, width))[speaker]
    rows[:, 0] += effect * abusive
    clips = [
        Clip(f"{split}{n}", "L", bool(label), split, f"{split}{who}", Audio(f"{split}{n}", 1.0))
        for n, (label, who) in enumerate(zip(abusive, speaker, strict=True))
    ]
    return Part(rows.astype(np.float32), clips)


def export(train, classifier=LR, origin=ORIGIN, audio=None, names=None):
    model = fit_model(classifier, 0, {"L": train.rows}, train.abusive)
    names = names or [f"feature {n}" for n in range(train.rows.shape[1])]
    return calibrated(model, {"L": train.rows}, train.clips, names, audio, origin)


def write(folder, train, test, classifier=LR, origin=ORIGIN, **options):
    exported = export(train, classifier, origin, **options)
    rows = {"L": train.rows}, train.clips, {"L": test.rows}, test.clips
    write_folder(exported, origin, *rows, 200, folder)
    return exported
