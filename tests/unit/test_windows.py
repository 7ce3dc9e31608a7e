"""Windows, their overlap, and the stretches that they merge into."""

import tracemalloc

import numpy as np
import pytest
import soxr
from hypothesis import given
from hypothesis import strategies as st

from abuse_acoustics import Decision, Detector, InputError, merge_stretches
from abuse_acoustics.audio.samples import saturate
from abuse_acoustics.inference.audio_settings import AudioSettings
from abuse_acoustics.inference.windowing import cut

from detectors import EGEMAPS, train, utterance
from recordings import RATE, write
from studies import command


@given(
    length=st.integers(1, 9_000),
    size=st.integers(100, 2_000),
    overlap=st.none() | st.floats(0.05, 1),
    piece=st.integers(50, 5_000),
    rates=st.sampled_from([[RATE], [RATE // 2, RATE]]),
)
def test_windows_hold_their_own_samples_and_cover_all(length, size, overlap, piece, rates):
    signal = np.random.default_rng(0).uniform(-0.5, 0.5, 2 * length).astype(np.float32)
    audio = AudioSettings(EGEMAPS, RATE, 2 * size / RATE, 3 * size / RATE)
    vars(audio)["rates"] = rates  # As a combination with an encoder has them.
    hop = overlap and overlap * audio.window_seconds
    windows = list(cut("", np.split(signal, range(piece, 2 * length, piece)), RATE, audio, hop))
    starts, ends = np.array([(window.start, window.end) for window in windows]).T
    assert (starts[0], ends[-1]) == (0, len(signal) / RATE) and (np.diff(ends) > 0).all()
    steps = np.diff(starts)
    assert steps[:-1] == pytest.approx(hop or audio.window_seconds, abs=1 / rates[0])
    assert (starts[1:] <= ends[:-1]).all() and np.ptp(ends - starts) < 1e-9
    for rate in rates:
        whole = saturate(signal if rate == RATE else soxr.resample(signal, RATE, rate))
        for window in windows:
            expected = whole[round(window.start * rate) : round(window.end * rate)]
            assert np.array_equal(window.samples[rate], expected)


@pytest.mark.parametrize(("hop", "expected"), [(None, 180), (5, 717)])
def test_an_hour_is_cut_in_constant_memory(hop, expected):
    pieces = (np.zeros(10 * RATE, np.float32) for _ in range(360))
    tracemalloc.start()
    windows = sum(1 for _ in cut("", pieces, RATE, AudioSettings(EGEMAPS, RATE, 20, 58), hop))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert windows == expected and peak < 10e6


@given(st.lists(st.sampled_from(["Yes", "No", None]), max_size=20), st.integers(1, 4))
def test_stretches_cover_just_the_windows_labelled_yes(labels, size):
    decisions = [
        Decision(file, start, start + size, start / 20, label, "ok")
        for file in "ab"
        for start, label in enumerate(labels)
    ]
    covered = np.zeros(26, int)
    for start in np.flatnonzero([label == "Yes" for label in labels]):
        covered[start + 1 : start + size + 1] = 1
    edges = np.flatnonzero(np.diff(covered)).reshape(-1, 2)
    expected = [(file, a, b, (b - size) / 20, "ok") for file in "ab" for a, b in edges]
    assert list(merge_stretches(decisions)) == expected


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    pitch = {"subset": EGEMAPS, "features": ["F0semitoneFrom27.5Hz_sma3nz_amean"]}
    return train(tmp_path_factory.mktemp("windows"), features=pitch)


@pytest.mark.parametrize("hop", [0, -1, 0.5, np.nan])
def test_a_hop_that_cannot_cover_the_recording_is_refused(model, hop):
    with pytest.raises(InputError, match=r"window of 0\.400 s"):
        Detector.load(model).score_files("a.wav", hop=hop)


def test_a_label_track_marks_the_joined_clips_of_the_positive_class(model, tmp_path):
    classes = [False, False, True, True, False, False, False, True]
    samples = np.concatenate([utterance(one, seed) for seed, one in enumerate(classes)])
    path = write(tmp_path / "a.wav", samples)
    done = command("score", model, path, "--format=audacity", "--hop=0.1", "--cores=1")
    labels = [line.split("\t") for line in done.stdout.splitlines()]
    times = np.array([label[:2] for label in labels], float)
    assert times == pytest.approx(np.array([[0.8, 1.6], [2.8, 3.2]]), abs=0.21)
    assert all(text.startswith("abusive 0.") for _, _, text in labels)
    stretches = merge_stretches(Detector.load(model, cores=1).score_array(samples, RATE, hop=0.1))
    assert np.array([stretch[1:3] for stretch in stretches]) == pytest.approx(times)


def test_a_label_track_is_of_one_sound_recording(model, tmp_path):
    two = command("score", model, "a.wav", "b.wav", "--format=audacity")
    assert (two.returncode, two.stdout) == (1, "") and "one recording" in two.stderr
    absent = command("score", model, tmp_path / "a.wav", "--format=audacity")
    assert (absent.returncode, absent.stdout) == (1, "") and "a.wav is not a file" in absent.stderr
