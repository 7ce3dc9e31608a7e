"""The feature sets that openSMILE ships."""

from typing import NamedTuple


class SmileSet(NamedTuple):
    config_file: str
    width: int
    # Anything shorter than the set's longest analysis frame gives no values.
    shortest_seconds: float = 0.06


EGEMAPS, COMPARE = "eGeMAPSv02", "ComParE_2016"
SMILE_SETS = {
    EGEMAPS: SmileSet("egemaps/v02/eGeMAPSv02.conf", 88),
    COMPARE: SmileSet("compare/ComParE_2016.conf", 6373),
    "eGeMAPSv01a": SmileSet("egemaps/v01a/eGeMAPSv01a.conf", 88),
    "eGeMAPSv01b": SmileSet("egemaps/v01b/eGeMAPSv01b.conf", 88),
    "GeMAPSv01a": SmileSet("gemaps/v01a/GeMAPSv01a.conf", 62),
    "GeMAPSv01b": SmileSet("gemaps/v01b/GeMAPSv01b.conf", 62),
    "emobase": SmileSet("emobase/emobase.conf", 988),
    "IS09": SmileSet("is09-13/IS09_emotion.conf", 384),
    "IS10": SmileSet("is09-13/IS10_paraling_compat.conf", 1582, 0.07),
    "IS11": SmileSet("is09-13/IS11_speaker_state.conf", 4368, 0.07),
    "IS12": SmileSet("is09-13/IS12_speaker_trait_compat.conf", 6125, 0.07),
    "IS13": SmileSet("is09-13/IS13_ComParE.conf", 6373),
}
