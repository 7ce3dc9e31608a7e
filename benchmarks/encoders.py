"""Time the feature set `whisper` against the stock call and Nkululeko, on one thread.

    python benchmarks/encoders.py [--rounds 3] [--nkululeko PYTHON] [--gpu]

PYTHON is that of a separate environment with Nkululeko 1.14.1. Times are CPU seconds, or with
--gpu those of the clock, without loading the model.
"""

import argparse
import subprocess
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import torch
import transformers

from abuse_acoustics.features.encoders.network import Network
from abuse_acoustics.features.encoders.processors import has_bfloat16
from abuse_acoustics.settings.loading import load_settings

RATE = 16_000
# Our cost follows the audio's length, so a round takes this much. The others' is the same a clip.
_OUR_SECONDS, _THEIR_CLIPS = 60, 2
_ON_A_GPU = 10  # times as much for both, and the stock call takes its clips in one batch
_NKULULEKO = """
import sys, time, numpy, torch
from nkululeko.feat_extract.feats_whisper import Whisper
torch.set_num_threads(1)
whisper, seconds = Whisper("timed", None, sys.argv[1]), []
whisper.device = "cpu"
for _ in range(1 + int(sys.argv[2])):
    started = time.process_time()
    whisper.extract_sample(numpy.random.normal(0, 0.1, 48_000).astype("float32"), 16_000)
    seconds.append(time.process_time() - started)
print(numpy.median(seconds[1:]))
"""


def whisper_network(precision: str, gpu: bool = False, **changes: object) -> Network:
    """`int8` is torch's dynamic quantisation of the float32 model, which is not offered."""
    entry = {"precision": precision.replace("int8", "float32"), **changes}
    whisper = load_settings({"feature_settings": {"whisper": entry}}).extractor("whisper")
    _, layers, pooling, dtype = whisper.deciding_settings.values()
    network = Network(whisper.checkpoint, tuple(layers), pooling, dtype, may_use_gpu=gpu)
    if precision == "int8":
        with warnings.catch_warnings(action="ignore"):
            linear = {torch.nn.Linear: torch.ao.quantization.per_channel_dynamic_qconfig}
            torch.ao.quantization.quantize_dynamic(network._family.model, linear, inplace=True)
        network._batch_frames = 0  # A batch would share one scale, so each clip goes alone.
    return network


def stock_call(name: str, device: str) -> Callable[[list[np.ndarray]], None]:
    prepare = transformers.AutoFeatureExtractor.from_pretrained(name)
    model = transformers.AutoModel.from_pretrained(name, use_kernels=False).encoder.to(device)

    @torch.inference_mode()
    def call(clips: list[np.ndarray]) -> None:
        signals = [clip / np.float32(32768) for clip in clips]
        for batch in [signals] if device == "cuda" else signals:
            inputs = prepare(batch, sampling_rate=RATE, return_tensors="pt", device=device)
            output = model(inputs.input_features.to(device), output_hidden_states=True)
            output.last_hidden_state.mean(1).cpu()  # Waits for a GPU.

    return call


def seconds_a_clip(
    call: Callable, seconds: int, count: int, random: np.random.Generator, clock: Callable
) -> float:
    """Lengths vary by a tenth, as a corpus's do: torch compiles kernels for each new one."""
    shares = random.uniform(0.9, 1.1, count)
    lengths = (shares / shares.mean() * seconds * RATE).astype(int)
    clips = [random.normal(0, 3000, length).astype(np.int16) for length in lengths]
    started = clock()
    call(clips)
    return (clock() - started) / count


def main(rounds: int, nkululeko: Path | None, gpu: bool) -> None:
    torch.set_num_threads(1)
    name = load_settings({}).feature_settings["whisper"]["encoder"]
    precisions = ["bfloat16"] * (gpu or has_bfloat16()) + ["float32"] + ["int8"] * (not gpu)
    calls = {"stock": stock_call(name, "cuda" if gpu else "cpu")}
    calls |= {one: whisper_network(one, gpu).vectors for one in precisions}
    clock, scale = (time.perf_counter, _ON_A_GPU) if gpu else (time.process_time, 1)
    timed = partial(seconds_a_clip, random=np.random.default_rng(0), clock=clock)
    for call in calls.values():
        timed(call, 3, 1)
    for seconds in (3, 20):
        counts = dict.fromkeys(calls, scale * _OUR_SECONDS // seconds)
        counts["stock"] = scale * _THEIR_CLIPS
        trials = [[timed(calls[one], seconds, counts[one]) for one in calls] for _ in range(rounds)]
        found = dict(zip(calls, np.median(trials, axis=0), strict=True))
        if nkululeko and seconds == 3:
            command = [nkululeko, "-c", _NKULULEKO, name.partition("/")[2], str(rounds)]
            found["Nkululeko"] = float(subprocess.check_output(command).split()[-1])
        rivals = [one for one in found if one not in precisions]
        print(f"{seconds} s clips:", ", ".join(f"{one} {found[one]:.3g} s" for one in rivals))
        for one in precisions:
            ratios = ", ".join(f"{found[rival] / found[one]:.1f} × {rival}" for rival in rivals)
            print(f"  {one:8} {found[one]:.3g} s: {ratios}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--nkululeko", type=Path)
    parser.add_argument("--gpu", action="store_true")
    main(**vars(parser.parse_args()))
