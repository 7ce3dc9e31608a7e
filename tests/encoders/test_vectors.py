"""An encoder's vectors are those of transformers' own forward pass, however they are batched."""

import copy

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from abuse_acoustics.features.encoders import network
from abuse_acoustics.features.encoders.families import load_family

from recordings import RATE
from speech_models import OF_WAV2VEC2, WHISPER, distance, encoder, sound, stock, stock_states

pytestmark = pytest.mark.encoders
ROUNDING = {"float32": 1e-4, "bfloat16": 0.03}


def means(states, layers):
    return np.concatenate([states[layer].mean(axis=0) for layer in layers])


@pytest.mark.parametrize("layers", [[0, 1, 2, 3, 4], [2]])
def test_whisper_equals_the_stock_call_on_30_seconds(layers):
    expected = means(stock_states(WHISPER, sound(30)), layers)
    assert distance(encoder(layers=layers).extract(sound(30)), expected) < 1e-4


@pytest.mark.parametrize("seconds", [0.06, 1, 3.5])
def test_whisper_equals_the_stock_layers_with_their_positions_sliced(seconds):
    short, frames = copy.deepcopy(stock(WHISPER)[1]), round(seconds * 50)
    short.config.max_source_positions = frames
    short.embed_positions = torch.nn.Embedding.from_pretrained(
        short.embed_positions.weight[:frames]
    )
    expected = means(stock_states(WHISPER, sound(seconds), short, padding="longest"), [1, 4])
    assert distance(encoder(layers=[1, -1]).extract(sound(seconds)), expected) < 1e-4


@pytest.mark.parametrize("layers", [[0, 2], [-1]])
@pytest.mark.parametrize("model", OF_WAV2VEC2, indirect=True)
def test_the_wav2vec2_family_equals_the_stock_call(model, layers):
    ours = encoder(model, layers=layers)
    assert ours.sample_rate == stock(model)[0].sampling_rate
    assert len(ours.names) == ours.width
    expected = means(stock_states(model, sound(1.3)), layers)
    assert distance(ours.extract(sound(1.3)), expected) < 1e-4


@pytest.mark.parametrize("model", [WHISPER, "xls-r"], indirect=True)
def test_no_layer_after_the_last_one_needed_is_kept(model):
    assert len(load_family(encoder(model).checkpoint, 2, torch.float32).layers) == 2


def test_peaks_are_those_of_the_stock_models_neurons():
    caught = []
    with (
        stock(WHISPER)[1].layers[2].fc1.register_forward_hook(lambda *call: caught.append(call[2]))
    ):
        stock_states(WHISPER, sound(30))
    expected = caught[0][0].numpy().max(axis=0)
    assert distance(encoder(layers=[3], pooling="peak").extract(sound(30)), expected) < 1e-4


@pytest.mark.parametrize("precision", ROUNDING)
@pytest.mark.parametrize("model", [WHISPER, *OF_WAV2VEC2], indirect=True)
def test_a_vector_does_not_depend_on_its_neighbours_or_on_threads(model, precision):
    ours = encoder(model, precision=precision, layers=[1, -1])
    clips = [sound(seconds, seed) for seed, seconds in enumerate([1, 0.9, 0.06, 1.03, 0.95, 1])]
    clips[1] //= 100  # Loud neighbours must not set its scale.
    torch.set_num_threads(2)
    [together] = ours.extract_together([ours], clips)
    torch.set_num_threads(1)
    assert max(map(distance, together, map(ours.extract, clips), strict=True)) < ROUNDING[precision]


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@pytest.mark.parametrize("pooling", ["mean", "peak"])
@pytest.mark.parametrize(
    ("model", "precision"),
    [(WHISPER, "bfloat16"), *((name, "float32") for name in [WHISPER, *OF_WAV2VEC2])],
    indirect=["model"],
)
def test_a_gpu_gives_the_processors_vectors(model, precision, pooling):
    clips, vectors = [sound(seconds, seed) for seed, seconds in enumerate([0.06, 3, 3.1, 31])], {}
    for gpu in (False, True):
        ours = encoder(model, precision=precision, pooling=pooling, gpu=gpu)
        [vectors[gpu]] = ours.extract_together([ours], clips)
        assert ours._network()._family.model.device.type == ("cuda" if gpu else "cpu")
    assert max(map(distance, vectors[True], vectors[False], strict=True)) < ROUNDING[precision]


@settings(max_examples=10)
@given(st.lists(st.integers(960, 4_000), min_size=1, max_size=8), st.sampled_from(["mean", "peak"]))
def test_clips_of_any_lengths_come_back_in_their_order(lengths, pooling):
    ours = encoder(layers=[1], pooling=pooling)
    clips = [sound(length / RATE, seed) for seed, length in enumerate(lengths)]
    [together] = ours.extract_together([ours], clips)
    assert max(map(distance, together, map(ours.extract, clips), strict=True)) < 1e-4


@pytest.mark.parametrize(("pooling", "joined"), [("mean", np.mean), ("peak", np.max)])
@pytest.mark.parametrize("model", [WHISPER, "xls-r"], indirect=True)
def test_a_long_clip_is_heard_whole(model, pooling, joined):
    ours, halves = encoder(model, layers=[1], pooling=pooling), [sound(16, 1), sound(16, 2)]
    expected = joined(list(map(ours.extract, halves)), axis=0)
    assert distance(ours.extract(np.concatenate(halves)), expected) < 1e-4


@pytest.mark.parametrize("model", [WHISPER, "xls-r"], indirect=True)
def test_silence_is_finite(model):
    assert np.isfinite(encoder(model).extract(np.zeros(960, np.int16))).all()


@pytest.mark.parametrize("model", [WHISPER, "wavlm"], indirect=True)
def test_a_processor_without_bfloat16_gives_the_same_kind_of_vector(model, monkeypatch):
    checkpoint, frames = encoder(model).checkpoint, {}
    for is_native in (True, False):
        monkeypatch.setattr(network, "has_bfloat16", lambda is_native=is_native: is_native)
        frames[is_native] = network.Network(checkpoint, (2,), "mean", "bfloat16", False).frames(
            sound(1)
        )
    assert distance(frames[False], frames[True]) < ROUNDING["bfloat16"]
    assert np.array_equal(torch.tensor(frames[False]).bfloat16().float(), frames[False])


@pytest.mark.parametrize("pooling", ["mean", "peak"])
def test_a_timeline_adds_up_and_points_at_the_part_that_differs(pooling):
    ours, silence = encoder(layers=[1, 2], pooling=pooling), np.zeros(RATE, np.int16)
    slopes = ours.extract(sound(1)) - ours.extract(silence)
    for place in range(3):
        audio = {RATE: np.concatenate([sound(1) if n == place else silence for n in range(3)])}
        shap = slopes * (ours.extract(audio[RATE]) - ours.extract(silence))
        timeline = ours.timeline(audio, shap, slopes)
        assert timeline.sum() == pytest.approx(shap.sum(), rel=1e-4)
        assert timeline.reshape(3, -1).sum(axis=1).argmax() == place
