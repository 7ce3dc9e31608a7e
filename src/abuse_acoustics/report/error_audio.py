"""The wrong clips' audio, in a form that any browser plays from a folder.

A page that is opened from disk may load a script beside it, and may not read any other file. So
the clips come as MP3 inside scripts, of which the page loads one when it is first needed.
"""

import base64
import io
import json
from pathlib import Path

import av
import numpy as np

from abuse_acoustics.audio.reading import read_clips
from abuse_acoustics.evaluation.outcomes import Outcomes, read_outcomes

_RATE, _BITS_A_SECOND = 16_000, 40_000
_NOTE = "// This file holds recordings of the corpus. Its licence may forbid passing them on."


def encode_errors(outcomes: Path, root: Path, shard: int, shards: int, audio: Path) -> None:
    found = read_outcomes(outcomes)
    own = (found.clips[one] for one in found.errors if shard_of(found, one, shards) == shard)
    encoded = {
        clip.id: base64.b64encode(as_mp3(samples)).decode()
        for clip, samples in read_clips(root, own, _RATE)
    }
    audio.write_text(f"{_NOTE}\nreceiveAudio({json.dumps(encoded, sort_keys=True)});\n")


def shard_of(outcomes: Outcomes, place: int, shards: int) -> int:
    """Neighbours stay together, so that a recording is decoded once for all its segments."""
    return int(place) * shards // len(outcomes.clips)


def as_mp3(samples: np.ndarray) -> bytes:
    """Of mono int16 samples."""
    frame = av.AudioFrame.from_ndarray(samples[None], format="s16p", layout="mono")
    frame.sample_rate, frame.pts = _RATE, 0
    with av.open(content := io.BytesIO(), "w", format="mp3") as container:
        stream = container.add_stream("libmp3lame", _RATE, layout="mono", bit_rate=_BITS_A_SECOND)
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return content.getvalue()
