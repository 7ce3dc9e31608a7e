"""Read one local file as mono samples, a piece at a time."""

import hashlib
import mmap
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import av
import numpy as np

from abuse_acoustics.audio.codecs import right_decoder
from abuse_acoustics.audio.frames import decoded_frames
from abuse_acoustics.audio.lengths import ends_inside_an_ogg_page, lacks_its_end, stated_length
from abuse_acoustics.audio.mixing import mixed
from abuse_acoustics.audio.timeline import Timeline
from abuse_acoustics.common.errors import UnusableAudio

# Playlists and scripts (HLS, concat, SDP) name other files or hosts, so they are not listed.
_ONE_LOCAL_FILE = {
    "protocol_whitelist": "file",
    "format_whitelist": "aac,ac3,aiff,amr,amrnb,amrwb,ape,asf,au,avi,caf,eac3,flac,flv,matroska,"
    "mov,mp3,mpeg,mpegts,nistsphere,ogg,w64,wav,wv",
}
# Or FFmpeg searches a WAV's samples for a hidden codec, which takes longer than decoding them.
_QUICKLY = {"max_probe_packets": "1"}
_BY_SIGNATURE = {b"RIFFWAVE": "wav", b"fLaC": "flac", b"OggS": "ogg"}
# In the others, FFmpeg counts the timestamps itself.
_TIMESTAMPED = ("asf", "avi", "flv", "matroska", "mov", "mpeg", "mpegts", "ogg")
_FIRST_OGG_PAGE = b"OggS\0\2"
# Encoders pad, and round the length that they declare.
_LENGTH_SLACK_SECONDS = 0.25
_MOST_LOST = 0.1
LOWEST_RATE, HIGHEST_RATE = 1_000, 1_000_000


class Recording:
    """The first audio stream of an open file. It can be read once."""

    def __init__(self, container: av.container.InputContainer, path: Path) -> None:
        if not container.streams.audio:
            raise UnusableAudio("has no audio stream")
        self._stream = container.streams.audio[0]
        codec = self._stream.codec_context
        if codec is None or not LOWEST_RATE <= codec.sample_rate <= HIGHEST_RATE:
            raise UnusableAudio("is not audio that can be decoded")
        self.rate: int = codec.sample_rate
        kind = container.format.name.split(",")[0]
        if kind == "ogg" and ends_inside_an_ogg_page(path):
            raise UnusableAudio("is cut short")
        self._decoder = right_decoder(codec, kind, path)
        self.format = "/".join(dict.fromkeys([kind, self._decoder.codec.canonical_name]))
        self.declared_seconds, self._share_held = stated_length(container, kind, path)
        self._is_stamped = kind in _TIMESTAMPED
        self._origin = max(container.start_time or 0, 0) / av.time_base
        self._next_link = partial(_next_ogg_link, path)
        # FFmpeg takes whatever follows the samples of an AU file for more samples.
        self._most_samples = round((self.declared_seconds or 0) * self.rate) if kind == "au" else 0
        self._losses: list[tuple[float, float]] = []

    def pieces(self) -> Iterator[np.ndarray]:
        """Float32 mono samples at `rate`. Gaps and bad frames are silent, so times stay true."""
        return mixed(self.channels(fill_gaps=True))

    def channels(self, fill_gaps: bool) -> Iterator[np.ndarray]:
        """Float32 pieces of shape (channels, samples) at `rate`."""
        timeline = Timeline(self.rate, self._is_stamped, self._origin, fill_gaps)
        self._losses = timeline.losses
        try:
            pieces = timeline.pieces(decoded_frames(self._stream, self._decoder, self._next_link))
            yield from _first(self._most_samples, pieces) if self._most_samples else pieces
        except (av.FFmpegError, ValueError) as error:
            raise _undecodable(error) from None
        if not (timeline.seconds or (self.declared_seconds or 0) > _LENGTH_SLACK_SECONDS):
            raise UnusableAudio("holds no audio that can be decoded")
        # A recorder may leave gaps, which count towards the declared length.
        self._refuse_cut_short(max(timeline.seconds, timeline.last_stamp))
        self.lost_seconds(0, timeline.seconds)

    def refuse_by_header(self) -> None:
        """Raise where the file holds less than its header promises."""
        if self.declared_seconds:
            self._refuse_cut_short(self.declared_seconds * self._share_held)

    def lost_seconds(self, start: float, end: float) -> float:
        """How much of a stretch that was read could not be decoded. Too much is a fault."""
        lost = sum(max(min(at + length, end) - max(at, start), 0) for at, length in self._losses)
        if lost > _MOST_LOST * (end - start):
            raise UnusableAudio(f"is damaged: {lost:.1f} s of {end - start:.1f} s are lost")
        return lost

    def _refuse_cut_short(self, seconds: float) -> None:
        whole = self.declared_seconds or seconds / self._share_held
        if seconds < whole - _LENGTH_SLACK_SECONDS or self._share_held < 1 - _MOST_LOST:
            raise UnusableAudio(f"is cut short: {seconds:.1f} s of {whole:.1f} s")


@contextmanager
def open_recording(path: Path) -> Iterator[Recording]:
    """Open a file; whatever is wrong with it, now or while decoding, is `UnusableAudio`."""
    if path.is_dir():
        if os.access(path, os.R_OK | os.X_OK):
            raise UnusableAudio("is a folder that holds no audio or video files")
        raise UnusableAudio("is a folder that this user may not read")
    if not path.is_file():
        raise UnusableAudio("is not a file")
    if path.stat().st_size == 0:
        raise UnusableAudio("is empty")
    try:
        container = _open(path)
    except PermissionError:
        raise UnusableAudio("may not be read by this user") from None
    except av.FFmpegError as error:
        if lacks_its_end(path):
            raise UnusableAudio("is cut short") from None
        raise _undecodable(error) from None
    with container:
        yield Recording(container, path)


def _open(path: Path) -> av.container.InputContainer:
    url = f"file:{path.absolute()}"
    with path.open("rb", buffering=0) as file:
        head = file.read(12)
    # Naming the commonest formats spares FFmpeg trying all that it knows.
    kind = _BY_SIGNATURE.get(head[:4] + head[8:]) or _BY_SIGNATURE.get(head[:4])
    container = av.open(url, format=kind, container_options=_ONE_LOCAL_FILE | _QUICKLY)
    if container.streams.audio:
        return container
    # Some transport streams do not name their audio's codec.
    container.close()
    return av.open(url, container_options=_ONE_LOCAL_FILE)


def _next_ogg_link(path: Path, after: int) -> av.container.InputContainer:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        start = content.find(_FIRST_OGG_PAGE, after + 1)
    if start < 0:
        raise UnusableAudio("changes its format part-way")
    options = _ONE_LOCAL_FILE | {"skip_initial_bytes": str(start)}
    link = av.open(f"file:{path.absolute()}", container_options=options)
    if not link.streams.audio:
        link.close()
        raise UnusableAudio("changes its format part-way")
    return link


def _first(samples: int, pieces: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
    for piece in pieces:
        yield piece[:, :samples]
        if (samples := samples - piece.shape[1]) <= 0:
            return


def _undecodable(error: Exception) -> UnusableAudio:
    cause = getattr(error, "strerror", None) or error
    return UnusableAudio(f"is not audio in a format that can be read, or is damaged ({cause})")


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
