"""Read one local file as mono samples, a piece at a time."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import av
import numpy as np

from abuse_acoustics.audio.lengths import declared_seconds, ends_inside_an_ogg_page
from abuse_acoustics.common.errors import UnusableAudio

# Playlists and scripts (HLS, concat, SDP) name other files or hosts, so they are not listed.
_ONE_LOCAL_FILE = {
    "protocol_whitelist": "file",
    "format_whitelist": "aac,ac3,aiff,amr,amrnb,amrwb,ape,asf,au,avi,caf,eac3,flac,flv,matroska,"
    "mov,mp3,mpeg,mpegts,nistsphere,ogg,w64,wav,wv",
}
# Or FFmpeg searches a WAV's samples for a hidden codec, which takes longer than decoding them.
_OPTIONS = _ONE_LOCAL_FILE | {"max_probe_packets": "1"}
PIECE_SAMPLES = 1 << 17
# Encoders pad, and round the length that they declare.
_LENGTH_SLACK_SECONDS = 0.25
LOWEST_RATE, HIGHEST_RATE = 1_000, 1_000_000


class Recording:
    """The first audio stream of an open file."""

    def __init__(self, container: av.container.InputContainer, path: Path) -> None:
        if not container.streams.audio:
            raise UnusableAudio("has no audio stream")
        self._container = container
        self._stream = container.streams.audio[0]
        codec = self._stream.codec_context
        if codec is None or not LOWEST_RATE <= codec.sample_rate <= HIGHEST_RATE:
            raise UnusableAudio("is not audio that can be decoded")
        self.rate: int = codec.sample_rate
        kind = container.format.name.split(",")[0]
        if kind == "ogg" and ends_inside_an_ogg_page(path):
            raise UnusableAudio("is cut short")
        self.format = "/".join(dict.fromkeys([kind, codec.codec.canonical_name]))
        self.declared_seconds = declared_seconds(container, kind, path)

    def pieces(self) -> Iterator[np.ndarray]:
        """Yield float32 mono samples at the file's own rate."""
        seconds = 0.0
        # Joining frames in FFmpeg spares a NumPy call for each of them.
        joined = av.AudioFifo()
        for frame in self._container.decode(self._stream):
            if frame.sample_rate != self.rate:
                raise UnusableAudio("changes its sample rate part-way")
            # A recorder may leave gaps, which count towards the declared length.
            seconds = max(seconds, frame.time or 0) + frame.samples / self.rate
            frame.pts = None
            try:
                joined.write(frame)
            except ValueError:
                raise UnusableAudio("changes its channels part-way") from None
            if joined.samples >= PIECE_SAMPLES:
                yield _mono(joined.read())
        if joined.samples:
            yield _mono(joined.read())
        if self.declared_seconds and seconds < self.declared_seconds - _LENGTH_SLACK_SECONDS:
            raise UnusableAudio(f"is cut short: {seconds:.1f} s of {self.declared_seconds:.1f} s")


@contextmanager
def open_recording(path: Path) -> Iterator[Recording]:
    """Open a file; whatever is wrong with it, now or while decoding, is `UnusableAudio`."""
    if not path.is_file():
        raise UnusableAudio("is not a file")
    if path.stat().st_size == 0:
        raise UnusableAudio("is empty")
    try:
        with av.open(f"file:{path.absolute()}", container_options=_OPTIONS) as container:
            yield Recording(container, path)
    except av.PermissionError:
        raise UnusableAudio("may not be read by this user") from None
    except av.FFmpegError as error:
        raise UnusableAudio(f"is not audio, or is damaged ({error.strerror})") from None


def mix_channels(channels: np.ndarray) -> np.ndarray:
    """Average (channels, samples) of any PCM type into float32 within full scale."""
    scaled: np.ndarray
    if channels.dtype == np.uint8:
        scaled = (channels.astype(np.float32) - 128) / 128
    elif channels.dtype.kind == "i":
        scaled = channels.astype(np.float32) / np.float32(-np.iinfo(channels.dtype).min)
    elif np.isfinite(channels).all():
        scaled = np.clip(channels, -1, 1).astype(np.float32)
    else:
        raise UnusableAudio("holds samples that are not finite numbers")
    return scaled[0] if len(scaled) == 1 else np.ascontiguousarray(scaled).mean(axis=0)


class AudioDigest:
    """Names audio by its samples, so that a lossless copy has the same name."""

    def __init__(self, rate: int) -> None:
        self._hash = hashlib.sha256(str(rate).encode())

    def passing(self, pieces: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
        for piece in pieces:
            self._hash.update((piece + 0).data)  # Adding zero turns -0.0 into 0.0.
            yield piece

    def __str__(self) -> str:
        return self._hash.hexdigest()[:32]


def _mono(frame: av.AudioFrame | None) -> np.ndarray:
    assert frame is not None
    samples = frame.to_ndarray()
    if not frame.format.is_planar:
        samples = samples.reshape(-1, frame.layout.nb_channels).T
    return mix_channels(samples)
