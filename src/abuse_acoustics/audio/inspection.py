"""Find out whether clips are usable audio, and what they hold."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from abuse_acoustics.audio.decoding import AudioDigest, Recording
from abuse_acoustics.audio.segments import clip_pieces, refuse_beyond
from abuse_acoustics.common.errors import UnusableAudio
from abuse_acoustics.corpus.clips import WHOLE, Audio, Span

LONGEST_MINUTES = 30
_TOO_LONG = f"is longer than {LONGEST_MINUTES} minutes, the limit for a corpus clip"
_HALF_A_STEP = 0.5 / 32768


def inspect_files(files: list[tuple[Path, list[Span]]], decode: bool) -> list[list[Audio]]:
    """Describe each file's clips. Without `decode`, only faults that a header shows are found."""
    return [inspect_file(path, spans, decode) for path, spans in files]


def inspect_file(path: Path, spans: list[Span], decode: bool = True) -> list[Audio]:
    found, rest = {}, Audio()
    try:
        for span, recording, pieces in clip_pieces(path, spans):
            try:
                seconds = _seconds_by_header(recording, span, decode)
                found[span] = _decode(recording, span, pieces) if decode else Audio(seconds=seconds)
            except UnusableAudio as fault:
                found[span] = Audio(fault=str(fault))
    except UnusableAudio as fault:
        rest = Audio(fault=str(fault))
    except Exception as error:  # However odd a file is, the check goes on to the others.
        rest = Audio(fault=f"cannot be decoded ({getattr(error, 'strerror', None) or error})")
    return [found.get(span, rest) for span in spans]


def _seconds_by_header(recording: Recording, span: Span, decode: bool) -> float:
    (start, end), declared = span, recording.declared_seconds
    seconds = (end or declared or 0) - (start or 0)
    is_too_long = seconds > LONGEST_MINUTES * 60
    if span == WHOLE:
        recording.refuse_by_header()
    # Joined streams can be longer than they declare, so only PCM is taken at its word.
    elif end and declared and (is_too_long or ("/pcm_" in recording.format and not decode)):
        refuse_beyond(end, declared)
    # Of a recording whose length is unknown, decoding shows which of the two faults it is.
    if is_too_long and declared:
        raise UnusableAudio(_TOO_LONG)
    return seconds


def _decode(recording: Recording, span: Span, pieces: Iterator[np.ndarray]) -> Audio:
    digest = AudioDigest(recording.rate)
    seconds, samples, is_silent = 0.0, 0, True
    for piece in digest.passing(pieces):
        samples += len(piece)
        seconds = samples / recording.rate
        is_silent = is_silent and bool(piece.max() <= _HALF_A_STEP and piece.min() >= -_HALF_A_STEP)
        if seconds > LONGEST_MINUTES * 60:
            raise UnusableAudio(_TOO_LONG)
    lost = recording.lost_seconds(span[0] or 0, span[1] or np.inf)
    return Audio(str(digest), seconds, recording.rate, recording.format, is_silent, "", lost)
