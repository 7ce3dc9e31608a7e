"""Synthesise speech-like corpora with a planted difference between the classes."""

import os
import tempfile
import wave
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.signal import lfilter

from abuse_acoustics.corpus.clips import LABELS, SYNTHETIC_MARKER, TEST, TRAIN

RATE = 16_000
LANGUAGES = (
    *("Avrelan", "Borrith", "Celuvi", "Dravesk", "Eshkari"),
    *("Fenmoric", "Galdrun", "Hulvane", "Isperi", "Jorvath"),
)
_VOWEL_FORMANTS = np.array(
    [(730, 1090, 2440), (530, 1840, 2480), (300, 2250, 3000), (570, 840, 2410), (320, 870, 2240)]
)
_SYLLABLES = 4
_ABUSIVE_OF_EIGHT = 3


class Planted(NamedTuple):
    """How far abusive clips differ, in standard deviations of the variation among clips."""

    gain: float = 0.0
    less_silence: float = 0.0
    harshness: float = 0.0


DEMO = Planted(gain=2.0, less_silence=0.6, harshness=0.8)


def write_corpus(
    folder: Path,
    planted: Planted = DEMO,
    languages: tuple[str, ...] = LANGUAGES,
    train_clips: int = 24,
    test_clips: int = 16,
) -> None:
    """Write a corpus in ADIMA's layout. The folder appears only when it is complete."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".synthesis") as scratch:
        root = Path(scratch, "corpus")
        (root / "annotations").mkdir(parents=True)
        (root / SYNTHETIC_MARKER).write_text("Synthetic audio in invented languages.\n")
        for index, language in enumerate(languages):
            numbers = {
                TRAIN: range(train_clips),
                TEST: range(train_clips, train_clips + test_clips),
            }
            _write_language(root, language, numbers, planted, np.random.default_rng(index))
        os.rename(root, folder)


def _write_language(
    root: Path,
    language: str,
    numbers: dict[str, range],
    planted: Planted,
    random: np.random.Generator,
) -> None:
    audio_folder = root / f"SC_audio_{language}"
    audio_folder.mkdir()
    accent = random.normal(size=3)
    for split, of_split in numbers.items():
        rows = ["filename,label"]
        for number in of_split:
            abusive = number % 8 < _ABUSIVE_OF_EIGHT
            traits = random.normal(size=3) + abusive * np.array(planted)
            # As in ADIMA, names repeat across languages and say nothing of the label.
            name = f"Abuse_{number}.wav"
            write_wav(audio_folder / name, _utterance(Planted(*traits), accent, random))
            rows.append(f"{name},{LABELS[abusive]}")
        (root / f"annotations/{language}_{split}.csv").write_text("\n".join(rows) + "\n")


def _utterance(traits: Planted, accent: np.ndarray, random: np.random.Generator) -> np.ndarray:
    pitch = 150 * np.exp(0.08 * accent[0] + 0.15 * random.normal())
    pause = np.zeros(int(RATE * 0.3 * np.exp(-0.25 * traits.less_silence)))
    syllables = [
        _syllable(pitch, vowel * (1 + 0.04 * accent[1]), traits.harshness, random)
        for vowel in random.choice(_VOWEL_FORMANTS, _SYLLABLES)
    ]
    signal = np.concatenate([*syllables[:2], pause, *syllables[2:], pause])
    signal += 0.004 * random.normal(size=len(signal))
    return signal * 10 ** ((-36 + 2.5 * traits.gain + 0.8 * accent[2]) / 20)


def _syllable(
    pitch: float, formants: np.ndarray, harshness: float, random: np.random.Generator
) -> np.ndarray:
    """Glottal pulses through three resonators. A harsh voice is brighter and more irregular."""
    length = int(RATE * random.uniform(0.16, 0.22))
    roughness = 1 / (1 + np.exp(-0.6 * (harshness - 1)))
    periods = RATE / (pitch * np.linspace(1.05, 0.85, 120))
    periods *= 1 + 0.03 * roughness * random.normal(size=len(periods))
    onsets = np.cumsum(periods).astype(int)
    onsets = onsets[onsets < length]
    signal = np.zeros(length)
    signal[onsets] = 1 + 0.3 * roughness * random.normal(size=len(onsets))
    signal = lfilter([1, -1], np.poly([0.97, 0.9 - 0.6 * roughness]), signal)
    radius = np.exp(-np.pi * 110 / RATE)
    for formant in formants:
        poles = [1, -2 * radius * np.cos(2 * np.pi * formant / RATE), radius**2]
        signal = lfilter([1], poles, signal)
    signal *= np.hanning(length) ** 0.4
    return signal / signal.std()


def write_wav(path: Path, signal: np.ndarray) -> None:
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((signal.clip(-1, 1) * 32767).round().astype("<i2").tobytes())
