"""What a file says of its own length. FFmpeg decodes half a download without complaint."""

from pathlib import Path

import av

_OGG_HEADER_BYTES, _OGG_PAGE_BYTES = 27, 65_307


def declared_seconds(container: av.container.InputContainer, kind: str, path: Path) -> float | None:
    """The length that the header states, where it is a statement and not an estimate."""
    stream = container.streams.audio[0]
    if kind == "wav":
        return _wav_seconds(path, stream.codec_context.bit_rate)
    # Matroska states the length of its longest stream.
    if kind == "matroska" and len(container.streams) == 1 and container.duration:
        return container.duration / av.time_base
    # An MP3 states its length in the same header as its start.
    is_stated = kind in ("flac", "mov", "aiff") or (kind == "mp3" and stream.start_time)
    if is_stated and stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    return None


def ends_inside_an_ogg_page(path: Path) -> bool:
    """Ogg states no length, but each page states its size."""
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - _OGG_PAGE_BYTES, 0))
        page = b"".join(file.read().rpartition(b"OggS\0")[1:])
    if len(page) < _OGG_HEADER_BYTES:
        return True
    body = _OGG_HEADER_BYTES + page[_OGG_HEADER_BYTES - 1]
    return len(page) < body + sum(page[_OGG_HEADER_BYTES:body])


def _wav_seconds(path: Path, bit_rate: int | None) -> float | None:
    """FFmpeg hides a WAV header that promises more than the file holds, so read it here."""
    with path.open("rb") as file:
        if file.read(12)[:4] != b"RIFF" or not bit_rate:
            return None
        while len(chunk := file.read(8)) == 8:
            size = int.from_bytes(chunk[4:], "little")
            if chunk[:4] == b"data":
                # Recorders that write to a pipe leave a huge placeholder.
                return size * 8 / bit_rate if size < 0x7FFF0000 else None
            file.seek(size + size % 2, 1)
    return None
