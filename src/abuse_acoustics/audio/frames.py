"""Decode a stream's packets, going on past bytes that are not audio."""

import re
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack
from itertools import islice

import av

# A decoded frame, and the seconds before it that could not be decoded.
Frame = tuple[av.AudioFrame, float]
# Opens the next part of a chained file, which begins after the given byte.
NextLink = Callable[[int], av.container.InputContainer]

_MPEG_SYNC = re.compile(rb"\xff(?=[\xe2-\xe7\xf2-\xf7\xfa-\xff][\x00-\xef])")
_AC3_SYNC = b"\x0b\x77"
_MOST_ATTEMPTS = 100


def decoded_frames(
    stream: av.AudioStream, decoder: av.AudioCodecContext, next_link: NextLink
) -> Iterator[Frame]:
    with ExitStack() as link:
        while (position := (yield from _link_frames(stream, decoder))) is not None:
            link.close()
            stream = link.enter_context(next_link(position)).streams.audio[0]
            decoder = stream.codec_context


def _link_frames(
    stream: av.AudioStream, decoder: av.AudioCodecContext
) -> Generator[Frame, None, int | None]:
    """Returns the last packet's position if a chained Ogg goes on in another rate or layout."""
    codec = decoder.codec.canonical_name
    is_mpeg, is_ac3 = codec in ("mp1", "mp2", "mp3"), codec in ("ac3", "eac3")
    lost = 0.0
    packet = good = av.Packet()
    try:
        for packet in _packets(stream):
            frames = _decode(decoder, packet)
            if frames:
                good = packet
            elif is_mpeg and _starts_with_junk(packet, good, failed=frames is None):
                frames = _after_junk(decoder, packet)
            elif is_ac3 and frames is None:
                frames = _before_junk(decoder, packet, good.size)
            if frames is None:
                lost += float((packet.duration or 0) * (stream.time_base or 0))
                continue
            for frame in frames:
                if is_mpeg:  # Its frames carry the rate of the frame before.
                    frame.sample_rate = decoder.sample_rate
                yield frame, lost
                lost = 0.0
    except av.error.PatchWelcomeError:
        if stream.container.format.name != "ogg" or packet.pos is None:
            raise
        return packet.pos
    return None


def _packets(stream: av.AudioStream) -> Iterator[av.Packet]:
    container, failures = stream.container, 0
    assert isinstance(container, av.container.InputContainer)
    while True:
        try:
            for packet in container.demux(stream):
                failures = 0
                yield packet
            return
        except av.InvalidDataError:
            if (failures := failures + 1) == _MOST_ATTEMPTS:
                raise


def _decode(decoder: av.AudioCodecContext, packet: av.Packet) -> list[av.AudioFrame] | None:
    try:
        return decoder.decode(packet)
    except av.FFmpegError:
        return None


def _start(packet: av.Packet) -> bytes:
    return bytes(packet)[:2] if packet.size else b""


def _starts_with_junk(packet: av.Packet, good: av.Packet, failed: bool) -> bool:
    """A sound frame gives no samples either, if they are all the encoder's delay."""
    start = _start(packet)
    return start not in (b"", _start(good)) and (failed or start[0] != 0xFF)


def _after_junk(decoder: av.AudioCodecContext, packet: av.Packet) -> list[av.AudioFrame]:
    """FFmpeg hands over an MP3's tag or padding together with the whole frame that follows it."""
    data = bytes(packet)
    for sync in islice(_MPEG_SYNC.finditer(data, 1), _MOST_ATTEMPTS):
        if frames := _decode(decoder, av.Packet(data[sync.start() :])):
            return frames
    return []


def _before_junk(
    decoder: av.AudioCodecContext, packet: av.Packet, frame_bytes: int
) -> list[av.AudioFrame] | None:
    """In AC-3, it hands them over with the frame before. Frames differ by two bytes at most."""
    if _start(packet) != _AC3_SYNC:
        return []
    if packet.size <= frame_bytes + 2:
        return None
    return _decode(decoder, av.Packet(bytes(packet)[: frame_bytes + 2]))
