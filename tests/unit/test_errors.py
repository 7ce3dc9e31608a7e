"""The list of wrong clips, what drove each, and their audio."""

import base64
import json
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix

from abuse_acoustics.analysis.drivers import explain_errors
from abuse_acoustics.common.tables import write_csv
from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.evaluation.errors import confusion_table, error_table
from abuse_acoustics.evaluation.outcomes import gather_outcomes, outcomes_of, read_outcomes
from abuse_acoustics.features.matrix import Header, write_matrix
from abuse_acoustics.models.selection import ModelName
from abuse_acoustics.report.error_audio import encode_errors
from abuse_acoustics.splits.split import Split

from evaluations import corpus, right_in, spoken
from recordings import decoded, inspect, voice, write
from reports import outcomes, predictions, recipe

LR = ModelName("egemaps", "lr")


@given(st.lists(st.floats(-3, 3), min_size=1, max_size=30), st.sampled_from([0.0, 0.5]))
def test_the_surest_error_comes_first_for_probabilities_and_decision_functions(values, threshold):
    score = np.abs(values) / 3 if threshold else np.array([*values, -3])
    clips = [Clip(f"{n}.wav", "A", n % 2 == 0) for n in range(len(score))]
    found = outcomes_of(LR, clips, score, score > threshold)
    wrong = [n for n, clip in enumerate(clips) if (score[n] > threshold) != clip.abusive]
    assert sorted(found.errors) == wrong
    expected = sorted((abs(score[n] - threshold) for n in wrong), reverse=True)
    assert list(found.margin[found.errors]) == pytest.approx(expected, abs=1e-9)


def test_a_threshold_of_the_estimators_own_is_found():
    score = np.array([0.1, 0.2, 0.3, 0.9])
    assert 0.2 <= outcomes_of(LR, [], score, score > 0.25).threshold <= 0.3


def test_only_condition_all_at_the_first_seed_counts_and_segments_stay_apart(tmp_path):
    clips = [Clip("a.wav", "A", True, start=n, end=n + 0.5) for n in (0.0, 1.0, 2.0)]
    clips.append(Clip("b.wav", "A", True))
    rows = pd.DataFrame(
        {"condition": condition, "seed": seed, "left_out": clip.start == 2, "prediction": "No"}
        | {"file": clip.file, "start": clip.start, "end": clip.end}
        | {"score": -1.0 - n if (condition, seed) == ("all", 3) else -9.0}
        for condition, seed in [("all", 3), ("all", 4), ("only-A", 3)]
        for n, clip in enumerate(clips)
    )
    rows.to_parquet(table := tmp_path / "lr.parquet")
    gather_outcomes([table], [], clips, {LR: recipe("lr")}, 3, tmp_path / "found")
    found = read_outcomes(tmp_path / "found")
    errors = error_table(found, [predictions(found)])
    assert list(errors["score"]) == [-4, -2, -1] and list(errors["end"][1:]) == [1.5, 0.5]
    assert found.probability[0] == pytest.approx(1 / (1 + np.e))


def test_the_table_counts_wrong_models_and_keeps_other_columns_as_text(tmp_path):
    others = (("score", "=1+1"), ("@mood", "007"), ("level", "-3.5"))
    clips = [clip._replace(other_columns=others) for clip in corpus(3)]
    models = [right_in(0.7), right_in(0.5, "a"), right_in(0.5, "b")]
    grid = [outcomes(clips, model) for model in models]
    write_csv(error_table(grid[0], list(map(predictions, grid))), tmp_path / "errors.csv")
    table = pd.read_csv(tmp_path / "errors.csv", dtype=str)
    assert dict(zip(table["file"], table["models_wrong"].astype(int), strict=True)) == {
        clip.file: sum(not model(clip) for model in models)
        for clip in grid[0].clips
        if not models[0](clip)
    }
    assert set(table["table_score"]) == {"'=1+1"} and set(table["'@mood"]) == {"007"}
    assert set(table["level"]) == {"-3.5"}


def test_confusion_counts_equal_scikit_learns():
    found = outcomes(corpus(3), right_in(0.7, "a"))
    for language, *counts in confusion_table(found).itertuples(index=False):
        own = [language in (clip.language, "all") for clip in found.clips]
        expected = confusion_matrix(found.abusive[own], found.predicted[own], labels=[True, False])
        assert counts == list(expected.ravel())


@pytest.mark.parametrize("explained", [5, 0])
def test_an_error_is_explained_by_the_fit_that_made_it(tmp_path, explained):
    clips = spoken("A", "train", 6) + spoken("A", "test", 4)
    labels = np.array([clip.abusive for clip in clips])
    rows = np.random.default_rng(0).normal(size=(100, 3)) + labels[:, None] * [1, 0, -0.5]
    write_matrix(
        tmp_path / "rows", Header("egemaps", "A", [c.id for c in clips], list("abc")), rows
    )
    scaled = (rows - rows[:60].mean(axis=0)) / rows[:60].std(axis=0)
    stock = LogisticRegression().fit(scaled[:60], labels[:60])
    score = stock.decision_function(scaled[60:])
    found = outcomes_of(LR, clips[60:], score, score > 0)
    (tmp_path / "found").write_bytes(pickle.dumps(found))
    explain_errors(
        outcomes=tmp_path / "found",
        features=[tmp_path / "rows"],
        picks=[],
        root=tmp_path,
        split=Split.of("all", clips[:60], clips[60:]),
        candidates={LR: recipe("lr")},
        seed=0,
        most_clips=explained,
        drivers=tmp_path / "drivers",
    )
    drivers = json.loads((tmp_path / "drivers").read_text())
    assert set(drivers) == {found.clips[place].id for place in found.errors[:explained]}
    for place in found.errors[:explained]:
        expected = dict(zip("abc", stock.coef_[0] * scaled[60 + place], strict=True))
        shown = {one["name"]: one["shap"] for one in drivers[found.clips[place].id]}
        assert shown == pytest.approx(expected, rel=0.01, abs=1e-3)


def test_the_shards_hold_each_wrong_clip_once_and_no_other(tmp_path):
    signals = {f"{n}.flac": voice(0.3, pitch=100 + 20 * n) for n in range(7)}
    clips = [
        Clip(name, "A", True, audio=inspect(write(tmp_path / name, signal)))
        for name, signal in signals.items()
    ]
    score = np.array([0, 0, 1, 0, 1, 0, 0.0])
    (tmp_path / "found").write_bytes(pickle.dumps(outcomes_of(LR, clips, score, score > 0.5)))
    held = []
    for shard in range(3):
        encode_errors(tmp_path / "found", tmp_path, shard, 3, tmp_path / "shard")
        text = (tmp_path / "shard").read_text()
        held += json.loads(text[text.index("{") : text.rindex("}") + 1]).items()
    assert [name for name, _ in held] == [f"{n}.flac" for n in (0, 1, 3, 5, 6)]
    for name, content in held:
        (tmp_path / "clip.mp3").write_bytes(base64.b64decode(content))
        heard = decoded(tmp_path / "clip.mp3")[0]
        lead_in = np.correlate(heard, signal := signals[name]).argmax()
        assert len(heard) - len(signal) < 1_200  # MP3's frames add some silence.
        assert np.corrcoef(heard[lead_in:][: len(signal)], signal)[0, 1] > 0.95
