"""Corpora as their makers publish them. No audio is opened, so empty files stand in."""

import json
import subprocess
import sys
import unicodedata

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.corpus.labels import read_corpus


def build(root, *files, **tables):
    for name, text in (dict.fromkeys(files, "") | tables).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, "utf-8")
    return root


def seen(corpus, *fields):
    assert corpus.problems == []
    return {clip.file: tuple(getattr(clip, field) for field in fields) for clip in corpus.clips}


def test_common_voice(tmp_path):
    header = "client_id\tpath\tsentence\tgender\tlocale\n"
    for locale in ("de", "pt-BR"):
        rows = {
            "train": f'a\t1.mp3\t"So\tfemale\t{locale}\nb\t2.mp3\tit is."\t\t{locale}\n',
            "dev": f"c\t3.mp3\tx\tmale\t{locale}\n",
            "test": f"d\t4.mp3\tx\tmale\t{locale}\n",
            "validated": f"e\t5.mp3\tx\tmale\t{locale}\n",
        }
        tables = {f"{name}.tsv": header + text for name, text in rows.items()}
        build(tmp_path / locale, *(f"clips/{n}.mp3" for n in range(1, 6)), **tables)
    settings = {"columns": {"label": "gender"}, "positive_label": "female"}
    corpus = read_corpus(tmp_path, assign_splits={"dev": "skip"}, **settings)
    assert seen(corpus, "language", "abusive", "split", "speaker") == {
        f"{locale}/clips/{n}.mp3": (locale, *rest)
        for locale in ("de", "pt-BR")
        for n, rest in ((1, (True, "train", "a")), (4, (False, "test", "d")))
    }
    assert corpus.left_out == {"the label is empty": 2, "split 'dev' is skipped": 2}
    assert corpus.clips[0].other_columns == (("sentence", '"So'),)
    assert "assign_splits='{dev: train}'" in str(read_corpus(tmp_path, **settings).problems[0])
    assert [
        *seen(
            read_corpus(
                tmp_path / "de/test.tsv", columns={"label": "gender"}, positive_label="male"
            )
        )
    ] == ["clips/4.mp3"]


def test_meld_has_one_name_in_each_splits_folder(tmp_path):
    folders = {"train": "train_splits", "dev": "dev_splits_complete", "test": "repeated_test"}
    table = 'Speaker,Emotion,Dialogue_ID,Utterance_ID,StartTime\nRoss,{},0,1.0,"0:16:16,059"\n'
    for (split, folder), emotion in zip(folders.items(), ("anger", "joy", "fear"), strict=True):
        build(tmp_path, f"{folder}/dia0_utt1.mp4", **{f"{split}_emo.csv": table.format(emotion)})
    with pytest.raises(InputError, match=r"lacks the column 'file' and 'label'.*columns="):
        read_corpus(tmp_path)
    settings = {
        "columns": {"file": "dia{Dialogue_ID}_utt{Utterance_ID}.mp4", "label": "Emotion"},
        "assign_splits": {"dev": "train"},
        "positive_label": "anger",
        "negative_label": "rest",
    }
    assert seen(read_corpus(tmp_path, **settings), "split", "original_class", "start") == {
        "train_splits/dia0_utt1.mp4": ("train", "anger", None),
        "dev_splits_complete/dia0_utt1.mp4": ("train", "joy", None),
        "repeated_test/dia0_utt1.mp4": ("test", "fear", None),
    }
    # A clip that is missing is never replaced by another split's.
    (tmp_path / "repeated_test/dia0_utt1.mp4").unlink()
    clips = read_corpus(tmp_path, **settings).clips
    assert [clip.file for clip in clips if clip.split == "test"] == ["dia0_utt1.mp4"]


def test_compare_with_withheld_labels(tmp_path):
    labels = {"train": "C", "devel": "NC", "test": "?"}
    tables = {f"dist/lab/{s}.csv": f"filename,label\n{s}_1.wav,{to}\n" for s, to in labels.items()}
    build(tmp_path, *(f"dist/wav/{split}_1.wav" for split in labels), **tables)
    settings = {"positive_label": "C", "negative_label": "rest"}
    [problem] = read_corpus(tmp_path, assign_splits={"devel": "test"}, **settings).problems
    assert "assign_splits='{devel: test, test: skip}'" in problem.remedy
    corpus = read_corpus(tmp_path, assign_splits={"devel": "test", "test": "skip"}, **settings)
    assert seen(corpus, "abusive", "split", "language") == {
        "dist/wav/train_1.wav": (True, "train", tmp_path.name),
        "dist/wav/devel_1.wav": (False, "test", tmp_path.name),
    }


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet"])
@pytest.mark.parametrize("per_split", [False, True])
def test_hugging_faces_audio_folder(tmp_path, suffix, per_split):
    build(tmp_path, "data/train/a.wav", "data/test/a.wav")
    rows = {"data/train/": 1, "data/test/": 0}
    tables = {folder: {"": label} for folder, label in rows.items()} if per_split else {"": rows}
    for folder, labels in tables.items():
        records = [{"file_name": f"{at}a.wav", "label": label} for at, label in labels.items()]
        path = tmp_path / f"{folder}metadata.{suffix}"
        if suffix == "parquet":
            pq.write_table(pa.Table.from_pylist(records), path)
        elif suffix == "jsonl":
            path.write_text("\n".join(map(json.dumps, records)))
        else:
            path.write_text(
                "file_name,label\n" + "".join("{file_name},{label}\n".format(**r) for r in records)
            )
    assert seen(read_corpus(tmp_path), "abusive", "split") == {
        "data/train/a.wav": (True, "train"),
        "data/test/a.wav": (False, "test"),
    }


