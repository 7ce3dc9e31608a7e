"""Decoding agrees with libsndfile, with the first release, and with what headers promise."""

import numpy as np
import pytest
import soundfile
from scipy.io import wavfile

from abuse_acoustics.audio.inspection import inspect_file
from abuse_acoustics.corpus.clips import WHOLE
from abuse_acoustics.inference.recordings import find_recordings

from recordings import RATE, decoded, encode, inspect, voice, write, written

# These must be decoded, in at least their usual byte order. Others may be refused.
COMMON = {"WAV", "WAVEX", "RF64", "W64", "AIFF", "AU", "CAF", "NIST", "FLAC", "OGG", "MP3"}
UNCOMMON_CODECS = ("G72", "NMS", "DWVW")


def forms(kind):
    for subtype in soundfile.available_subtypes(kind):
        for endian in ("FILE", "LITTLE", "BIG"):
            if soundfile.check_format(kind, subtype, endian):
                yield from ((subtype, endian, channels) for channels in (1, 2))


@pytest.mark.parametrize("kind", soundfile.available_formats())
def test_all_that_libsndfile_writes_gives_its_samples_or_a_refusal(tmp_path, monkeypatch, kind):
    monkeypatch.chdir(tmp_path)  # For SD2, it leaves a second file in the current folder.
    tried = 0
    for form in forms(kind):
        subtype, endian, channels = form
        rate = 48_000 if subtype == "OPUS" else RATE  # FFmpeg decodes Opus at no other.
        signal = np.c_[voice(0.413, rate), voice(0.413, rate, 200) / 2][:, :channels]
        path = tmp_path / f"a.{kind.lower()}"
        try:
            write(path, signal, rate, format=kind, subtype=subtype, endian=endian)
        except soundfile.LibsndfileError:
            continue
        tried += 1
        if fault := inspect(path).fault:
            assert "format that can be read" in fault or "convert it" in fault, form
            assert kind not in COMMON or endian != "FILE" or subtype.startswith(UNCOMMON_CODECS)
            continue
        heard, heard_rate = decoded(path)
        expected = soundfile.read(path, frames=rate, always_2d=True)[0].mean(axis=1)
        # Codecs fill their last block, and ADPCM decoders round in their own ways.
        assert heard_rate == rate and len(signal) <= len(heard) <= len(expected) + 160, form
        error = np.abs(heard[: len(signal)] - expected[: len(signal)]).max()
        assert error < (0.02 if "ADPCM" in subtype else 1e-4), form
    assert tried


def noise(channels):
    """The same on every machine, and longer than one piece."""
    return np.random.RandomState(0).randint(-9000, 9000, (150_001, channels)) / 32768


# As release 8159b8b computed them. Stored features are named by these.
KNOWN_DIGESTS = {
    ("a.wav", "PCM_16", 1, 1): "09defcfb03a356d60b0b8e036fb7cd98",
    ("a.wav", "PCM_U8", 2, 1): "9090fb35334fcb0c67395c5de8b2c17b",
    ("a.wav", "PCM_32", 3, 0.7): "7e71473f9da1feb06b9afcd8b843f041",
    ("a.wav", "ULAW", 1, 1): "b30a3ccb2c36e7a528a47472887dc309",
    ("a.wav", "FLOAT", 2, 5.1): "dde7ef57c392a7b681234ea80becad54",
    ("a.w64", "DOUBLE", 6, 0.7): "0de41bff526a25e4a2a973081f9a0375",
    ("a.flac", "PCM_24", 2, 0.7): "201d8658e67acd053cd9331beda28e9e",
    ("a.aiff", "PCM_16", 12, 1): "f7a5c7074f3845715ab90323b6ce0a9a",
    ("a.au", "ALAW", 2, 1): "4f7f6fd2d6d3adb772e2ee4062605049",
}


@pytest.mark.parametrize("form", KNOWN_DIGESTS, ids=str)
def test_digests_stay_what_they_were(tmp_path, form):
    name, subtype, channels, gain = form
    path = write(tmp_path / name, gain * noise(channels), 44_100, subtype=subtype)
    assert inspect(path).digest == KNOWN_DIGESTS[form]


