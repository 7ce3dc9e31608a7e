"""Choose a stream's decoder. FFmpeg's own choice misreads a few files without complaint."""

from pathlib import Path

import av

from abuse_acoustics.common.errors import UnusableAudio

REMEDY = "convert it to 16-bit WAV or FLAC"
# By container, the number that its header gives the codec. FFmpeg decodes these as noise.
_SUN_ADPCM = {("au", "\x17"), ("au", "\x19"), ("au", "\x1a"), ("wav", "\x40")}
# In a WAV it has the same number as AMR, and only the size of its blocks tells them apart.
_NMS_BLOCK_BYTES = (42, 62, 82)


def right_decoder(found: av.AudioCodecContext, kind: str, path: Path) -> av.AudioCodecContext:
    name = found.name
    if name.startswith("pcm_s64"):
        # Programs that write these seldom mean to, and fill only the lowest 16 bits.
        raise UnusableAudio(f"holds 64-bit integers, whose full scale is unknown; {REMEDY}")
    if name.startswith("g726") and (kind, found.codec_tag[0]) in _SUN_ADPCM:
        raise UnusableAudio(f"holds G.721 or G.723 ADPCM, which cannot be decoded; {REMEDY}")
    if (kind, name) == ("wav", "amrnb") and found.block_align in _NMS_BLOCK_BYTES:
        raise UnusableAudio(f"holds NMS ADPCM, which cannot be decoded; {REMEDY}")
    if (kind, name) == ("caf", "alac"):
        # Its last packet is short already, and FFmpeg would trim it a second time.
        found.flags2 |= av.codec.context.Flags2.skip_manual
    if kind == "wav" and name.startswith("pcm_") and name.endswith("le") and _is_big_endian(path):
        decoder = av.CodecContext.create(name.removesuffix("le") + "be", "r")
        assert isinstance(decoder, av.AudioCodecContext)
        decoder.sample_rate, decoder.layout = found.sample_rate, found.layout
        return decoder
    return found


def _is_big_endian(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"RIFX"
