"""Decode a stream's packets, going on past bytes that are not audio."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import av

_MPEG_SYNC = re.compile(rb"\xff(?=[\xe0-\xff])")
_MOST_ATTEMPTS = 100


class Frame(NamedTuple):
    audio: av.AudioFrame
    lost_before: float  # seconds of frames that could not be decoded


def decoded_frames(stream: av.AudioStream, decoder: av.AudioCodecContext) -> Iterator[Frame]:
    is_mpeg = decoder.codec.canonical_name in ("mp1", "mp2", "mp3")
    lost, header = 0.0, b""
    for packet in _packets(stream):
        frames = _decode(decoder, packet)
        if is_mpeg and packet.size:
            start = bytes(memoryview(packet)[:2])
            if frames:
                header = start if start[0] == 0xFF else header
            elif start != header and (frames is None or start[0] != 0xFF):
                frames = _after_junk(decoder, packet)
        if frames is None:
            lost += float((packet.duration or 0) * (stream.time_base or 0))
        for frame in frames or ():
            if is_mpeg:  # Its frames carry the rate of the frame before.
                frame.sample_rate = decoder.sample_rate
            yield Frame(frame, lost)
            lost = 0.0


def _packets(stream: av.AudioStream) -> Iterator[av.Packet]:
    container, failures = stream.container, 0
    assert isinstance(container, av.container.InputContainer)
    while failures < _MOST_ATTEMPTS:
        with suppress(av.InvalidDataError):
            for packet in container.demux(stream):
                failures = 0
                yield packet
            return
        failures += 1


def _decode(decoder: av.AudioCodecContext, packet: av.Packet) -> list[av.AudioFrame] | None:
    try:
        return decoder.decode(packet)
    except av.FFmpegError:
        return None


def _after_junk(decoder: av.AudioCodecContext, packet: av.Packet) -> list[av.AudioFrame]:
    """FFmpeg hands over a tag or padding together with the whole frame that follows it."""
    data = bytes(packet)
    for sync in islice(_MPEG_SYNC.finditer(data, 1), _MOST_ATTEMPTS):
        if frames := _decode(decoder, av.Packet(data[sync.start() :])):
            return frames
    return []
