"""Time `score`, `Detector` and `evaluate` against the bare library calls that do the same.

python benchmarks/scoring.py CORPUS [--minutes 120] [--cpu]

CORPUS holds 16 kHz mono clips. The default model, the forest on eGeMAPS, is trained on it first.
The bare script loads scikit-learn's own forest from a pickle, which is its fastest way, and
extracts on all cores. Both sides must give the same scores.
"""

import argparse
import compileall
import io
import pickle
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import soundfile
from measuring import COMMAND, CORES, run_workflow, usable_clips
from sklearn.ensemble import RandomForestClassifier

from abuse_acoustics.features.smile.running import feature_names
from abuse_acoustics.features.smile.sets import EGEMAPS
from abuse_acoustics.inference import storage
from abuse_acoustics.runtime.keys import PACKAGE

_BARE_CLIP = """
import pickle, sys, opensmile
forest = pickle.load(open("forest.pickle", "rb"))
row = opensmile.Smile(opensmile.FeatureSet.eGeMAPSv02).process_file(sys.argv[1]).values
print(forest.predict_proba(row)[0, 1])
"""
_BARE_MANY = """
import pickle, sys, joblib, numpy as np
def extract(parts):
    import opensmile
    smile = opensmile.Smile(opensmile.FeatureSet.eGeMAPSv02)
    return [smile.process_file(file, start=a, end=b).values[0] for file, a, b in parts]
cores, window, seconds, files = int(sys.argv[1]), *map(float, sys.argv[2:4]), sys.argv[4:]
starts = np.arange(0, seconds - window, window) if window else []
parts = [(files[0], f"{at:.6f}s", f"{at + window:.6f}s") for at in starts]
parts = parts or [(file, None, None) for file in files]
chunks = (parts[start : start + 32] for start in range(0, len(parts), 32))
rows = joblib.Parallel(cores)(map(joblib.delayed(extract), chunks))
forest = pickle.load(open("forest.pickle", "rb"))
print(*forest.predict_proba(np.concatenate(rows))[:, 1])
"""
_DETECTOR = """
import sys
from abuse_acoustics import Detector
print(*(one.score for one in Detector.load("results/model").score_files(sys.argv[1:])))
"""
_EXTRACTION = """
import sys
from pathlib import Path
from abuse_acoustics.inference import storage
from abuse_acoustics.inference.extraction import Extraction, Request
audio = storage.load(Path("results/model")).audio
for _ in Extraction(Request(audio), int(sys.argv[1])).of_files(sys.argv[2:]):
    pass
"""
# From a small process, since a child inherits its parent's peak.
_PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Bench:
    def __init__(self, folder: Path, counts_cpu: bool) -> None:
        self.folder, self._counts_cpu = folder, counts_cpu

    def run(self, *command: object, times: int = 1) -> tuple[float, str]:
        """The least time of several runs, and what the command prints."""
        taken = []
        for _ in range(times):
            before = self._now()
            output = subprocess.check_output([*map(str, command)], cwd=self.folder, text=True)
            taken.append(self._now() - before)
        return min(taken), output

    def python(self, code: str, *arguments: object, times: int = 1) -> tuple[float, np.ndarray]:
        seconds, output = self.run(sys.executable, "-c", code, *arguments, times=times)
        return seconds, np.array(output.split(), float)

    def score(self, *files: object, times: int = 1) -> tuple[float, np.ndarray]:
        seconds, output = self.run(COMMAND, "score", "results/model", "--raw", *files, times=times)
        return seconds, pd.read_csv(io.StringIO(output))["score"].to_numpy()

    def _now(self) -> float:
        used = psutil.Process().cpu_times()
        return used.children_user + used.children_system if self._counts_cpu else time.monotonic()


def main(corpus: Path, minutes: float, store: Path | None, cpu: bool) -> None:
    compileall.compile_dir(PACKAGE, quiet=1)  # As pip does, and has done for the libraries.
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch), cpu)
        files = _train(bench.folder, corpus.absolute(), store.absolute() if store else "store")
        bare = bench.python(_BARE_CLIP, files[0], times=5)
        _compare("One clip from a cold start", bench.score(files[0], times=5), bare)
        bare = bench.python(_BARE_MANY, CORES, 0, 0, *files)
        _compare(f"score, {len(files):,} files", bench.score(*files), bare)
        _compare(f"Detector, {len(files):,} files", bench.python(_DETECTOR, *files), bare)
        _time_evaluation(bench, corpus.absolute(), files)
        _time_long_recording(bench, files, minutes)


def _train(folder: Path, corpus: Path, store: object) -> list[str]:
    grid = ("feature_sets=egemaps", "classifiers=rf", "seeds=0", f"feature_store={store}")
    for target in ("features", "results/model/model.json"):
        run_workflow(target, folder, f"corpus={corpus}", *grid)
    clips = usable_clips(corpus, folder / "results")
    table = pd.concat(map(pd.read_parquet, sorted(folder.glob("results/features/egemaps/*"))))
    train = table[table["split"] == "train"]
    forest = RandomForestClassifier(random_state=0)
    forest.fit(train[feature_names(EGEMAPS)].to_numpy(), train["label"] == "Yes")
    (folder / "forest.pickle").write_bytes(pickle.dumps(forest))
    return list(clips["file"])


def _time_evaluation(bench: Bench, corpus: Path, files: list[str]) -> None:
    alone, _ = bench.python(_EXTRACTION, CORES, *files)
    command = COMMAND, "evaluate", "results/model", corpus, "--results", "evaluation"
    (first, _), (again, _) = bench.run(*command), bench.run(*command)
    print(
        f"evaluate: {first:.1f} s, {first / alone:.2f} times its extraction alone ({alone:.1f} s); "
        f"{again:.1f} s with the features stored"
    )


def _time_long_recording(bench: Bench, files: list[str], minutes: float) -> None:
    audio, path = storage.load(bench.folder / "results/model").audio, bench.folder / "long.wav"
    with soundfile.SoundFile(path, "w", audio.sample_rate, 1) as joined:
        clips = cycle(files)
        while joined.frames < minutes * 60 * audio.sample_rate:
            joined.write(soundfile.read(next(clips), dtype="int16")[0])
        seconds = joined.frames / audio.sample_rate
    window = round(audio.window_seconds * audio.sample_rate) / audio.sample_rate
    bare = bench.python(_BARE_MANY, CORES, window, seconds, path)
    taken, scores = bench.score(path)
    # The bare script leaves out the last window, which overlaps the one before.
    _compare(f"A recording of {minutes:g} minutes", (taken, scores[: len(bare[1])]), bare)
    _, [peak] = bench.python(_PEAK, COMMAND, "score", "results/model", path)
    peak_mb = peak / 2 ** (20 if sys.platform == "darwin" else 10)
    print(f"Its largest process holds {peak_mb:.0f} MB")


def _compare(work: str, ours: tuple[float, np.ndarray], bare: tuple[float, np.ndarray]) -> None:
    print(f"{work}: {ours[0]:.2f} s; bare, {bare[0]:.2f} s: {bare[0] / ours[0]:.2f} times as fast")
    if not np.allclose(ours[1], bare[1], atol=1e-6):
        sys.exit(f"The scores differ, by up to {np.abs(ours[1] - bare[1]).max():.3f}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--minutes", type=float, default=120, help="of the long recording")
    parser.add_argument("--store", type=Path, help="a feature store, to train the model sooner")
    parser.add_argument("--cpu", action="store_true", help="count CPU time, on a busy machine")
    main(**vars(parser.parse_args()))