BY_LIBSNDFILE = {
    **{f"a.{suffix}": {} for suffix in ("wav", "w64", "rf64", "aiff", "au", "caf", "nist")},
    **{f"a.{suffix}": {} for suffix in ("flac", "mp3", "ogg")},
    "big-endian.wav": {"endian": "BIG"},
    "adpcm.wav": {"subtype": "IMA_ADPCM"},
    "adpcm.w64": {"subtype": "MS_ADPCM"},
    "alac.caf": {"subtype": "ALAC_16"},
}
BY_FFMPEG = {"a.m4a": "aac", "a.mka": "flac", "a.avi": "mp2", "a.flv": "aac", "a.wv": "wavpack"}


@pytest.mark.parametrize("name", [*BY_LIBSNDFILE, *BY_FFMPEG])
def test_part_of_a_file_that_states_its_length_is_cut_short(tmp_path, name):
    path = tmp_path / name
    if name in BY_FFMPEG:
        encode(path, voice(6), BY_FFMPEG[name])
    else:
        write(path, voice(6), **BY_LIBSNDFILE[name])
    assert not inspect(path).fault
    content = path.read_bytes()
    assert "cut short" in inspect(written(path, content[: len(content) * 6 // 10])).fault


def test_the_header_alone_shows_that_pcm_is_cut_short(tmp_path):
    path = write(tmp_path / "a.w64", voice(3))
    written(path, path.read_bytes()[:50_000])
    assert inspect_file(path, [WHOLE], decode=False)[0].fault == "is cut short: 1.6 s of 3.0 s"


def test_64_bit_integers_are_refused_by_name(tmp_path):
    wavfile.write(tmp_path / "a.wav", RATE, (voice() * 32768).astype(np.int64))
    assert "64-bit integers" in inspect(tmp_path / "a.wav").fault


@pytest.mark.parametrize("subtype", ["FLOAT", "DOUBLE"])
@pytest.mark.parametrize("scale", [2**7, 2**15, 2**31])
def test_floats_in_the_range_of_integers_are_refused(tmp_path, subtype, scale):
    path = write(tmp_path / "a.wav", np.r_[np.zeros(20 * RATE), voice() * scale], subtype=subtype)
    assert "far beyond full scale" in inspect(path).fault


def test_one_click_far_beyond_full_scale_is_saturated(tmp_path):
    heard, _ = decoded(write(tmp_path / "a.wav", np.r_[voice(), 900], subtype="FLOAT"))
    assert np.array_equal(heard, np.r_[voice(), 1])


@pytest.mark.parametrize("gains", [(1, -1), (1, -0.99), (1, -0.6), (1, -1, 1, -1), (1, -1, 0)])
def test_channels_that_cancel_are_heard_at_their_own_level(tmp_path, gains):
    speech = np.r_[np.zeros(9 * RATE), voice(9)]
    heard, _ = decoded(write(tmp_path / "a.wav", np.outer(speech, gains), subtype="FLOAT"))
    assert np.allclose(heard, speech * np.abs(gains).mean(), atol=1e-6)


def test_noise_out_of_phase_in_a_pause_turns_no_channel_over(tmp_path):
    hum = np.outer(voice(18) / 50, [1, -1])
    signal = np.r_[np.outer(voice(8), [1, 1]), hum].astype(np.float32)
    heard, _ = decoded(write(tmp_path / "a.wav", signal, subtype="FLOAT"))
    assert np.array_equal(heard, signal.mean(axis=1))


def test_folders_are_searched_for_recordings_alone(tmp_path):
    for name in ("a.M2TS", "a.ass", "a.m3u", "a.srt", "a.wav", "._a.wav"):
        (tmp_path / name).touch()
    (empty := tmp_path / "empty").mkdir()
    found = find_recordings([empty, tmp_path])
    assert found == [str(tmp_path / name) for name in ("empty", "a.M2TS", "a.wav")]
    assert inspect(empty).fault == "is a folder that holds no audio or video files"
