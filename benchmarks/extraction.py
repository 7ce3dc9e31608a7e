"""Time both feature sets in one pass against stock openSMILE, clip by clip in turn.

python benchmarks/extraction.py CORPUS [CLIPS]
"""

import sys
import time
from pathlib import Path

import numpy as np
import opensmile
from build_corpus import read_samples

from abuse_acoustics.corpus.labels import read_corpus
from abuse_acoustics.corpus.synthesis import RATE
from abuse_acoustics.features.smile.running import extract
from abuse_acoustics.features.smile.sets import COMPARE, EGEMAPS


def main(source: str, count: str = "60") -> None:
    corpus = read_corpus(Path(source))
    smiles = {name: opensmile.Smile(opensmile.FeatureSet[name]) for name in (EGEMAPS, COMPARE)}
    seconds = []
    for clip in corpus.clips[:: max(len(corpus.clips) // int(count), 1)]:
        samples = read_samples(corpus.root / clip.file)
        signal, times = samples / np.float32(32768), [time.process_time()]
        stock = {name: smile.process_signal(signal, RATE) for name, smile in smiles.items()}
        times.append(time.process_time())
        ours = extract(samples, RATE, list(smiles))
        seconds.append(np.diff([*times, time.process_time()]))
        if not all(np.array_equal(ours[name], stock[name].iloc[0]) for name in smiles):
            sys.exit(f"{clip.file} differs from stock.")
    slow, fast = np.mean(seconds, axis=0)
    print(
        f"Stock {slow:.3f} s a clip, ours {fast:.3f} s: {slow / fast:.2f} times, with equal bits."
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
