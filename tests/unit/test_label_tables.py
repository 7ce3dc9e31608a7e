"""Tables as people save them give the clips of the clean table, or every problem at once."""

import random
import unicodedata

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.corpus import sheets
from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.corpus.labels import read_corpus
from abuse_acoustics.corpus.splits import with_fixed_split

from recordings import COLUMNS, table_text, write_table

ROWS = [
    ["a/é 1.wav", "Hindi", "Yes", "train", "007"],
    ["a/ü,y;z.wav", "Hindi", "No", "test", "Zoë"],
    ["b/{it's} $1.wav", "NA", "No", "train", "None"],
    ['c/say "so".wav', "NA", "Yes", "test", "1e3"],
]
CLIPS = [Clip(file, language, label == "Yes", *rest) for file, language, label, *rest in ROWS]
CLEAN = table_text(ROWS)


def changed(column, change):
    index = COLUMNS.index(column)
    return table_text([[*row[:index], change(row[index]), *row[index + 1 :]] for row in ROWS])


def relabelled(yes, no):
    return changed("label", {"Yes": yes, "No": no}.get)


FORMS = {
    "clean": CLEAN,
    "semicolons": table_text(ROWS, delimiter=";"),
    "tabs": table_text(ROWS, delimiter="\t"),
    "crlf": table_text(ROWS, lineterminator="\r\n"),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": table_text(ROWS, delimiter="\t").encode("utf-16"),
    "windows-1252": CLEAN.encode("cp1252"),
    "empty rows": CLEAN.replace("\n", "\n\n,,,,\n"),
    "title": "Labels, second pass\n\n" + table_text(ROWS, delimiter=";"),
    "other columns": table_text([["x", *row[::-1]] for row in ROWS], ["notes", *COLUMNS[::-1]]),
    "spaces": table_text(
        [[f" {cell} " for cell in row] for row in ROWS], [f" {c} " for c in COLUMNS]
    ),
    "headers": table_text(ROWS, ["FileName", "LANG", "Label", "Split", "Speaker"]),
    "path header": table_text(ROWS, ["path", *COLUMNS[1:]]),
    "1/0": relabelled("1", "0"),
    "true/false": relabelled("TRUE", "False"),
    "abusive": relabelled("Abusive", "NON-abusive"),
    "split case": changed("split", str.title),
    "backslashes": changed("file", lambda file: ".\\" + file.replace("/", "\\")),
    "reversed": table_text(ROWS[::-1]),
    "repeated row": table_text([*ROWS, ROWS[0]]),
}


def read(tmp_path, content, **settings):
    path = tmp_path / "labels.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_corpus(path, **settings)


@pytest.mark.parametrize("form", FORMS)
def test_a_saved_table_gives_the_clean_clips(tmp_path, form):
    corpus = read(tmp_path, FORMS[form])
    assert ([clip._replace(other_columns=()) for clip in corpus.clips], corpus.problems) == (
        CLIPS,
        [],
    )


def test_absolute_paths(tmp_path):
    assert read(tmp_path, changed("file", lambda file: f"{tmp_path}/{file}")).clips == CLIPS


def test_a_workbook_with_a_title_and_typed_cells(tmp_path):
    book = openpyxl.Workbook()
    typed = ([*row[:2], int(row[2] == "Yes"), *row[3:]] for row in ROWS)
    for row in [["Labels"], [], COLUMNS, *typed]:
        book.active.append(row)
    book.create_sheet("empty")
    book.save(tmp_path / "labels.xlsx")
    assert read_corpus(tmp_path / "labels.xlsx").clips == CLIPS


def test_spellings_of_a_language_are_one_language(tmp_path):
    names = [
        "Hindi ",
        "hindi",
        "Ｈｉｎｄｉ",
        "Hindi",
        "Français",
        unicodedata.normalize("NFD", "Français"),
    ]
    rows = [[f"{index}.wav", name, "Yes", "train", ""] for index, name in enumerate(names)]
    assert {clip.language for clip in read(tmp_path, table_text(rows)).clips} == {
        "Hindi",
        "Français",
    }


def test_another_pair_of_labels_is_never_guessed(tmp_path):
    table = relabelled("angry", "calm")
    assert ["positive_label" in str(one) for one in read(tmp_path, table).problems] == [True] * 4
    assert read(tmp_path, table, positive_label="Angry").clips == [
        clip._replace(original_class="angry" if clip.abusive else "calm") for clip in CLIPS
    ]
    flipped = read(tmp_path, table, positive_label="calm").clips
    assert [clip.abusive for clip in flipped] == [not clip.abusive for clip in CLIPS]
    with pytest.raises(InputError, match="'angry', 'calm'"):
        read(tmp_path, table, positive_label="rude")


