"""Build a corpus with ADIMA's counts and 20 s clips, by joining the clips of a given corpus.

    python benchmarks/build_corpus.py CORPUS FOLDER

It is for timing alone, and its results are marked as synthetic.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np

from abuse_acoustics.audio.decoding import open_recording
from abuse_acoustics.audio.samples import resampled
from abuse_acoustics.bundled import read_yaml
from abuse_acoustics.corpus.clips import LABELS, SYNTHETIC_MARKER, TEST, TRAIN
from abuse_acoustics.corpus.labels import read_corpus
from abuse_acoustics.corpus.synthesis import RATE, write_wav

# Trees on easy data are cheap. With this share of clips made from the other class, UAR is near
# the paper's 0.78.
LABEL_NOISE = 0.2
_PARTS = [(TRAIN, True), (TRAIN, False), (TEST, True), (TEST, False)]


def build_corpus(source: Path, folder: Path, share: float, noise: float) -> None:
    pieces = _pieces_by_class(source)
    random = np.random.default_rng(0)
    (folder / "annotations").mkdir(parents=True)
    (folder / SYNTHETIC_MARKER).write_text("Joined clips with noisy labels, for timing.\n")
    for language, counts in read_yaml("resources/paper.yaml")["counts"].items():
        (folder / f"SC_audio_{language}").mkdir()
        parts = [p for p, n in zip(_PARTS, counts, strict=True) for _ in range(round(n * share))]
        tables = {split: ["filename,label"] for split in (TRAIN, TEST)}
        for number, (split, abusive) in zip(random.permutation(len(parts)), parts, strict=True):
            name = f"Abuse_{number}.wav"
            heard = abusive != (random.random() < noise)
            write_wav(folder / f"SC_audio_{language}/{name}", _joined(pieces[heard], random))
            tables[split].append(f"{name},{LABELS[abusive]}")
        for split, rows in tables.items():
            (folder / f"annotations/{language}_{split}.csv").write_text("\n".join(rows) + "\n")


def read_samples(path: Path) -> np.ndarray:
    with open_recording(path) as recording:
        return np.concatenate(list(resampled(recording.pieces(), recording.rate, RATE)))


def _pieces_by_class(source: Path) -> dict[bool, list[np.ndarray]]:
    corpus = read_corpus(source)
    pieces = defaultdict(list)
    for clip in corpus.clips:
        pieces[clip.abusive].append(read_samples(corpus.root / clip.file) / np.float32(32768))
    return pieces


def _joined(pieces: list[np.ndarray], random: np.random.Generator) -> np.ndarray:
    """20 ± 3 s, with its own choice of pieces, length and gain, so that no two are alike."""
    length = int(RATE * np.clip(random.normal(20, 3), 5, 58))
    chosen: list[np.ndarray] = []
    while sum(map(len, chosen)) < length:
        chosen.append(pieces[random.integers(len(pieces))])
    return np.concatenate(chosen)[:length] * random.uniform(0.8, 1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "corpus", type=Path, help="a manifest or an ADIMA folder to take audio from"
    )
    parser.add_argument("folder", type=Path, help="a new folder; the full size takes 7.6 GB")
    parser.add_argument("--share", type=float, default=1.0, help="of ADIMA's counts")
    parser.add_argument("--noise", type=float, default=LABEL_NOISE, help="share of wrong labels")
    given = parser.parse_args()
    build_corpus(given.corpus, given.folder, given.share, given.noise)
