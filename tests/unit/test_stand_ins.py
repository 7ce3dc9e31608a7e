"""What a study does differently for an encoder, shown with one that needs no torch."""

import numpy as np
import pytest

from abuse_acoustics.analysis.stand_ins import rows_to_test, why_not_compared
from abuse_acoustics.corpus.clips import Corpus
from abuse_acoustics.features.extractors.table import Table
from abuse_acoustics.features.matrix import Header, write_matrix
from abuse_acoustics.settings.loading import load_settings
from abuse_acoustics.study.costs import fit_cost, table_cost
from abuse_acoustics.study.plan import Study

from exports import part


@pytest.fixture
def settings_with(tmp_path, monkeypatch):
    monkeypatch.setattr(Table, "has_named_features", False)
    monkeypatch.setattr(Table, "resident_mb", 700)
    monkeypatch.setattr(Table, "stored", property(lambda self: [self]))
    (tmp_path / "deep.csv").write_text("file,x\na.wav,1\n")
    entries = {"deep": {"table": tmp_path / "deep.csv"}, "both": {"combine": ["egemaps", "deep"]}}
    return lambda **changes: load_settings({"feature_settings": entries} | changes)


@pytest.mark.parametrize(
    ("grid", "chosen", "expected"),
    [
        ("deep, egemaps", "paper", {"egemaps": "egemaps"}),
        ("deep, IS09, egemaps", "deep/lr", {"deep": "IS09"}),
        ("both", "paper", {"both": "eGeMAPSv02"}),
        ("IS09, deep, IS10", "best", {"IS09": "IS09", "deep": "IS09", "IS10": "IS10"}),
    ],
)
def test_an_opensmile_set_stands_in_for_unnamed_features(settings_with, grid, chosen, expected):
    assert settings_with(feature_sets=grid, chosen=chosen).tested_sets == expected


@pytest.mark.parametrize(("picked", "tested"), [("deep", "IS09"), ("IS10", "IS10")])
def test_the_tests_follow_the_pick_and_say_when_they_cannot(tmp_path, picked, tested):
    clips, sets = part("train").clips, {"IS09": "IS09", "deep": "IS09", "IS10": "IS10"}
    for name in sets:
        header = Header(name, "L", [clip.id for clip in clips], [f"of {name}"])
        write_matrix(tmp_path / name, header, np.zeros((len(clips), 1)))
    (selection := tmp_path / "selection.csv").write_text(f"feature_set,classifier\n{picked},lr\n")
    [language] = rows_to_test([tmp_path / name for name in sets], [selection], sets, clips)
    assert language.names() == [f"of {tested}"]
    assert (tested in why_not_compared([selection], sets)) == (picked != tested)


def test_every_job_counts_its_workers_copy_of_an_encoder_once(settings_with, tmp_path):
    corpus = Corpus(tmp_path, tmp_path, part("train").clips + part("test").clips)
    plain, deep = (
        Study(settings_with(feature_sets=grid), corpus) for grid in ("egemaps", "egemaps,deep,both")
    )
    for cost in (table_cost, lambda study: fit_cost(study, "egemaps", "lr", "all")):
        assert cost(deep).memory_mb == cost(plain).memory_mb + 700
