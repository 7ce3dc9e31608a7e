"""Saved models that score audio, and labelled corpora for them, with no workflow."""

import numpy as np

from abuse_acoustics.audio.reading import read_clips
from abuse_acoustics.audio.samples import saturate
from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.features.extractors import make_extractor
from abuse_acoustics.inference import storage
from abuse_acoustics.inference.audio_settings import AudioSettings

from exports import DEFAULTS, ORIGIN, Part, export
from recordings import RATE, inspect, voice, write, write_table

EGEMAPS = {"opensmile": "eGeMAPSv02"}


def utterance(abusive, seed, seconds=0.4):
    """The positive class is higher and louder."""
    random = np.random.default_rng([seed, int(abusive)])
    tone = voice(seconds, pitch=random.uniform(100, 130) * (2 if abusive else 1))
    signal = tone * random.uniform(0.5, 1.5) * (1.5 if abusive else 1)
    return saturate(signal + random.normal(0, 0.003, len(tone)))


def train(folder, classifier="lr", features=EGEMAPS, seconds=0.4, rate=RATE):
    """Saves folder/model, and its training clips in folder/train."""
    extractor, clips, rows = make_extractor(features, rate), [], []
    for number in range(24):
        abusive = number % 2 == 0
        path = write(folder / f"train/{number}.wav", utterance(abusive, number, seconds))
        clips.append(Clip(path.name, "L", abusive, "train", f"s{number // 4}", inspect(path)))
        rows.append(features_of(extractor, path))
    audio = AudioSettings(dict(extractor.settings), extractor.sample_rate, seconds, 2.5 * seconds)
    part = Part(np.array(rows, np.float32), clips)
    exported = export(part, DEFAULTS.classifier(classifier), ORIGIN, audio, extractor.names)
    storage.save(exported, {}, folder / "model")
    return folder / "model"


def features_of(extractor, path):
    """As a study extracts them."""
    clip = Clip(path.name, "L", True, audio=inspect(path))

    def read(part):
        [(_, samples)] = read_clips(path.parent, [clip], part.sample_rate)
        return part.extract(samples)[None]

    return extractor.rows([clip], path.parent, read)[0]


def labelled_corpus(folder, languages=("Odia", "Tamil"), clips=20):
    """No split. Every fifth clip sounds like the other class. Returns the table's rows."""
    rows = []
    for language in languages:
        for number in range(clips):
            abusive, seed = number % 2 == 0, 100 + len(rows)
            file = f"{language}/{number:02}.wav"
            write(folder / file, utterance(abusive != (number % 5 == 0), seed))
            rows.append([file, language, "Yes" if abusive else "No", f"{language}{number // 2}"])
    relabel(folder, rows)
    return rows


def relabel(folder, rows, name="manifest.csv", more=()):
    return write_table(folder / name, rows, ["file", "language", "label", "speaker", *more])
