"""`abuse-acoustics check`, and the same check at the start of a run."""

import os
import resource
import shutil

import numpy as np
import pytest
import soundfile

from abuse_acoustics.bundled import read_yaml

from recordings import smallest_corpus, voice, write, write_table
from studies import Study, command

GIGABYTE = 2**30


def with_capped_memory():
    resource.setrlimit(resource.RLIMIT_AS, (2 * GIGABYTE, 2 * GIGABYTE))


def check(corpus, *arguments, **options):
    done = command("check", corpus, *arguments, **options)
    assert "Traceback" not in done.stderr
    return done.returncode, done.stdout + done.stderr


def test_a_good_corpus_is_described_and_nothing_is_written(tmp_path):
    rows = smallest_corpus(tmp_path)
    write(tmp_path / "long.flac", voice(72, 8_000), 8_000)
    table = write_table(tmp_path / "m.csv", [*rows, ["long.flac", "Hindi", "No", "train", "x"]])
    before = set(tmp_path.rglob("*"))
    status, output = check(table, cwd=tmp_path)
    described = " ".join(output.splitlines()[1].split())
    assert (
        described
        == "Hindi train 3 0.02 33% 3 wav/pcm_s16le (2), flac (1) 16000 Hz (2), 8000 Hz (1)"
    )
    assert status == 0 and set(tmp_path.rglob("*")) == before


def test_every_problem_is_listed_at_once(tmp_path):
    rows = smallest_corpus(tmp_path)
    (tmp_path / "empty.wav").touch()
    write(tmp_path / "short.wav", voice(0.059))
    write(tmp_path / "lone.wav", voice(1))
    shutil.copy(tmp_path / "train-Yes.wav", tmp_path / "twin.wav")
    files = ["absent.wav", "empty.wav", "short.wav", "http://127.0.0.1:9/a.wav"]
    rows += [[file, "Hindi", "No", "train", "x"] for file in files]
    rows += [
        ["twin.wav", "Hindi", "No", "test", "train-No"],
        ["lone.wav", "Odia", "Yes", "train", "y"],
    ]
    table = write_table(tmp_path / "m.csv", rows)
    status, output = check(table)
    assert status == 1
    for expected in (
        "row 6: absent.wav is missing. Correct the path",
        "3 times, a clip is unusable. Replace it",
        "row 7: empty.wav is empty",
        "row 8: short.wav lasts under 60 ms",
        "row 9: http://127.0.0.1:9/a.wav is a URL",
        "train-Yes.wav, twin.wav: identical audio in train and test, with both labels",
        "train-No (Hindi): speaker in train and test",
        "Odia: no usable train clip is non-abusive",
        "Odia: no usable test clip is abusive",
    ):
        assert expected in output
    assert "unusable. It is left out" in check(table, "--config", "skip_unusable=true")[1]


def test_a_run_on_adimas_counts_reports_a_missing_file_before_it_opens_any_audio(tmp_path):
    study, clip = Study(tmp_path), write(tmp_path / "clip.wav", voice())
    (study.corpus / "annotations").mkdir(parents=True)
    for language, counts in read_yaml("resources/paper.yaml")["counts"].items():
        (study.corpus / f"SC_audio_{language}").mkdir()
        labels = np.repeat(["Yes", "No", "Yes", "No"], counts)
        rows = [[f"Abuse_{number}.wav", label] for number, label in enumerate(labels)]
        for split, part in (("train", rows[: sum(counts[:2])]), ("test", rows[sum(counts[:2]) :])):
            write_table(
                study.corpus / f"annotations/{language}_{split}.csv", part, ["filename", "label"]
            )
        for name, _ in rows:
            os.link(clip, study.corpus / f"SC_audio_{language}/{name}")
    (study.corpus / "SC_audio_Tamil/Abuse_900.wav").unlink()
    output = study.run(succeeds=False)
    assert "1 problem:\n- Tamil_test.csv row 82: SC_audio_Tamil/Abuse_900.wav is missing" in output
    assert "Traceback" not in output and "was not decoded" in output
    assert not study.results.exists() and not list(tmp_path.rglob("*.npy"))


@pytest.mark.parametrize("name", ["long.flac", "long.au"])
def test_a_clip_over_30_minutes_is_refused_in_little_memory(tmp_path, name):
    with soundfile.SoundFile(tmp_path / name, "w", 8_000, 1) as file:
        for _ in range(31):
            file.write(np.zeros(60 * 8_000, np.int16))
    table = write_table(
        tmp_path / "m.csv", [*smallest_corpus(tmp_path), [name, "Hindi", "No", "test", "x"]]
    )
    status, output = check(table, "--cores=1", preexec_fn=with_capped_memory)
    assert status == 1 and f"{name} is longer than 30 minutes" in output


@pytest.mark.parametrize(
    ("rows", "message"),
    [(1_000_001, "over 1,000,000 rows"), (50_000, "50,000 clips × 6,373 features need about")],
)
def test_too_many_rows_are_refused_in_little_memory(tmp_path, rows, message):
    lines = (f"{number}.wav,Hindi,Yes\n" for number in range(rows))
    (tmp_path / "m.csv").write_text("file,language,label\n" + "".join(lines))
    status, output = check(tmp_path / "m.csv", preexec_fn=with_capped_memory)
    assert status == 1 and message in output
