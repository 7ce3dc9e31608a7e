"""Streams with padding, joins, bad frames and gaps keep their audio and their times."""

import struct

import numpy as np
import pytest

from abuse_acoustics.audio.inspection import inspect_file
from abuse_acoustics.corpus.clips import WHOLE

from recordings import (
    RATE,
    decoded,
    encode,
    file_bytes,
    inspect,
    packets_of,
    voice,
    with_gap,
    write,
    written,
)

JUNK = {
    "zeros": bytes(512),
    "many zeros": bytes(100_000),
    "noise": np.random.RandomState(0).bytes(700),
    "old tag": b"TAG" + b"A title".ljust(125, b"\0"),
    "new tag": b"ID3\3\0\0\0\0\x10\0" + bytes(2048),
}
CODECS = {"mp3": "libmp3lame", "mp2": "mp2", "aac": "aac"}


@pytest.mark.parametrize("junk", JUNK)
@pytest.mark.parametrize("suffix", CODECS)
def test_bytes_before_between_or_after_frames_change_nothing(tmp_path, suffix, junk):
    path = tmp_path / f"a.{suffix}"
    frames = packets_of(encode(path, voice(1), CODECS[suffix]).read_bytes())
    clean = inspect(written(path, b"".join(frames)))
    assert clean.seconds >= 1
    for at in (0, len(frames) // 2, len(frames)):
        assert inspect(written(path, b"".join([*frames[:at], JUNK[junk], *frames[at:]]))) == clean


@pytest.mark.parametrize("junk", JUNK)
@pytest.mark.parametrize("kind", ["MP3", "FLAC", "OGG", "WAV", "AU"])
def test_a_file_that_states_its_length_may_be_padded(tmp_path, kind, junk):
    content = file_bytes(voice(1), format=kind)
    clean, _ = decoded(written(tmp_path / "clean", content))
    padded, _ = decoded(written(tmp_path / f"a.{kind}", content + JUNK[junk]))
    # FFmpeg leaves the encoder's own padding on an MP3 that has grown much.
    assert len(padded) - len(clean) <= (1152 if kind == "MP3" else 0)
    assert np.array_equal(padded[: len(clean)], clean)


def test_padded_ac3_keeps_its_last_frame(tmp_path):
    path = encode(tmp_path / "a.ac3", voice(1, 48_000), "ac3", 48_000)
    seconds = inspect(path).seconds
    assert inspect(written(path, path.read_bytes() + bytes(512))).seconds == seconds >= 1


@pytest.mark.parametrize("seconds", [1, 3.072])  # The second leaves it a packet of its own.
def test_a_stray_byte_after_the_samples_is_dropped(tmp_path, seconds):
    content = bytearray(file_bytes(voice(seconds), format="WAV") + b"\0\0")
    content[4:8] = struct.pack("<I", len(content) - 8)
    content[40:44] = struct.pack("<I", len(content) - 45)
    path = written(tmp_path / "a.wav", content)
    assert inspect(path) == inspect(write(tmp_path / "clean.wav", voice(seconds)))


@pytest.mark.parametrize("kind", ["MP3", "OGG"])
@pytest.mark.parametrize("rates", [(44_100, 48_000), (16_000, 44_100, 16_000), (48_000, 48_000)])
def test_joined_streams_keep_their_length_and_pitch(tmp_path, kind, rates):
    parts = [
        file_bytes(np.outer(voice(2, rate, 200), [1, 1][: 1 + number % 2]), rate, format=kind)
        for number, rate in enumerate(rates)
    ]
    path = written(tmp_path / f"a.{kind}", b"".join(parts))
    heard, rate = decoded(path)
    assert len(heard) / rate == inspect(path).seconds == pytest.approx(2 * len(rates), abs=0.25)
    for second in np.array_split(heard, len(rates)):
        pitch = np.abs(np.fft.rfft(second)).argmax() * rate / len(second)
        assert pitch == pytest.approx(200, abs=6)


def spoiled(path, numbers):
    content = encode(path, voice(6), "aac").read_bytes()
    frames = packets_of(content)
    for number in numbers:
        content = content.replace(frames[number], b"\xff" * len(frames[number]))
    return written(path, content)


def test_a_bad_frame_is_counted_and_moves_nothing_after_it(tmp_path):
    clean, _ = decoded(spoiled(tmp_path / "clean.m4a", []))
    heard, _ = decoded(path := spoiled(tmp_path / "a.m4a", [20]))
    assert len(heard) == len(clean)
    assert np.std(heard[2 * RATE :] - clean[2 * RATE :]) < 0.05 * clean.std()
    assert inspect(path).lost_seconds == pytest.approx(1024 / RATE)


def test_many_bad_frames_spoil_the_clips_that_hold_them(tmp_path):
    path = spoiled(tmp_path / "a.m4a", range(20, 40))
    whole, before, within, after = inspect_file(path, [WHOLE, (0, 1), (1, 3), (4, 5)])
    assert "damaged" in whole.fault and "damaged" in within.fault
    assert not before.fault and not after.fault


@pytest.mark.parametrize(
    ("name", "codec"), [("a.webm", "libopus"), ("a.mka", "flac"), ("a.ts", "mp2"), ("a.flv", "aac")]
)
def test_speech_after_a_gap_keeps_its_time(tmp_path, name, codec):
    source = encode(tmp_path / name, voice(3, 48_000), codec, 48_000)
    path = with_gap(source, tmp_path / f"gap-{name}", at=1, seconds=20)
    heard, rate = decoded(path)
    assert len(heard) / rate == pytest.approx(23, abs=0.1)
    assert not heard[round(1.2 * rate) : 21 * rate - 2000].any()
    assert heard[round(21.2 * rate) :].std() > 0.05
    whole, in_gap, after = inspect_file(path, [WHOLE, (5, 6), (21.5, 22.5)])
    assert in_gap.is_silent and not after.is_silent
    # A whole clip's features are those of its audio, without made-up silence.
    assert whole.digest == inspect(source).digest
