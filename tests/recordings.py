"""Make audio files and label tables for tests."""

import csv
import io

import av
import numpy as np
import soundfile

from abuse_acoustics.audio.decoding import open_recording
from abuse_acoustics.audio.inspection import inspect_file
from abuse_acoustics.corpus.clips import WHOLE

RATE = 16_000
COLUMNS = ["file", "language", "label", "split", "speaker"]


def voice(seconds=0.6, rate=RATE, pitch=140):
    """A vowel-like tone with vibrato, on the 16-bit grid."""
    time = np.arange(round(seconds * rate)) / rate
    phase = 2 * np.pi * pitch * (time + 0.002 * np.sin(2 * np.pi * 5 * time))
    signal = sum(np.sin(k * phase) / k for k in range(1, 16)) * (0.6 + 0.4 * np.sin(9 * time))
    return np.round(signal * 5000) / 32768


def write(path, signal, rate=RATE, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, signal, rate, **options)
    return path


def encode(path, signal, codec, rate=RATE, container=None, video=False):
    """Write with FFmpeg's encoders. Without `signal`, a video has no sound."""
    with av.open(str(path), "w", format=container) as file:
        picture = file.add_stream("mpeg4", rate=10) if video else None
        sound = None if signal is None else file.add_stream(codec, rate=rate, layout="mono")
        if picture:
            picture.codec_context.width = picture.codec_context.height = 32
            frame = av.VideoFrame.from_ndarray(np.zeros((32, 32, 3), np.uint8), format="rgb24")
            file.mux([*picture.encode(frame), *picture.encode(None)])
        if sound:
            samples = np.round(signal * 32768).astype(np.int16)[None]
            frame = av.AudioFrame.from_ndarray(samples, format="s16", layout="mono")
            frame.sample_rate, frame.pts = rate, 0
            file.mux([*sound.encode(frame), *sound.encode(None)])
    return path


def table_text(rows, header=COLUMNS, **options):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | options).writerows([header, *rows])
    return text.getvalue()


def write_table(path, rows, header=COLUMNS):
    path.write_text(table_text(rows, header), "utf-8")
    return path


def adima_rows(folder):
    """The manifest rows of a corpus in ADIMA's layout."""
    return [
        [f"SC_audio_{language}/{name}", language, label, split, ""]
        for table in sorted(folder.glob("annotations/*.csv"))
        for language, split in [table.stem.split("_")]
        for name, label in list(csv.reader(table.read_text().splitlines()))[1:]
    ]


def smallest_corpus(folder):
    """One clip of each class in each split. Returns the rows, for a test to spoil."""
    rows = [
        [f"{split}-{label}.wav", "Hindi", label, split, f"{split}-{label}"]
        for split in ("train", "test")
        for label in ("Yes", "No")
    ]
    for index, row in enumerate(rows):
        write(folder / row[0], voice(pitch=100 + 10 * index))
    return rows


def file_bytes(signal, rate=RATE, **options):
    content = io.BytesIO()
    soundfile.write(content, signal, rate, **options)
    return content.getvalue()


def written(path, content):
    path.write_bytes(content)
    return path


def packets_of(content):
    """A file's frames, without its headers."""
    with av.open(io.BytesIO(content)) as file:
        return [bytes(packet) for packet in file.demux() if packet.size]


def with_gap(source, path, at, seconds):
    """Copy a recording as a recorder writes it that was muted for a while."""
    with av.open(str(source)) as original, av.open(str(path), "w") as copy:
        stream = copy.add_stream_from_template(original.streams.audio[0])
        for packet in original.demux():
            if packet.dts is not None:
                shift = int(seconds / packet.time_base) * (packet.pts * packet.time_base > at)
                packet.pts, packet.dts = packet.pts + shift, packet.dts + shift
                packet.stream = stream
                copy.mux(packet)
    return path


def inspect(path):
    return inspect_file(path, [WHOLE])[0]


def decoded(path):
    """The float samples that scoring hears, and their rate."""
    with open_recording(path) as recording:
        return np.concatenate(list(recording.pieces())), recording.rate
