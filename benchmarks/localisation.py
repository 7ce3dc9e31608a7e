"""How often an encoder's explanation points at the positive clip of two that are joined.

python benchmarks/localisation.py CORPUS RESULTS

RESULTS is a study of CORPUS, of 16 kHz mono clips, whose saved model has an encoder. Each positive
test clip is joined to a negative one of its speaker, in random order, and heard as one window.
"""

import sys
from pathlib import Path

import numpy as np
import soundfile

from abuse_acoustics import Detector, Moment
from abuse_acoustics.corpus.clips import TEST
from abuse_acoustics.corpus.labels import read_corpus
from abuse_acoustics.inference import storage


def main(source: Path, results: Path) -> None:
    corpus, detector = read_corpus(source), Detector.load(results / "model")
    audio, random = storage.load(results / "model").audio, np.random.default_rng(0)
    test, hits, chances = [clip for clip in corpus.clips if clip.split == TEST], [], []
    for clip in (clip for clip in test if clip.abusive):
        others = [one for one in test if one.speaker == clip.speaker and not one.abusive]
        pair = [clip, others[random.integers(len(others))]]
        positive, negative = (soundfile.read(corpus.root / one.file)[0] for one in pair)
        before, after = (negative, []) if random.random() < 0.5 else ([], negative)
        joined = np.concatenate([before, positive, after])
        if len(joined) > audio.longest_seconds * audio.sample_rate:
            continue
        [decision] = detector.score_array(joined, audio.sample_rate, explain=True)
        moments = [one for one in decision.drivers if isinstance(one, Moment)]
        highest = max(moments, key=lambda moment: moment.shap)
        middle = (highest.start + highest.end) / 2 * audio.sample_rate
        hits.append(0 <= middle - len(before) < len(positive))
        chances.append(len(positive) / len(joined))
    print(
        f"Of {len(hits)} pairs, the highest moment lies in the positive clip in "
        f"{np.mean(hits):.0%}; by chance, {np.mean(chances):.0%}."
    )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
