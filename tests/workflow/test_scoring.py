"""The exported model scores new audio as the study scored its test clips."""

import io
import json
import shutil

import numpy as np
import pandas as pd
import pytest
import soundfile
from sklearn.metrics import balanced_accuracy_score

from abuse_acoustics import Detector, InputError

from recordings import RATE, encode, voice, write
from studies import command


def score(study, *arguments, status=0):
    done = command("score", study.results / "model", *arguments)
    assert done.returncode == status and "Traceback" not in done.stderr, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def detector(finished):
    return Detector.load(finished.results / "model")


def test_test_clips_get_their_stored_scores_and_give_the_cards_figures(finished):
    stored = pd.read_parquet(finished.results / "predictions/egemaps/lr.parquet")
    stored = stored.query("condition == 'all' and seed == 0")
    scored = pd.read_csv(
        io.StringIO(score(finished, *(finished.corpus / file for file in stored["file"]), "--raw"))
    )
    assert list(scored) == ["file", "start", "end", "probability", "label", "status", "score"]
    assert list(scored["score"]) == pytest.approx(list(stored["score"]), abs=1e-5)
    card = json.loads((finished.results / "model/model.json").read_text())["test_scores"][-1]
    uar = balanced_accuracy_score(stored["label"], scored["label"])
    assert card["uar"] == pytest.approx(uar)
    assert f"| 10 | {uar:.2f} (" in (finished.results / "model/MODEL_CARD.md").read_text()


def test_a_bad_file_gets_its_row_and_the_rest_are_scored(finished, tmp_path):
    shutil.copy(finished.corpus / "SC_audio_Avrelan/Abuse_0.wav", tmp_path / "a.WAV")
    (tmp_path / "b.wav").write_text("not audio")
    write(tmp_path / "c/short.flac", voice(0.02))
    write(tmp_path / "c/silent.wav", 0 * voice())
    encode(tmp_path / "d.m4a", np.sign(voice()) * 0.9, "aac")
    (tmp_path / "notes.txt").touch()
    output = score(
        finished, tmp_path, tmp_path / "absent.wav", "--format=jsonl", "--explain", status=1
    )
    rows = list(map(json.loads, output.splitlines()))
    statuses = [row["status"].partition(":")[0] for row in rows]
    assert statuses == ["ok", "error", "error", "no_speech", "out_of_range", "error"]
    assert [row["label"] is None for row in rows] == [False, True, True, True, False, True]
    assert [len(row["drivers"]) for row in rows[:2]] == [5, 0]
    assert "_" not in rows[0]["drivers"][0]["name"]


def test_arrays_and_files_agree_whole_and_in_windows(detector, tmp_path):
    for seconds, rate in ((1, 16_000), (12.3, 48_000)):  # The second is decoded by the caller.
        stereo = np.column_stack([voice(seconds, rate), voice(seconds, rate, pitch=200)])
        path = write(tmp_path / "a.wav", stereo, rate)
        expected = [decision[1:] for decision in detector.score_files(path)]
        for samples in (stereo, stereo.T, soundfile.read(path, dtype="int16")[0]):
            assert [decision[1:] for decision in detector.score_array(samples, rate)] == expected
        starts, ends = np.array([decision[:2] for decision in expected]).T
        assert (starts[0], ends[-1]) == (0, seconds) and (starts[1:] <= ends[:-1]).all()
        assert np.ptp(ends - starts) < 1e-9 and ends[0] < 2


@pytest.mark.parametrize("samples", [np.arange(9000), 32768 * voice(), np.zeros((2, 2, 9000))])
def test_an_array_of_unknown_scale_or_shape_is_refused(detector, samples):
    with pytest.raises(InputError, match="amples must"):
        detector.score_array(samples, RATE)


def test_evaluating_the_studys_own_corpus_gives_the_card_and_leaves_the_study_alone(study):
    done = command("evaluate", "results/model", "corpus", "--results=results", cwd=study.folder)
    assert done.returncode == 0, done.stderr
    card = pd.DataFrame(json.loads((study.results / "model/model.json").read_text())["test_scores"])
    scores = pd.read_csv(study.results / "scores.csv")
    for name in ("clips", "uar", "recall", "false_positive_rate"):
        assert list(scores[name]) == pytest.approx(list(card[name]))
    before = study.contents()
    study.run()
    assert study.contents() == before
