"""An encoder's saved model scores recordings, and says where in them."""

import json
import shutil

import numpy as np
import pytest

from abuse_acoustics import Detector, Driver, InputError, Moment
from abuse_acoustics.inference import storage, workers
from abuse_acoustics.inference.workers import Workers

from detectors import EGEMAPS, features_of, labelled_corpus, train, utterance
from recordings import RATE, write
from speech_models import WHISPER, encoder
from studies import command

pytestmark = pytest.mark.encoders

MEAN = {"encoder": WHISPER, "precision": "float32", "pooling": "mean"}
PEAK = MEAN | {"pooling": "peak"}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    return train(tmp_path_factory.mktemp("saved"), "probe", PEAK, seconds=1)


def joined(*classes):
    return np.concatenate([utterance(one, 50 + seed, 0.5) for seed, one in enumerate(classes)])


@pytest.mark.parametrize("features", [MEAN, PEAK])
def test_the_moments_point_at_the_right_clip_and_add_up_to_the_score(features, tmp_path):
    folder = train(tmp_path, "probe", features, seconds=1)
    detector, exported = Detector.load(folder), storage.load(folder)
    [usual] = exported.model.scores(exported.ranges.centre[None])
    for place in range(4):
        [decision] = detector.score_array(joined(*np.arange(4) == place), RATE, explain=True)
        highest = max(decision.drivers, key=lambda moment: moment.shap)
        assert highest[:2] == pytest.approx((0.5 * place, 0.5 * place + 0.5))
        assert (decision.drivers[0] == highest) == (decision.label == "Yes")
        total = sum(moment.shap for moment in decision.drivers)
        assert total == pytest.approx(decision.score - usual, abs=1e-3)


def test_with_mean_pooling_a_moment_is_its_frames_part_of_the_linear_score(tmp_path):
    folder = train(tmp_path, "probe", MEAN, seconds=1)
    samples, model = joined(False, True, False, False), storage.load(folder).model
    [decision] = Detector.load(folder).score_array(samples, RATE, explain=True)
    frames = encoder(pooling="mean")._network().frames(samples)
    scaled, cap = model.scaler.transform(frames), model.classifier.clip
    # A feature whose mean is capped pushes alike in every frame.
    means = scaled.mean(axis=0)
    scaled = np.where(abs(means) < cap, scaled, means.clip(-cap, cap))
    pushes = scaled @ model.estimator.coefficients[0] / len(frames)
    found = [moment.shap for moment in sorted(decision.drivers)]
    assert found == pytest.approx(pushes.reshape(4, -1).sum(axis=1), abs=1e-2)


def test_a_combination_at_two_rates_scores_as_it_was_trained(tmp_path):
    folder = train(tmp_path, "probe", {"combine": [EGEMAPS, PEAK]}, seconds=1, rate=8_000)
    exported, path = storage.load(folder), tmp_path / "train/0.wav"
    [decision] = Detector.load(folder).score_files(path, explain=True)
    expected = exported.predict(features_of(exported.audio.extractor, path)[None], None)
    assert decision.score == pytest.approx(expected.score[0], abs=1e-4)
    assert list(map(type, decision.drivers)) == [Moment] * 4 + [Driver] * 5
    assert not any(driver.feature.startswith("layer") for driver in decision.drivers[4:])


def test_workers_give_a_long_recordings_moments_in_its_own_time(saved, tmp_path):
    path = write(tmp_path / "a.wav", np.r_[joined(*np.arange(10) == 7), np.zeros(RATE, np.int16)])
    done = command("score", saved, path, "--explain", "--format=jsonl", "--hop=0.5", "--cores=1")
    rows = list(map(json.loads, done.stdout.splitlines()))
    assert [row["start"] for row in rows] == [0.5 * number for number in range(11)]
    assert (rows[-1]["status"], rows[-1]["label"]) == ("no_speech", None)
    for row in rows[6:8]:
        assert 3.5 <= max(row["drivers"], key=lambda moment: moment["shap"])["start"] < 4


def test_it_is_evaluated_as_it_scores(saved, tmp_path):
    rows = labelled_corpus(tmp_path / "corpus", ["Odia"], clips=4)
    write(tmp_path / "corpus" / rows[0][0], np.zeros(RATE))
    detector = Detector.load(saved, cores=1)
    table = detector.evaluate(tmp_path / "corpus", feature_store=tmp_path / "store").predictions
    scored = list(detector.score_files(tmp_path / "corpus"))
    assert list(table["score"]) == pytest.approx([one.score for one in scored], abs=1e-3)
    assert (table["status"][0], table["prediction"][0]) == ("no_speech", "No")


def test_only_a_copy_of_its_encoder_will_do(saved, folders, tmp_path):
    copy = shutil.copytree(encoder().checkpoint.folder, tmp_path / "copy")
    scores = [
        Detector.load(saved, encoder=one).score_array(joined(True), RATE) for one in (None, copy)
    ]
    assert scores[0] == scores[1]
    with pytest.raises(InputError, match="digest"):
        Detector.load(saved, encoder=folders / "hubert")


def test_each_workers_copy_of_the_encoder_counts_against_memory(saved, monkeypatch):
    audio = storage.load(saved).audio
    monkeypatch.setattr(workers, "has_gpu", lambda: False)
    # This process has torch, and so may hold a copy too.
    for copies, expected in ((0.5, 1), (4.5, 3), (100, 8)):
        memory_mb = int(copies * audio.extractor.cost([3]).memory_mb)
        monkeypatch.setattr(workers, "machine_mb", lambda memory_mb=memory_mb: memory_mb)
        assert Workers(audio, [3], cores=8).count == expected
    monkeypatch.setattr(workers, "has_gpu", lambda: True)
    assert Workers(audio, [3], cores=8).count == 2
