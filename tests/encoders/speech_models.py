"""Our encoders, on a GPU where there is one, and what transformers' own models give."""

from functools import cache

import numpy as np
import torch
import transformers

from abuse_acoustics.audio.samples import saturate
from abuse_acoustics.features.extractors import make_extractor

from recordings import RATE, voice

WHISPER, WAV2VEC2 = "openai/whisper-tiny", "facebook/wav2vec2-base-960h"
OF_WAV2VEC2 = [WAV2VEC2, "xls-r", "hubert", "wavlm", "wavlm-large"]


def encoder(name=WHISPER, **settings):
    return make_extractor({"encoder": name, "precision": "float32"} | settings, RATE)


def sound(seconds, seed=0):
    random = np.random.default_rng(seed)
    tone = voice(seconds, pitch=random.uniform(100, 250))
    return saturate(tone + random.normal(0, 0.01, len(tone)))


def distance(found, expected):
    return np.linalg.norm(found - expected) / np.linalg.norm(expected)


@cache
def stock(name):
    model = transformers.AutoModel.from_pretrained(name, use_kernels=False)
    model = model.encoder if name == WHISPER else model
    return transformers.AutoFeatureExtractor.from_pretrained(name), model


@torch.inference_mode()
def stock_states(name, samples, model=None, **options):
    """Each layer's frames, from the stock forward pass."""
    prepare, whole = stock(name)
    signal, rate = samples / np.float32(32768), prepare.sampling_rate
    inputs = prepare(signal, sampling_rate=rate, return_tensors="pt", **options)
    output = (model or whole)(inputs[prepare.model_input_names[0]], output_hidden_states=True)
    return [state[0].numpy() for state in output.hidden_states]
