"""Splitters, and the choice of a model on train rows."""

from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.corpus.clips import Audio, Clip
from abuse_acoustics.splits import make_splits
from abuse_acoustics.splits.conditions import summary_cells
from abuse_acoustics.splits.split import Protocol, Split
from abuse_acoustics.study.batches import batches


def corpus(languages, sides=("train", "test"), speakers=4):
    return [
        Clip(
            file := f"{name}/{side}/{who}{label}",
            name,
            label,
            side,
            f"{name}{side}{who}",
            Audio(file),
        )
        for name, side, who, label in product(languages, sides, range(speakers), (True, False))
    ]


def folders(ids):
    return sorted({clip.rpartition("/")[0] for clip in ids})


def by_name(clips, **protocol):
    return {split.name: split for split in make_splits(clips, Protocol(**protocol))}


def test_ten_languages_give_the_papers_conditions():
    grid = by_name(corpus("ABCDEFGHIJ"))
    assert len(grid) == 21 and grid["only-A"].pools["others"] == tuple("BCDEFGHIJ")
    assert folders(grid["without-A"].train) == [f"{name}/train" for name in "BCDEFGHIJ"]
    assert folders(grid["without-A"].test) == ["A/test"]
    assert list(by_name(corpus("A"))) == ["only-A", "all"]


def test_a_language_with_test_rows_only_is_scored_by_every_model():
    grid = by_name(corpus("AB") + corpus("C", ["test"]))
    assert len(grid) == 5 and all("C/test" in folders(one.test) for one in grid.values())
    cells = {(name, folder[0]) for name, one in grid.items() for folder in folders(one.test)}
    assert summary_cells("ABC", cells)["multi-train"][-1] == ("all", "C")


def test_models_are_compared_on_train_rows_that_they_did_not_learn_from():
    clips = corpus("AB")
    clips[16] = clips[16]._replace(audio=clips[0].audio)
    grid = by_name(clips, validates=True)
    assert set(grid["only-A"].validation) == {clip.id for clip in clips[17:24]}
    assert folders(grid["without-A"].validation) == ["A/train"] and not grid["all"].validation
    assert not any(split.validation for split in by_name(clips).values())


def test_one_language_is_validated_on_folds_of_its_train_speakers():
    clips = corpus("A", speakers=7)
    speaker = {clip.id: clip.speaker for clip in clips}
    folds = [split for split in by_name(clips, validates=True).values() if split.validation]
    assert sorted(clip for fold in folds for clip in fold.validation) == sorted(list(speaker)[:14])
    for fold in folds:
        assert not {*map(speaker.get, fold.train)} & {*map(speaker.get, fold.validation)}
    with pytest.raises(InputError, match="no model can be picked"):
        by_name(corpus("A", speakers=1), validates=True)


def test_a_split_that_tests_what_it_learns_is_refused():
    clips = corpus("A")
    with pytest.raises(ValueError, match="both learns from and predicts"):
        Split.of("leaky", clips[:5], clips[4:])


@given(st.lists(st.integers(0, 9), min_size=1).map(sorted), st.integers(1, 9))
def test_batches_hold_each_clip_once_and_divide_no_recording(files, size):
    clips = [Clip(str(file), "L", True) for file in files]
    found = [clips[rows] for rows in batches(clips, size).values()]
    assert [clip for batch in found for clip in batch] == clips
    assert sum(len({clip.file for clip in batch}) for batch in found) == len(set(files))
