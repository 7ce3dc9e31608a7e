"""A segment is a clip: in the check, in the split that we make and in precomputed tables."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components

from abuse_acoustics.check.overview import findings_text
from abuse_acoustics.check.scanning import Scan
from abuse_acoustics.check.validation import check_corpus
from abuse_acoustics.corpus.clips import Audio, Clip, Corpus
from abuse_acoustics.corpus.splits import groups_of, with_fixed_split
from abuse_acoustics.features import precomputed
from abuse_acoustics.settings.loading import load_settings

from recordings import RATE, write, write_table

HEADER = ["file", "language", "label", "start", "end", "split"]


@pytest.fixture
def rows(tmp_path):
    """Four recordings of two segments each."""
    for n in range(4):
        write(tmp_path / f"{n}.wav", np.random.default_rng(n).normal(0, 0.1, 2 * RATE))
    return [
        [f"{n}.wav", "Odia", start, start, start + 1, "train" if n else "test"]
        for n in range(4)
        for start in (0, 1)
    ]


def check(folder, rows, store=None, for_study=True, **config):
    table = write_table(folder / "m.csv", rows, HEADER)
    return check_corpus(table, load_settings(config), 1, None, store, for_study=for_study)


def test_segments_are_inspected_remembered_and_kept_on_one_side(tmp_path, rows):
    corpus = check(tmp_path, rows, tmp_path / "store", columns={"split": None})
    assert corpus.problems == corpus.warnings == []
    assert [clip.audio.seconds for clip in corpus.clips] == [1] * 8
    assert len({clip.audio.digest for clip in corpus.clips}) == 8
    assert len({(clip.file, clip.split) for clip in corpus.clips}) == 4
    scan = Scan(corpus.root, corpus.rows.values(), tmp_path / "store", 1)
    assert not scan.new and scan.audio == {clip.id: clip.audio for clip in corpus.clips}
    assert len(Scan(corpus.root, corpus.rows.values(), tmp_path / "m.csv", 1).new) == 4


def test_a_segment_beyond_its_recording_names_the_row_and_the_way_out(tmp_path, rows):
    [problem] = check(tmp_path, [*rows, ["1.wav", "Odia", 1, 5, 6, "train"]]).problems
    assert str(problem).startswith("m.csv row 10: 1.wav [5–6 s] ends beyond its recording")
    assert "columns='{start: null, end: null}'" in problem.remedy


def test_a_recording_in_both_splits_is_flagged(tmp_path, rows):
    rows[2][-1] = "test"
    assert [str(one) for one in check(tmp_path, rows).warnings] == [
        "1.wav: recording in train and test. Move all its segments to one side."
    ]


def test_a_language_may_have_test_rows_only_but_not_train_rows_only(tmp_path, rows):
    for row in rows[2:4]:
        row[1] = "Tamil"
    assert [one.what for one in check(tmp_path, rows, class_name="angry").problems] == [
        "no usable test clip is angry (Yes)",
        "no usable test clip is non-angry (No)",
    ]
    rows[2][-1] = rows[3][-1] = "test"
    assert check(tmp_path, rows).problems == []
    assert [one.what for one in check(tmp_path, rows[:4]).problems] == ["no clip is in train"]


def test_outside_a_study_no_split_or_second_class_is_needed(tmp_path, rows):
    corpus = check(tmp_path, [[*rows[0][:-1], "dev"]], for_study=False)
    assert (corpus.problems, [clip.split for clip in corpus.usable]) == ([], [""])


def test_a_wrong_audio_folder_is_one_message(tmp_path):
    rows = [[f"wav/{n}.wav", "Odia", n % 2, "", "", ("train", "test")[n > 400]] for n in range(500)]
    problems = check(tmp_path, rows).problems
    lines = findings_text("problem", problems).splitlines()
    assert len(lines) == 8 and lines[1].startswith("- 500 times, an audio file is missing")
    assert len(findings_text("problem", problems, lists_all=True).splitlines()) == 502


LINKS = st.tuples(
    *(st.sampled_from(list(names)) for names in ("abcdefgh", " xyz", " 123456", "LM"))
)


@given(st.lists(LINKS, min_size=1, max_size=12))
def test_groups_are_the_connected_components(links):
    clips = [
        Clip(file, language, n % 2 == 0, "", who.strip(), Audio(digest.strip()), start=n, end=n + 1)
        for n, (file, who, digest, language) in enumerate(sorted(links, key=lambda one: one[3]))
    ]
    keys = np.array([(clip.file, clip.speaker, clip.audio.digest) for clip in clips])
    linked = ((keys[:, None] == keys) & (keys != "")).any(axis=2)
    groups = connected_components(linked)[1].tolist()
    assert groups_of(clips) == groups
    sides = [clip.split for clip in with_fixed_split(clips)]
    assert len(set(zip(groups, sides, strict=True))) == len(set(groups))


@pytest.mark.parametrize("name", ["values.csv", "values.parquet"])
def test_a_table_of_features_is_matched_by_segment(tmp_path, name):
    times = {"start": np.float32([0.1, 1000.1, np.nan]), "end": np.float32([1, 1001, np.nan])}
    frame = pd.DataFrame({"file": ["a.wav", "a.wav", "b"], **times, "x": [1, 2, 3]})
    (frame.to_csv if name.endswith("csv") else frame.to_parquet)(table := tmp_path / name)
    clips = [
        Clip("a.wav", "L", True, start=a, end=b) for a, b in ((1000.1, 1001), (0.1, 1), (0, 1))
    ]
    values = precomputed.table_rows(table, tmp_path, [Clip("b.wav", "L", True), *clips[:2]])
    assert (values.tolist(), values.dtype) == ([[3], [2], [1]], np.float32)
    [problem] = precomputed.table_problems(table, Corpus(table, tmp_path, clips))
    assert problem.what == "a.wav [0–1 s] has no row"
