"""What becomes of each row: its class, its times, its speaker and its other columns."""

import datetime
from collections import Counter

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.corpus.describing import describing_columns
from abuse_acoustics.corpus.labels import read_corpus

from recordings import table_text


def read(folder, text, **settings):
    (folder / "m.csv").write_text(text, "utf-8")
    return read_corpus(folder / "m.csv", **settings)


def read_book(folder, rows, merge=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append([None, *row])
    for cells in merge:
        book.active.merge_cells(cells)
    book.save(folder / "m.xlsx")
    return read_corpus(folder / "m.xlsx")


ROW = st.tuples(
    st.sampled_from(["a.wav", "b.wav", "c.wav", ""]),
    st.text('ab ,;|"', max_size=6),
    st.sampled_from(["anger", "Anger", "calm", "joy", "", "#N/A"]),
    st.sampled_from(["train", "test", "dev", "other"]),
    st.sampled_from([("0", "1"), ("1", "0:02"), ("", ""), ("2", "1")]),
)


@given(st.lists(ROW, max_size=25), st.sampled_from([",", ";", "\t", "unquoted"]))
def test_every_row_is_used_left_out_or_a_problem(tmp_path_factory, drawn, form):
    header = ["file", "text", "label", "split", "start", "end"]
    sure = [("y.wav", "", "anger", "train", ("", "")), ("z.wav", "", "calm", "train", ("", ""))]
    rows = [[*row[:4], *row[4]] for row in sure + drawn]
    text = "".join("\t".join(row) + "\n" for row in [header, *rows])
    corpus = read(
        tmp_path_factory.mktemp("rows"),
        text if form == "unquoted" else table_text(rows, header, delimiter=form),
        positive_label="anger",
        negative_label=["calm"],
        assign_splits={"dev": "skip"},
    )
    fates, first = {}, {}
    for number, (file, _, label, split, start, end) in enumerate(rows, 2):
        clip = label.lower(), split
        if split == "dev" or label in ("joy", ""):
            fates[number] = "left out"
        elif not file or label == "#N/A" or split == "other" or start == "2":
            fates[number] = "problem"
        elif (file, start, end) in first:
            fates[number] = "left out" if first[file, start, end] == clip else "problem"
        else:
            fates[number], first[file, start, end] = "used", clip
    assert Counter(fates.values()) == Counter(
        {"used": len(corpus.clips), "left out": corpus.left_out.total()}
        | {"problem": corpus.faulty.total()}
    )
    assert {problem.where for problem in corpus.problems} == {
        f"m.csv row {number}" for number, fate in fates.items() if fate == "problem"
    }
    assert Counter((c.file, c.abusive, c.split) for c in corpus.clips) == Counter(
        (file, label == "anger", split) for (file, *_), (label, split) in first.items()
    )


@pytest.mark.parametrize("delimiter", ["\t", "|"])
@pytest.mark.parametrize(
    "texts", [('"Opens', "plain", 'shuts."'), ('"Wait," he said', "b", "c"), ("a", "b", '"Never')]
)
def test_quotation_marks_in_a_table_without_quoting_are_text(tmp_path, delimiter, texts):
    rows = [["file", "label", "text"], *([f"{n}", "1", text] for n, text in enumerate(texts))]
    corpus = read(tmp_path, "\n".join(map(delimiter.join, rows)))
    assert tuple(clip.other_columns[0][1] for clip in corpus.clips) == texts


@pytest.mark.parametrize("delimiter", ["\t", ","])
def test_a_quoted_cell_may_still_span_lines(tmp_path, delimiter):
    text = 'Well, so,\nno, "this", is, it'
    table = table_text([["a.wav", text, "1"]], ["file", "text", "label"], delimiter=delimiter)
    assert [clip.other_columns for clip in read(tmp_path, table).clips] == [(("text", text),)]


EMOTIONS = "file,label\n1,anger\n2,fear\n3,calm\n4,calm\n5,joy\n"


@pytest.mark.parametrize(
    ("positive", "negative", "classes"),
    [
        (["anger", "Fear"], "rest", {"1": True, "2": True, "3": False, "4": False, "5": False}),
        ("anger, fear", ["joy"], {"1": True, "2": True, "5": False}),
    ],
)
def test_several_classes(tmp_path, positive, negative, classes):
    corpus = read(tmp_path, EMOTIONS, positive_label=positive, negative_label=negative)
    assert {clip.file: clip.abusive for clip in corpus.clips} == classes
    assert corpus.left_out.total() == 5 - len(classes) and not corpus.problems


def test_a_third_label_is_never_dropped_or_classed_unasked(tmp_path):
    problems = read(tmp_path, EMOTIONS, positive_label="anger").problems
    assert ["negative_label=rest" in problem.remedy for problem in problems] == [True, True]
    with pytest.raises(InputError, match="No row has the negative_label 'clam'"):
        read(tmp_path, EMOTIONS, positive_label="anger", negative_label=["clam"])
    with pytest.raises(InputError, match="in both"):
        read(tmp_path, EMOTIONS, positive_label="anger", negative_label=["anger", "joy"])


@pytest.mark.parametrize(
    ("start", "end", "expected"),
    [
        ("1.5", "62.25", (1.5, 62.25)),
        ("1,5", "1,750", (1.5, 1.75)),
        ("00:00:01,500", "1:02.25", (1.5, 62.25)),
        ("1,000.5", "01:00:00", (1000.5, 3600)),
        ("0", "1,500", "may be 1.500 or 1500"),
        ("2", "1", "the end 1 is before the start 2"),
        ("-1", "1", "the start '-1' is not a time"),
        ("0", "nan", "the end 'nan' is not a time"),
        ("1", "", "the end is empty"),
    ],
)
def test_times(tmp_path, start, end, expected):
    table = f"file;label;Start;End\na.wav;Yes;{start};{end}\n"
    corpus = read(tmp_path, table)
    if isinstance(expected, str):
        assert [expected in problem.what for problem in corpus.problems] == [True]
    else:
        assert [clip.span for clip in corpus.clips] == [expected]
    assert read(tmp_path, table, columns={"start": None, "end": None}).clips[0].span == (None, None)


def test_times_in_a_workbook(tmp_path):
    row = ["a.wav", 1, datetime.time(0, 1, 2, 500_000), datetime.timedelta(minutes=2)]
    assert read_book(tmp_path, [["file", "label", "start", "end"], row]).clips[0].span == (
        62.5,
        120,
    )


def test_segments_under_other_names_are_not_taken_for_repeats(tmp_path):
    [problem] = read(tmp_path, "file,label,onset,offset\na.wav,1,0,1\na.wav,1,1,2\n").problems
    assert "columns='{start: onset, end: offset}'" in problem.remedy


def test_what_spreadsheets_do_to_speakers(tmp_path):
    speakers = ["s1", None, 7, "7.0", "#REF!", "=A1", "1.23457E+11"]
    rows = [["file", "label", "Client ID"], *([n, 1, who] for n, who in enumerate(speakers))]
    corpus = read_book(tmp_path, rows, merge=["D2:D3"])
    assert [clip.speaker for clip in corpus.clips] == ["s1", "s1", "7", "7"]
    assert [problem.what for problem in corpus.problems] == [
        f"the speaker is {what}" for what in ("#REF!", "empty", "1.23457E+11")
    ]
    [problem] = read_book(tmp_path, [rows[0], ["a.wav", 1, "=A1"]]).problems
    assert "formulas" in problem.remedy
    assert not read_book(tmp_path, [rows[0], ["a.wav", 1, None]]).problems


@pytest.mark.parametrize(("value", "split"), [("Training", "train"), ("kitchen", "")])
def test_a_column_called_set_is_the_split_only_if_it_holds_splits(tmp_path, value, split):
    corpus = read(tmp_path, f"file,label,set\na.wav,1,{value}\n")
    assert [clip.split for clip in corpus.clips] == [split]
    assert any(line.endswith("clips.csv: set") for line in corpus.understood) == (not split)


def test_describing_columns_clash_with_none_of_ours():
    others = (("start", "9"), ("table_start", "8"), ("score", "7"), ("age", "007"))
    clips = [Clip("a", "L", True), Clip("b", "L", True, "", "", start=0.0, end=1.0)]
    clips[0] = clips[0]._replace(original_class="anger", other_columns=others)
    assert describing_columns(clips, taken=["score"]) == {
        "file": ["a", "b"],
        "start": [None, 0],
        "end": [None, 1],
        "original_class": ["anger", ""],
        "table_table_start": ["9", ""],
        "table_start": ["8", ""],
        "table_score": ["7", ""],
        "age": ["007", ""],
    }
    assert describing_columns(clips[:1], carried=False) == {"file": ["a"]}