@pytest.mark.parametrize(
    "shape",
    ["{label}", "audio/{split}/{label}", "{language}/{label}", "{split}/{language}/{label}/x"],
)
def test_a_folder_per_class(tmp_path, shape):
    expected = {
        f"{shape.format(language=language, split=split, label=label)}/a.WAV": (
            language if "language" in shape else "calls",
            label == "angry",
            split if "split" in shape else "",
        )
        for language in ("Odia", "NA")
        for split in ("train", "test")
        for label in ("angry", "calm")
    }
    root = build(tmp_path / "calls", *expected, "README.txt", "__MACOSX/a/b.wav", "angry/._a.wav")
    corpus = read_corpus(root, positive_label="angry")
    assert seen(corpus, "language", "abusive", "split") == expected
    build(root, "stray.wav")
    assert [one.where for one in read_corpus(root, positive_label="angry").problems] == [
        "stray.wav"
    ]


def test_a_pattern_of_paths(tmp_path):
    build(tmp_path, "Odia/Yes/007_1.wav", "Odia/No/s2_1_b.wav")
    pattern = "{language}/{label}/{speaker}_{take}.wav"
    assert seen(read_corpus(tmp_path, path_pattern=pattern), "speaker", "other_columns") == {
        "Odia/Yes/007_1.wav": ("007", (("take", "1"),)),
        "Odia/No/s2_1_b.wav": ("s2", (("take", "1_b"),)),
    }
    corpus = read_corpus(tmp_path, path_pattern="{speaker}_*")
    assert [(clip.abusive, clip.speaker) for clip in corpus.clips] == [(False, "s2"), (True, "007")]
    with pytest.raises(InputError, match=r"fits no file.*such as Odia/No/s2_1_b.wav"):
        read_corpus(tmp_path, path_pattern="{label}/{take}.wav")
    build(tmp_path, "Odia/odd.wav")
    [problem] = read_corpus(tmp_path, path_pattern=pattern).problems
    assert str(problem).startswith("Odia/odd.wav: does not fit the path_pattern")


def test_fields_of_fixed_width_under_other_names(tmp_path):
    build(tmp_path, "wav/03a01Wa.wav", "wav/16b02Nc.wav")
    settings = {"columns": {"label": "emotion"}, "positive_label": "W"}
    corpus = read_corpus(tmp_path, path_pattern="{speaker:2}???{emotion:1}*", **settings)
    assert [*seen(corpus, "speaker", "abusive").values()] == [("03", True), ("16", False)]


@pytest.mark.parametrize(
    "tables",
    [
        ("metadata.csv", "train.csv"),
        ("a.csv", "b.tsv"),
        ("train.csv", "train.tsv"),
        ("manifest.csv",),
    ],
)
def test_two_layouts_in_one_folder(tmp_path, tables):
    build(tmp_path, "yes/a.wav", **dict.fromkeys(tables, "file,label\nyes/a.wav,No\n"))
    with pytest.raises(InputError, match="two layouts"):
        read_corpus(tmp_path)
    assert seen(read_corpus(tmp_path / tables[0]), "abusive") == {"yes/a.wav": (False,)}


def test_a_name_that_fits_one_file_but_for_its_suffix_or_form(tmp_path):
    decomposed = unicodedata.normalize("NFD", "é/ü.wav")
    names = ["a", "take.2", "b.wav", "é/ü.wav", "7.0", "twice", "c.wav", "c.mp3"]
    files = ["a.wav", "take.2.flac", "b.ogg", decomposed, "7.wav", "twice.wav", "twice.mp3"]
    table = "file,label\n" + "".join(f"{name},Yes\n" for name in names)
    corpus = read_corpus(build(tmp_path, *files, "a.txt", "c.mp3", **{"m.csv": table}))
    assert {clip.file for clip in corpus.clips} == {*files[:5], "c.wav", "c.mp3"}
    assert [one.what for one in corpus.problems] == [
        "twice fits several files (twice.mp3, twice.wav)"
    ]


def test_a_missing_file_is_not_replaced_by_one_in_another_folder(tmp_path):
    build(tmp_path, "a.wav", "old/b.wav", **{"m.csv": "file,label\na.wav,1\nb.wav,0\n"})
    assert [*seen(read_corpus(tmp_path))] == ["a.wav", "b.wav"]


def test_text_tables_are_read_without_pandas(tmp_path):
    build(tmp_path, **{"m.csv": "file,label\na.wav,1\n"})
    script = (
        "import sys, pathlib, abuse_acoustics.check.validation as check;"
        "check.read_corpus(pathlib.Path('m.csv')); print({'pandas', 'pyarrow'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path) == b"set()\n"


def test_tables_per_language_keep_to_their_own_audio(tmp_path):
    tables = {
        f"{language}_{split}.csv": f"file,label\n{name},1\n"
        for language in ("Odia", "Tamil")
        for split, name in (("train", 9), ("test", 8))
    }
    build(tmp_path, "wav_Odia/9.wav", "wav_Odia/8.wav", "wav_Tamil/9.wav", **tables)
    assert seen(read_corpus(tmp_path), "language", "split") == {
        "wav_Odia/9.wav": ("Odia", "train"),
        "wav_Odia/8.wav": ("Odia", "test"),
        "wav_Tamil/9.wav": ("Tamil", "train"),
        "8": ("Tamil", "test"),
    }
