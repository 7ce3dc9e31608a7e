"""Find the folders in which release 0.1.0 stored openSMILE's features.

It named them by a digest of its own modules and of the versions of three libraries.
"""

from collections.abc import Sequence
from functools import cache
from itertools import product

from abuse_acoustics.common.versions import library_version
from abuse_acoustics.runtime.keys import digest

_SAMPLES = {"audio.samples": "c3d4f1855d6a5a24"}
_VARIANTS = _SAMPLES | {"audio.variants": "6e5f624c12682df1"}
_EXTRACTION = _SAMPLES | {
    "audio.decoding": "eeb27f2c5b2e008c",
    "audio.lengths": "6046997800387f0e",
    "errors": "fdc4cef115440efe",
    "features.blocks": "c7be5bb3be613a4d",
    "features.extraction": "978b5bc29b1ac192",
    "features.sets": "5e51a150ed5adf06",
    "features.smile": "77b903c0517f11eb",
    "features.smile_config": "a27d6b9240758a2a",
    "files": "2b43b9577bc0e398",
}
_STORE_MODULE = ("d9149cdae0fa0ec2", "8dad77cfb95cca2d")  # under Python 3.11, and later
# Entries are named by their decoded samples, so any PyAV that the release allowed will do.
_PYAV = [".".join(map(str, parts)) for parts in product(range(19, 25), range(6), range(4))]


def first_folders(prefix: str, is_altered: bool, present: Sequence[str]) -> list[str]:
    """Those of `present` that the release made with today's openSMILE and soxr."""
    similar = (name for name in present if name.startswith(prefix))
    return [name for name in similar if name.removeprefix(prefix) in _digests(is_altered)]


@cache
def _digests(is_altered: bool) -> set[str]:
    soxr = {"soxr": library_version("soxr")}
    known = _EXTRACTION | soxr | {"opensmile": library_version("opensmile")}
    variants = [digest(_VARIANTS | soxr)] * is_altered
    return {
        digest([digest(known | {"features.store": store, "av": av}), *variants])
        for store, av in product(_STORE_MODULE, {*_PYAV, library_version("av")})
    }
