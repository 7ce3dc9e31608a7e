"""A segment is what its own file would be, and a recording is decoded once for all of them."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from abuse_acoustics.audio import decoding
from abuse_acoustics.audio.inspection import inspect_file
from abuse_acoustics.audio.reading import read_clips
from abuse_acoustics.common.errors import InputError
from abuse_acoustics.corpus.clips import BEYOND_THE_END, WHOLE, Clip

from recordings import RATE, inspect, voice, write, written

OWN_RATE, SECONDS = 22_050, 20
SIGNAL = np.random.default_rng(0).integers(-9000, 9000, (SECONDS * OWN_RATE, 2)) / 32768
MILLISECONDS = st.integers(0, SECONDS * 1000)
SPANS = st.sets(MILLISECONDS, min_size=2, max_size=2).map(
    lambda times: (min(times) / 1000, max(times) / 1000)
)


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    return write(tmp_path_factory.mktemp("segments") / "long.wav", SIGNAL, OWN_RATE)


def read(path, spans):
    clips = [
        Clip(path.name, "Hindi", True, audio=audio, start=start, end=end)
        for (start, end), audio in zip(spans, inspect_file(path, spans), strict=True)
    ]
    return list(read_clips(path.parent, clips, RATE))


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.lists(SPANS, min_size=1, max_size=5))
def test_segments_in_any_order_equal_files_cut_beforehand(recording, spans):
    found = read(recording, spans)
    assert sorted(clip.span for clip, _ in found) == sorted(spans)
    for clip, samples in found:
        part = SIGNAL[round(clip.start * OWN_RATE) : round(clip.end * OWN_RATE)]
        [(own, expected)] = read(write(recording.with_name("cut.wav"), part, OWN_RATE), [WHOLE])
        assert clip.audio == own.audio and np.array_equal(samples, expected)


def test_inspecting_and_reading_each_decode_a_recording_once(recording, monkeypatch):
    passes, original = [], decoding.decoded_frames
    monkeypatch.setattr(
        decoding, "decoded_frames", lambda *given: passes.append(1) or original(*given)
    )
    assert len(read(recording, [(start, start + 3) for start in range(17, -1, -1)])) == 18
    assert len(passes) == 2


@pytest.mark.parametrize("decode", [True, False])
def test_a_segment_beyond_its_recording_is_a_fault_of_its_own(recording, decode):
    spans = [(19, 21), (25, 26), (1000, 9000), (1, 2), (19, 20.04)]
    faults = [audio.fault for audio in inspect_file(recording, spans, decode)]
    assert faults == [f"{BEYOND_THE_END}, which lasts 20.000 s"] * 3 + ["", ""]


def test_only_segments_past_the_cut_of_a_partial_file_are_lost(tmp_path):
    path = write(tmp_path / "a.flac", voice(20))
    written(path, path.read_bytes()[: path.stat().st_size // 2])
    early, late, later = inspect_file(path, [(1, 2), (15, 16), (17, 18)])
    assert not early.fault and "cut short" in late.fault and "cut short" in later.fault


def test_a_recording_may_be_longer_than_a_clip_and_is_not_held_in_memory(tmp_path):
    path = write(tmp_path / "a.wav", np.zeros(3600 * 2000, np.int16), 2000)
    assert "longer than 30 minutes" in inspect(path).fault
    tracemalloc.start()
    too_long, *found = inspect_file(path, [(0, 1801), *((n, n + 90) for n in range(0, 3500, 60))])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert "longer than 30 minutes" in too_long.fault
    assert {audio.seconds for audio in found} == {90}
    assert peak < 4 * 3600 * 2000 / 4  # a quarter of its floats


def test_audio_that_changed_since_the_check_is_named(tmp_path):
    path = write(tmp_path / "a.wav", voice(2))
    clip = Clip("a.wav", "Hindi", True, audio=inspect_file(path, [(0, 1)])[0], start=0, end=1)
    write(path, voice(2, pitch=200))
    with pytest.raises(InputError, match=r"a\.wav changed"):
        list(read_clips(tmp_path, [clip], RATE))
