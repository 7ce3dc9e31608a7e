"""Every kind of file gives the samples that it should, or says why it cannot."""

import socket

import numpy as np
import pytest
import soundfile
import soxr
from hypothesis import given
from hypothesis import strategies as st

from abuse_acoustics.audio import variants
from abuse_acoustics.audio.decoding import open_recording
from abuse_acoustics.audio.samples import resampled, saturate
from abuse_acoustics.features.smile.running import extract
from abuse_acoustics.features.smile.sets import COMPARE, EGEMAPS

from recordings import RATE, encode, inspect, voice, write, written

VOICE = voice(2)


def samples(path):
    with open_recording(path) as recording:
        return np.concatenate(list(resampled(recording.pieces(), recording.rate, RATE)))


def features(path):
    return np.concatenate(list(extract(samples(path), RATE, [EGEMAPS, COMPARE]).values()))


LOSSLESS = {
    "24-bit": lambda folder: write(folder / "a.wav", VOICE, subtype="PCM_24"),
    "float": lambda folder: write(folder / "a.wav", VOICE, subtype="FLOAT"),
    "flac": lambda folder: write(folder / "a.flac", VOICE),
    "aiff": lambda folder: write(folder / "a.aiff", VOICE),
    "alac": lambda folder: encode(folder / "a.m4a", VOICE, "alac"),
    "matroska": lambda folder: encode(folder / "a.mka", VOICE, "flac"),
    "equal channels": lambda folder: write(folder / "a.wav", np.column_stack([VOICE, VOICE])),
    "odd name": lambda folder: write(folder / "http: {a} '$x' हिन्दी %d.wav", VOICE),
}
LOSSY = {
    "µ-law": lambda folder: write(folder / "a.wav", VOICE, subtype="ULAW"),
    "8-bit": lambda folder: write(folder / "a.wav", VOICE, subtype="PCM_U8"),
    "mp3": lambda folder: encode(folder / "a.mp3", VOICE, "libmp3lame"),
    "mp3 named wav": lambda folder: encode(folder / "a.wav", VOICE, "libmp3lame", container="mp3"),
    "ogg": lambda folder: write(folder / "a.ogg", VOICE),
    "opus": lambda folder: encode(folder / "a.opus", voice(2, 48_000), "libopus", 48_000),
    "webm": lambda folder: encode(folder / "a.webm", voice(2, 48_000), "libopus", 48_000),
    "m4a": lambda folder: encode(folder / "a.m4a", VOICE, "aac"),
    "broadcast": lambda folder: encode(folder / "a.ts", VOICE, "aac", video=True),
    "camcorder": lambda folder: encode(folder / "a.m2ts", VOICE, "aac", video=True),
    "mpeg": lambda folder: encode(folder / "a.mpg", VOICE, "mp2", video=True),
    "video": lambda folder: encode(folder / "a.mp4", VOICE, "aac", video=True),
}


@pytest.mark.parametrize("form", LOSSLESS)
def test_a_lossless_copy_has_the_same_digest_and_features(tmp_path, form):
    original, copy = write(tmp_path / "original.wav", VOICE), LOSSLESS[form](tmp_path)
    assert inspect(copy).digest == inspect(original).digest != ""
    assert np.array_equal(features(copy), features(original))


@pytest.mark.parametrize("form", LOSSY)
def test_a_lossy_copy_sounds_like_the_original(tmp_path, form):
    heard = samples(LOSSY[form](tmp_path)) / 32768
    assert len(heard) == pytest.approx(len(VOICE), abs=2048)  # two frames of AAC
    heard = heard[np.correlate(heard[:9000], VOICE[:6000]).argmax() :]  # the encoder's delay
    assert np.std(heard[: len(VOICE)] - VOICE[: len(heard)]) < 0.2 * VOICE.std()


@pytest.mark.parametrize("channels", [2, 6, 8, 12])
def test_channels_are_averaged(tmp_path, channels):
    signal = np.zeros((len(VOICE), channels))
    signal[:, -1] = VOICE
    heard = samples(write(tmp_path / "a.wav", signal))
    assert np.abs(heard - VOICE * 32768 / channels).max() <= 0.501


