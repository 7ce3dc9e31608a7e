"""Time `abuse-acoustics score` against the bare library calls, for an eGeMAPS model.

python benchmarks/scoring.py MODEL FOLDER_OF_16_KHZ_CLIPS
"""

import sys
import tempfile
from itertools import cycle
from pathlib import Path

import soundfile
from build_corpus import read_samples
from measuring import COMMAND, CORES, measure

from abuse_acoustics.corpus.synthesis import RATE
from abuse_acoustics.inference.recordings import find_recordings

_BARE_CLIP = """
import sys, opensmile, skops.io
path = sys.argv[1] + "/model.skops"
model = skops.io.load(path, trusted=skops.io.get_untrusted_types(file=path))["estimator"]
model.predict(opensmile.Smile(opensmile.FeatureSet.eGeMAPSv02).process_file(sys.argv[2]).values)
"""
_BARE_FOLDER = """
import sys, joblib, opensmile
def extract(files):
    smile = opensmile.Smile(opensmile.FeatureSet.eGeMAPSv02)
    return [smile.process_file(file) for file in files]
cores, files = int(sys.argv[1]), sys.argv[2:]
joblib.Parallel(cores)(joblib.delayed(extract)(files[start::cores]) for start in range(cores))
"""


def main(model: str, folder: str) -> None:
    files, score = find_recordings(folder), [COMMAND, "score", model]
    print(f"--help: {_fastest(COMMAND, '--help'):.2f} s")
    bare = _fastest(sys.executable, "-c", _BARE_CLIP, model, files[0])
    print(f"One clip from a cold start: {_fastest(*score, files[0]):.2f} s; bare, {bare:.2f} s")
    bare = measure(sys.executable, "-c", _BARE_FOLDER, CORES, *files).wall
    ours = measure(*score, folder).wall
    print(f"{len(files)} files: {ours:.1f} s; bare extraction, {bare:.1f} s: {bare / ours:.0%}")
    with tempfile.NamedTemporaryFile(suffix=".wav") as long:
        with soundfile.SoundFile(long.name, "w", RATE, 1) as joined:
            clips = cycle(read_samples(Path(file)) for file in files)
            while joined.frames < 2 * 3600 * RATE:
                joined.write(next(clips))
        usage = measure(*score, long.name)
    print(f"Two hours: {usage.wall:.0f} s, with {usage.peak_mb:.0f} MB in the largest process")


def _fastest(*command: object) -> float:
    return min(measure(*command).wall for _ in range(3))


if __name__ == "__main__":
    main(*sys.argv[1:])
