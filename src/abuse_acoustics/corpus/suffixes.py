"""Tell audio and video files by name, where a folder is searched. Decoding goes by content."""

# Listed here because systems' tables of media types differ, and count subtitles and playlists in.
_SUFFIXES = {
    *("aac", "adts", "ac3", "eac3", "amr", "awb", "ape", "flac", "wv", "m4a", "m4b", "m4r", "3ga"),
    *("wav", "wave", "bwf", "rf64", "w64", "aif", "aifc", "aiff", "au", "snd", "caf", "sph"),
    *("nist", "mp1", "mp2", "mp3", "mpa", "mpga", "oga", "ogg", "opus", "spx", "mka", "weba"),
    *("wma", "3g2", "3gp", "3gpp", "3gpp2", "asf", "avi", "f4v", "flv", "m2t", "m2ts", "mts", "ts"),
    *("m4v", "mkv", "mov", "qt", "mp4", "mpe", "mpeg", "mpg", "vob", "ogv", "webm", "wmv"),
    # These cannot be decoded, and get a message instead of being passed over.
    *("loas", "ra", "rm", "voc", "mxf", "dss"),
}


def is_recording(name: str) -> bool:
    stem, _, suffix = name.rpartition(".")
    return bool(stem) and suffix.lower() in _SUFFIXES


def without_suffix(name: str) -> str:
    """Take off an audio or video suffix, and no other.

    >>> without_suffix("a.WAV"), without_suffix("take.2")
    ('a', 'take.2')
    """
    return name.rpartition(".")[0] if is_recording(name) else name
