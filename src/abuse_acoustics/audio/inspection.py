"""Find out whether a file is usable audio, and what it holds."""

from pathlib import Path

from abuse_acoustics.audio.decoding import AudioDigest, Recording, open_recording
from abuse_acoustics.common.errors import UnusableAudio
from abuse_acoustics.corpus.clips import Audio

LONGEST_MINUTES = 30
_TOO_LONG = f"is longer than {LONGEST_MINUTES} minutes, the limit for a corpus clip"
_HALF_A_STEP = 0.5 / 32768


def inspect_files(paths: list[Path], decode: bool) -> list[Audio]:
    """Describe each file. Without `decode`, only faults that the header shows are found."""
    return [_inspect(path, decode) for path in paths]


def _inspect(path: Path, decode: bool) -> Audio:
    try:
        with open_recording(path) as recording:
            if (recording.declared_seconds or 0) > LONGEST_MINUTES * 60:
                raise UnusableAudio(_TOO_LONG)
            return _decode(recording) if decode else Audio(seconds=recording.declared_seconds or 0)
    except UnusableAudio as fault:
        return Audio(fault=str(fault))


def _decode(recording: Recording) -> Audio:
    digest = AudioDigest(recording.rate)
    seconds, samples, is_silent = 0.0, 0, True
    for piece in digest.passing(recording.pieces()):
        samples += len(piece)
        seconds = samples / recording.rate
        is_silent = is_silent and bool(abs(piece).max() <= _HALF_A_STEP)
        if seconds > LONGEST_MINUTES * 60:
            raise UnusableAudio(_TOO_LONG)
    return Audio(str(digest), seconds, recording.rate, recording.format, is_silent)