@pytest.mark.parametrize("rate", [8_000, 44_100, 48_000])
def test_other_rates_are_resampled_as_soxr_does_in_one_go(tmp_path, rate):
    signal = voice(7, rate).astype(np.float32)
    expected = np.rint(soxr.resample(signal, rate, RATE) * 32768)
    assert np.array_equal(samples(write(tmp_path / "a.wav", signal, rate)), expected)


@pytest.mark.parametrize("rate", [16_000, 48_000])
def test_an_over_range_clip_has_the_features_of_its_saturated_copy(tmp_path, rate):
    loud = 8 * voice(1, rate)
    over = write(tmp_path / "over.wav", loud, rate, subtype="FLOAT")
    held = write(tmp_path / "held.wav", loud.clip(-1, 1), rate, subtype="FLOAT")
    assert loud.max() > 1.5
    assert np.array_equal(features(over), features(held))
    assert np.abs(np.diff(samples(over).astype(int))).max() < 60_000


@given(st.lists(st.floats(-100, 100), min_size=2))
def test_saturation_keeps_the_order_of_samples(values):
    assert (np.diff(saturate(np.sort(values)).astype(int)) >= 0).all()


def halved(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    return path


UNUSABLE = {
    "empty": lambda folder: written(folder / "a.wav", b""),
    "web page": lambda folder: written(folder / "a.wav", b"<html>404</html>" * 50),
    "noise as mp3": lambda folder: written(folder / "a.mp3", np.random.default_rng(0).bytes(9000)),
    "mute video": lambda folder: encode(folder / "a.mp4", None, None, video=True),
    "not finite": lambda folder: write(folder / "a.wav", np.r_[VOICE, np.nan], subtype="FLOAT"),
    "half a wav": lambda folder: halved(write(folder / "a.wav", VOICE)),
    "half a flac": lambda folder: halved(write(folder / "a.flac", VOICE)),
    "half an mp3": lambda folder: halved(encode(folder / "a.mp3", VOICE, "libmp3lame")),
    "half an m4a": lambda folder: halved(encode(folder / "a.m4a", VOICE, "aac")),
    "half a webm": lambda folder: halved(
        encode(folder / "a.webm", voice(4, 48_000), "libopus", 48_000)
    ),
    "half an ogg": lambda folder: halved(write(folder / "a.ogg", voice(20))),
    "list of files": lambda folder: written(
        folder / "a.wav",
        f"ffconcat version 1.0\nfile {write(folder / 'b.wav', VOICE).name}\n".encode(),
    ),
}


@pytest.mark.parametrize("form", UNUSABLE)
def test_unusable_audio_has_a_fault(tmp_path, form):
    assert inspect(UNUSABLE[form](tmp_path)).fault


def test_a_tag_in_another_encoding_is_no_fault(tmp_path):
    with soundfile.SoundFile(tmp_path / "a.wav", "w", RATE, 1) as file:
        file.title = "caf?"
        file.write(VOICE)
    written(tmp_path / "a.wav", (tmp_path / "a.wav").read_bytes().replace(b"caf?", b"caf\xe9"))
    assert inspect(tmp_path / "a.wav").seconds == 2


@pytest.mark.parametrize("name", ["a.wav", "a.m3u8"])
def test_a_playlist_opens_no_connection(tmp_path, name):
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/a.mp3"
        playlist = f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{url}\n#EXT-X-ENDLIST\n"
        assert inspect(written(tmp_path / name, playlist.encode())).fault
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_the_audits_variants_part_speech_from_pauses():
    hiss = np.random.default_rng(0).normal(0, 1e-3, RATE)
    clip = saturate(np.concatenate([hiss, VOICE, hiss]))
    assert np.array_equal(variants.speech_only(clip, RATE), saturate(VOICE))
    pauses = variants.pauses_only(clip, RATE)
    assert len(pauses) > 1.8 * RATE and np.abs(pauses).max() < 200
    levels = [
        variants.level_normalised(one, RATE).std() for one in (clip, variants.quieter(clip, RATE))
    ]
    assert levels[0] == pytest.approx(levels[1], rel=0.01)
    assert variants.louder(clip, RATE).std() == pytest.approx(2 * clip.std(), rel=0.01)
