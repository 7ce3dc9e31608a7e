"""A combination and a subset pick columns of other feature sets, and extract nothing twice."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from abuse_acoustics.audio.samples import saturate
from abuse_acoustics.common.errors import InputError
from abuse_acoustics.features.extractors import make_extractor
from abuse_acoustics.features.extractors.base import Extractor
from abuse_acoustics.features.extractors.combine import Combination
from abuse_acoustics.settings.loading import load_settings
from abuse_acoustics.study.batches import passes

from recordings import RATE, voice

SAMPLES = saturate(voice())
EGEMAPS, IS09 = (make_extractor(name, RATE) for name in ("eGeMAPSv02", "IS09"))
VALUES = {
    name: value
    for one in (EGEMAPS, IS09)
    for name, value in zip(one.names, one.extract(SAMPLES), strict=True)
}


def extractor(**entries):
    return load_settings({"feature_sets": "mine", "feature_settings": entries}).extractor("mine")


def stored_rows(one):
    return one.rows([], None, lambda part: np.array([[VALUES[name] for name in part.names]]))


def test_a_combination_holds_its_parts_side_by_side():
    both = extractor(mine={"combine": "egemaps, IS09"})
    assert (both.names, both.width) == (list(VALUES), len(VALUES))
    assert list(stored_rows(both)[0]) == list(VALUES.values())
    assert both.is_voiced(stored_rows(both)).tolist() == [True]
    assert [one.key for one in passes([both, EGEMAPS], [])["OpenSmile"]] == [EGEMAPS.key, IS09.key]
    assert {one.variant for one in both.altered("louder").stored} == {"louder"}


@given(st.lists(st.sampled_from(list(VALUES)), min_size=1, max_size=6))
def test_a_subset_keeps_its_features_in_any_order_of_typing(names):
    known = {"both": {"combine": ["eGeMAPSv02", "IS09"]}}
    few, backwards = (
        make_extractor({"subset": "both", "features": typed}, RATE, known)
        for typed in (names, names[::-1])
    )
    assert dict(zip(few.names, stored_rows(few)[0], strict=True)) == {n: VALUES[n] for n in names}
    assert few.key == backwards.key


def test_saved_settings_need_no_other_entry():
    few = {"subset": "egemaps", "features": EGEMAPS.names[3:5]}
    nested = extractor(mine={"combine": ["few", "egemaps"]}, few=few)
    again = make_extractor(json.loads(json.dumps(nested.settings)), RATE)
    assert again.key == nested.key and (stored_rows(again) == stored_rows(nested)).all()
    assert len(set(again.names)) == 90


def test_timelines_of_different_steps_are_added():
    class Even(Extractor):
        width = 1

        def timeline(self, audio, shap, slopes):
            return np.repeat(shap / self.settings["steps"], self.settings["steps"])

    both = Combination(
        {}, RATE, parts=(Even({"steps": 2}, RATE), EGEMAPS, Even({"steps": 4}, RATE))
    )
    assert both.timeline({}, np.r_[4, np.ones(88), 8], None).tolist() == [3] * 4


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"combine": ["egemaps"]}, "two or more"),
        ({"combine": ["egemaps", "eGeMAPSv02"]}, "same features twice"),
        ({"combine": ["egemaps", "compar"]}, "Did you mean 'compare'"),
        ({"combine": ["egemaps", "mine"]}, "made from itself"),
        ({"subset": "egemaps"}, "needs 'features'"),
        ({"subset": "egemaps", "features": "loudness_sma3_mean"}, "is 'loudness_sma3_amean'"),
        ({"subset": "egemaps", "opensmile": "IS09"}, "exactly one"),
    ],
)
def test_a_slip_is_named(entry, message):
    with pytest.raises(InputError, match=f"feature_settings.mine.*{message}"):
        extractor(mine=entry)
