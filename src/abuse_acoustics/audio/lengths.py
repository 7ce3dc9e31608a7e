"""What a file says of its own length. FFmpeg decodes half a download without complaint."""

import re
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, Literal, NamedTuple

import av

_OGG_HEADER_BYTES, _OGG_PAGE_BYTES = 27, 65_307
# Recorders that write to a pipe leave a huge placeholder.
_PLACEHOLDER = {4: 0x7F000000, 8: 1 << 40}
_ASF_FILE_PROPERTIES = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")
_MATROSKA_SEGMENT = bytes.fromhex("18538067")
_MATROSKA_DURATION = re.compile(rb"\x44\x89[\x84\x88]")
_MP3_FRAME_COUNT = re.compile(rb"(?:Xing|Info)\0\0\0.(....)", re.DOTALL)
_MP3_PADDING_SAMPLES = 2304
_HEAD_BYTES = 4096


class Length(NamedTuple):
    seconds: float | None = None  # where it is a statement and not an estimate
    share_held: float = 1.0  # of the bytes that the header promises


class _Chunks(NamedTuple):
    """How a format lays out its chunks: a name, a size, and then the content."""

    first: int
    audio: bytes
    order: Literal["little", "big"]
    name_bytes: int = 4
    size_bytes: int = 4
    alignment: int = 2
    counted_header: int = 0


_CHUNKED = {
    b"RIFF": _Chunks(12, b"data", "little"),
    b"RIFX": _Chunks(12, b"data", "big"),
    b"FORM": _Chunks(12, b"SSND", "big"),
    b"riff": _Chunks(40, b"data", "little", 16, 8, alignment=8, counted_header=24),
    b"caff": _Chunks(8, b"data", "big", size_bytes=8, alignment=1),
}


def stated_length(container: av.container.InputContainer, kind: str, path: Path) -> Length:
    stream = container.streams.audio[0]
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
        start, size = _promised_bytes(file, head, kind)
    share_held = min(max(path.stat().st_size - start, 1) / size, 1) if size > 0 else 1
    codec, seconds = stream.codec_context, None
    told = float((stream.duration or 0) * (stream.time_base or 0)) or None
    if kind in ("flac", "mov", "nistsphere", "wv", "ape"):
        seconds = told
    # An MP3 states its length in the same header as its start.
    elif kind == "mp3" and stream.start_time and told:
        seconds = _mp3_seconds(path, codec.sample_rate, told)
    # Matroska states the length of its longest stream. Where it states none, FFmpeg guesses.
    elif kind == "matroska" and len(container.streams) == 1 and container.duration:
        if size or _MATROSKA_DURATION.search(head):
            seconds = container.duration / av.time_base
    elif kind in ("wav", "w64", "aiff", "au", "caf") and codec.name.startswith("pcm_") and size > 0:
        seconds = size * 8 / codec.bit_rate if codec.bit_rate else None
    return Length(seconds, share_held)


def lacks_its_end(path: Path) -> bool:
    """Whether a file that FFmpeg cannot open is cut short. Some keep their index at the end."""
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
        if head.startswith(b"OggS"):
            return ends_inside_an_ogg_page(path)
        end = _end_of_boxes(file) if head[4:8] == b"ftyp" else sum(_promised_bytes(file, head, ""))
    return end > path.stat().st_size


def ends_inside_an_ogg_page(path: Path) -> bool:
    """Ogg states no length, but each page states its size."""
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - _OGG_PAGE_BYTES, 0))
        _, mark, rest = file.read().rpartition(b"OggS\0")
    page = mark + rest
    if not mark or len(page) < _OGG_HEADER_BYTES:
        return bool(mark)
    body = _OGG_HEADER_BYTES + page[_OGG_HEADER_BYTES - 1]
    return len(page) < body + sum(page[_OGG_HEADER_BYTES:body])


def _mp3_seconds(path: Path, rate: int, told: float) -> float | None:
    """Where a file is larger than its header says, FFmpeg tells a guess from its size instead."""
    with path.open("rb") as file:
        start = 0
        while (head := file.read(_HEAD_BYTES)).startswith(b"ID3"):
            size = sum(byte << 7 * place for place, byte in enumerate(reversed(head[6:10])))
            start = file.seek(start + 10 + size)
    if not (count := _MP3_FRAME_COUNT.search(head)):
        return None
    samples = int.from_bytes(count[1]) * (1152 if rate >= 32_000 else 576)
    return told if told <= samples / rate else max(samples - _MP3_PADDING_SAMPLES, 0) / rate or None


def _promised_bytes(file: BinaryIO, head: bytes, kind: str) -> tuple[int, int]:
    """Where the content starts, and its size by the header, or 0. FFmpeg hides this size."""
    if kind == "avi":
        return 8, _size(head[4:8], "little")
    if head[:4] in (b"RF64", b"BW64"):
        start = next((at for name, at, _ in _walk(file, _CHUNKED[b"RIFF"]) if name == b"data"), 0)
        return start, _size(head[28:36], "little")
    if chunks := _CHUNKED.get(head[:4]):
        found = ((at, size) for name, at, size in _walk(file, chunks) if name == chunks.audio)
        return next(found, (0, 0))
    if kind == "au":
        return _size(head[4:8], "big"), _size(head[8:12], "big")
    if kind == "asf" and (at := head.find(_ASF_FILE_PROPERTIES)) >= 0:
        return 0, _size(head[at + 40 : at + 48], "little")
    if kind == "flv" and len(value := head.partition(b"\0\x08filesize\0")[2][:8]) == 8:
        return 0, int(struct.unpack(">d", value)[0])
    if kind == "matroska" and (value := head.partition(_MATROSKA_SEGMENT)[2][:8]):
        width = 9 - value[0].bit_length()
        unknown = (1 << 7 * width) - 1
        size = int.from_bytes(value[:width]) & unknown
        return head.find(_MATROSKA_SEGMENT) + 4 + width, 0 if size == unknown else size
    return 0, 0


def _walk(file: BinaryIO, chunks: _Chunks) -> Iterator[tuple[bytes, int, int]]:
    """Each chunk's name, the place of its content, and its size."""
    file.seek(chunks.first)
    width = chunks.name_bytes + chunks.size_bytes
    while len(header := file.read(width)) == width:
        size = max(_size(header[chunks.name_bytes :], chunks.order) - chunks.counted_header, 0)
        yield header[:4], file.tell(), size
        file.seek(size + -size % chunks.alignment, 1)


def _end_of_boxes(file: BinaryIO) -> int:
    """Where an MP4 ends, by the sizes of its boxes."""
    end = file.seek(0)
    while len(header := file.read(16)) == 16:
        size = int.from_bytes(header[:4])
        if (size := _size(header[8:], "big") if size == 1 else size) < 8:
            break
        end = file.seek(end + size)
    return end


def _size(field: bytes, order: Literal["little", "big"]) -> int:
    size = int.from_bytes(field, order)
    return size if size < _PLACEHOLDER.get(len(field), 0) else 0