def test_other_splits_name_the_setting_that_assigns_them(tmp_path):
    table = CLEAN.replace("train", "Dev", 1)
    assert "assign_splits" in str(read(tmp_path, table).problems[0])
    assert read(tmp_path, table, assign_splits={"dev": "train"}).clips == CLIPS
    assert read(tmp_path, table, assign_splits={"dev": "skip"}).clips == CLIPS[1:]


def test_every_problem_is_listed_with_its_row(tmp_path):
    bad = {
        "the label is empty": ["1.wav", "Hindi", "", "train", "s"],
        "the speaker is empty": ["0.wav", "Hindi", "No", "train", ""],
        "unknown label 'maybe'": ["2.wav", "Hindi", "maybe", "train", "s"],
        "has two labels": [*ROWS[0][:2], "No", *ROWS[0][3:]],
        "is in both splits": [*ROWS[1][:3], "train", ROWS[1][4]],
        "'All' names a test set": ["3.wav", "All", "No", "train", "s"],
        "'others' names a test set": ["4.wav", "others", "No", "train", "s"],
        "more cells than the header": ["5", "6.wav", "Hindi", "No", "train", "s"],
    }
    problems = read(tmp_path, table_text([*ROWS, *bad.values()])).problems
    assert [problem.where for problem in problems] == [f"labels.csv row {n}" for n in range(6, 14)]
    assert all(what in problem.what for what, problem in zip(bad, problems, strict=True))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("file,mood\n1.wav,Yes\n", "lacks the column 'label'.*'mood'"),
        ('file,text,label\n1.wav,"So,Yes\n2.wav,it is",No\n', "row 2: a quotation mark"),
        ("file,label,start\n1.wav,Yes,0\n", "none for 'end'.*start: null"),
        ("file,language,label\n", "holds no labels"),
        ("", "lacks the column"),
        ("file,language,label,Label\n1.wav,Hindi,Yes,No\n", "two columns named 'label'"),
        ('file,language,label\n"1.wav,Hindi,Yes\n2.wav,Hindi,No\n', "quotation mark"),
    ],
)
def test_a_table_that_cannot_be_read_says_why(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


def test_a_wrong_path_says_what_was_looked_for(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        read_corpus(tmp_path / "absent")
    with pytest.raises(InputError, match=r"_train\.csv.*annotations/"):
        read_corpus(tmp_path)


def test_the_row_limit_is_inclusive(tmp_path, monkeypatch):
    monkeypatch.setattr(sheets, "MOST_ROWS", 4)
    assert read(tmp_path, CLEAN).clips == CLIPS
    with pytest.raises(InputError, match="over 4 rows"):
        read(tmp_path, table_text([*ROWS, ROWS[0]]))


@pytest.mark.parametrize(
    ("labels", "audio"),
    [("annotations", ""), ("annotations", "audio/"), ("PRIMA/annotations", "Prima/")],
)
def test_adima_layouts_keep_same_named_files_apart(tmp_path, labels, audio):
    (tmp_path / labels).mkdir(parents=True)
    for language, label in (("Hindi", "Yes"), ("Odia", "No")):
        (tmp_path / f"{audio}SC_audio_{language}").mkdir(parents=True)
        (tmp_path / f"{audio}SC_audio_{language}/Abuse_1 (1).wav").touch()
        table = tmp_path / labels / f"{language}_train.csv"
        write_table(table, [["Abuse_1.wav", label]], ["filename", "label"])
    assert read_corpus(tmp_path).clips == [
        Clip(f"{audio}SC_audio_Hindi/Abuse_1.wav", "Hindi", True, "train"),
        Clip(f"{audio}SC_audio_Odia/Abuse_1.wav", "Odia", False, "train"),
    ]


@given(st.integers(0, 10_000), st.booleans())
def test_the_fixed_split_is_stratified_and_keeps_speakers_whole(seed, has_speakers):
    draw = random.Random(seed)
    clips = [
        Clip(
            f"{language}{n}",
            language,
            draw.random() < 0.4,
            speaker=f"{language}{n % 25}" * has_speakers,
        )
        for language in "AB"
        for n in range(200)
    ]
    split = with_fixed_split(clips)
    for cell in {(clip.language, clip.abusive) for clip in clips}:
        sides = [clip.split == "test" for clip in split if (clip.language, clip.abusive) == cell]
        assert sum(sides) / len(sides) == pytest.approx(0.3, abs=0.03 if has_speakers else 0.01)
    speakers = {clip.speaker or clip.file for clip in split}
    assert len({(clip.speaker or clip.file, clip.split) for clip in split}) == len(speakers)
