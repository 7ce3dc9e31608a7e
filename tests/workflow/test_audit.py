"""The audit and the baselines tell a difference of level or silence from one of voice."""

import pytest

from abuse_acoustics.corpus.synthesis import Planted, write_corpus

from studies import Study


@pytest.mark.parametrize(
    ("planted", "flagged", "baseline"),
    [
        (Planted(gain=4), {"level_normalised", "pauses_only", "louder"}, "loudness"),
        (Planted(less_silence=4), {"speech_only", "padded"}, "duration"),
        (Planted(harshness=5), set(), None),
    ],
    ids=["gain", "silence", "voice"],
)
def test_the_audit_finds_what_was_planted(tmp_path, planted, flagged, baseline):
    study = Study(tmp_path, classifiers=["rf"], classifier_settings={}, seeds=[0], chosen="paper")
    # Ruling an effect out takes more clips than showing one.
    write_corpus(
        study.corpus, planted, ("Avrelan",), train_clips=40, test_clips=40 if flagged else 200
    )
    study.run("audit", "all")
    audit = study.table("audit")
    assert audit["original_uar"][0] > 0.85
    found = set(audit[audit["flagged"]]["variant"])
    assert found >= flagged and bool(found) == bool(flagged), audit.to_string()
    flipped = audit.set_index("variant")["flipped"]
    assert (flipped[["louder", "quieter"]] > 0.1).tolist() == [bool(planted.gain)] * 2
    first_screen = (study.results / "report.html").read_text().partition("</header>")[0]
    assert ("casts doubt" if flagged else "found no clear sign") in first_screen

    baselines = study.table("baselines").set_index("baseline")
    if baseline:
        assert baselines["baseline_uar"][baseline] > 0.9 and baselines["lead_low"][baseline] <= 0
    else:
        assert (baselines["lead_low"] > 0).all(), baselines.to_string()
