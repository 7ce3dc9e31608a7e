"""Scoring recordings with a saved model."""

import inspect
import io
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from abuse_acoustics import Detector, InputError
from abuse_acoustics.features.smile.running import feature_names
from abuse_acoustics.features.smile.sets import EGEMAPS
from abuse_acoustics.inference import storage
from abuse_acoustics.inference.audio_settings import AudioSettings
from abuse_acoustics.inference.recordings import find_recordings

from detectors import features_of, train
from exports import DEFAULTS, ORIGIN, export, part
from recordings import RATE, voice, write
from studies import command


def saved(folder, name="lr"):
    classifier, audio = DEFAULTS.classifier(name), AudioSettings({"opensmile": EGEMAPS}, RATE, 1, 2)
    if name == "rf":
        classifier = classifier._replace(params={"n_estimators": 5})
    rows = part("train", width=88, effect=6)
    storage.save(export(rows, classifier, ORIGIN, audio, feature_names(EGEMAPS)), {}, folder)
    return folder


def test_a_row_without_speech_has_no_probability(tmp_path):
    detector = Detector.load(saved(tmp_path))
    [silent], [voiced] = (detector.score_array(gain * voice(), RATE) for gain in (0, 1))
    assert (silent.status, silent.probability, silent.label) == ("no_speech", None, None)
    assert 0 < voiced.probability < 1


def test_a_relative_path_counts_from_the_callers_folder_at_the_call(tmp_path, monkeypatch):
    detector, found, expected = Detector.load(saved(tmp_path), cores=1), [], []
    for pitch in (100, 200):
        write(tmp_path / f"{pitch}/a.wav", voice(pitch=pitch))
        monkeypatch.chdir(tmp_path / str(pitch))
        found += [next(detector.score_files("a.wav"))]
        later = detector.score_files("a.wav")
        monkeypatch.chdir(tmp_path)
        found += later
        expected += 2 * detector.score_array(voice(pitch=pitch), RATE)
    assert found == [decision._replace(file="a.wav") for decision in expected]


def test_an_inverted_model_of_format_1_gives_its_raw_score_and_no_label(tmp_path):
    model = Path(__file__).parents[1] / "data/format_1/wide_svm"
    done = command("score", model, write(tmp_path / "a.wav", voice()))
    [row] = pd.read_csv(io.StringIO(done.stdout)).to_dict("records")
    assert np.isfinite(row["score"]) and pd.isna(row["label"]) and pd.isna(row["probability"])
    assert done.returncode == 0 and done.stderr.count("export it again") == 1


def test_scoring_a_built_in_model_imports_no_heavy_library(tmp_path):
    code = """
import sys, numpy as np
from abuse_acoustics.cli import score
from abuse_acoustics import Detector
for folder in sys.argv[1:]:
    assert Detector.load(folder).score_array(np.zeros(9000), 16000)[0].score is not None
print(*{"sklearn", "pandas", "scipy", "skops"} & set(sys.modules))
"""
    folders = [saved(tmp_path / name, name) for name in ("lr", "svm", "rf")]
    assert subprocess.check_output([sys.executable, "-c", code, *folders], text=True) == "\n"


def test_a_folder_is_searched_through_links_but_not_in_circles(tmp_path):
    for name in ("given/a.WAV", "given/._a.wav", "given/notes.txt", "elsewhere/b.m4a"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "given/linked").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere/back").symlink_to(tmp_path / "given")
    expected = [f"{tmp_path}/given/{name}" for name in ("a.WAV", "linked/b.m4a")]
    assert find_recordings(tmp_path / "given") == expected


def test_a_locked_subfolder_gets_an_error_and_the_rest_is_scored(tmp_path, monkeypatch):
    saved(tmp_path / "model")
    locked = tmp_path / "disk/lost+found"
    locked.mkdir(parents=True)
    write(tmp_path / "disk/z.wav", voice())
    # Root may read anything, so permissions would not do.
    monkeypatch.setattr(os, "access", lambda path, mode: path != locked)
    detector = Detector.load(tmp_path / "model")
    refused, scored = detector.score_files(tmp_path / "disk")
    assert refused.file == str(locked) and refused.status.startswith("error: is a folder")
    assert scored.probability is not None
    # A lone path is read in this process, where it seems locked.
    assert next(detector.score_files(locked)).status.endswith("this user may not read")
    (tmp_path / "empty").mkdir()
    assert next(detector.score_files(tmp_path / "empty")).status.endswith("audio or video files")


def test_adapted_standardises_on_the_reference_audio(tmp_path):
    saved(tmp_path / "model", "adapted")
    with pytest.raises(InputError, match="--reference"):
        Detector.load(tmp_path / "model").score_files("a.wav")
    files = [write(tmp_path / f"audio/{n}.wav", voice(0.3, pitch=100 + 5 * n)) for n in range(20)]
    scores = [
        one.score
        for one in Detector.load(tmp_path / "model", tmp_path / "audio").score_files(files)
    ]
    intercept = storage.load(tmp_path / "model").model.estimator.intercept[0]
    assert np.mean(scores) == pytest.approx(intercept, abs=0.1 * np.std(scores))


def test_a_subset_scores_as_it_was_trained_and_still_knows_silence(tmp_path):
    kept = {"subset": {"opensmile": EGEMAPS}, "features": ["loudness_sma3_amean"]}
    folder, path = train(tmp_path, features=kept), tmp_path / "train/0.wav"
    detector, exported = Detector.load(folder), storage.load(folder)
    [decision] = detector.score_files(path, explain=True)
    expected = exported.predict(features_of(exported.audio.extractor, path)[None], None)
    assert decision.score == expected.score[0]
    assert [driver.name for driver in decision.drivers] == ["Loudness (mean)"]
    assert detector.score_array(np.zeros(RATE // 2), RATE)[0].status == "no_speech"


def test_editors_can_read_every_public_signature():
    methods = inspect.getmembers(Detector, inspect.isroutine)
    signatures = {name: inspect.signature(one) for name, one in methods if name[0] != "_"}
    assert "corpus" in signatures["evaluate"].parameters
