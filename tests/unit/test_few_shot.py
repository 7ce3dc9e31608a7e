"""Few-shot draws, their fits and their table."""

import pickle
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from abuse_acoustics.common.tables import read_csv
from abuse_acoustics.corpus.clips import Corpus
from abuse_acoustics.evaluation.few_shot import tabulate_shots
from abuse_acoustics.evaluation.pooling import evaluated
from abuse_acoustics.features.matrix import Matrices
from abuse_acoustics.figures.few_shot import draw_few_shot
from abuse_acoustics.models.few_shot import fit_shots
from abuse_acoustics.models.fitting import predict_split
from abuse_acoustics.models.recipe import Recipe
from abuse_acoustics.settings.loading import load_settings
from abuse_acoustics.splits.dealing import with_folds
from abuse_acoustics.splits.few_shot import drawn, tasks
from abuse_acoustics.study.plan import Study
from abuse_acoustics.study.shots import Shots

from exports import DEFAULTS, LR
from protocols import MODEL, Bench, labels, noisy_rows, voices


def fixed(languages, speakers=16):
    return voices(languages, speakers, 10, side=lambda who: "test" if who < 6 else "train")


def shots_of(clips, **settings):
    return Shots(Study(load_settings(settings), Corpus(Path("corpus"), Path("corpus"), clips)))


def test_draws_take_train_clips_of_each_class_and_nest():
    (task,) = shots_of(fixed("ABC")).tasks["A"].value
    by_id = {clip.id: clip for clip in task.pool}
    own = {
        (shots, draw): {clip for clip in drawn(task, shots, draw).train if clip[0] == "A"}
        for shots in (2, 5)
        for draw in (0, 1)
    }
    assert Counter((by_id[c].split, by_id[c].abusive) for c in own[5, 0]) == {
        ("train", True): 5,
        ("train", False): 5,
    }
    assert own[2, 0] < own[5, 0] != own[5, 1]


def test_with_folds_no_draw_hears_a_tested_speaker():
    clips = voices("AB", 6)
    clips[-1] = clips[-1]._replace(speaker="A0")
    clips = with_folds(clips, 3)
    speaker, tested = {clip.id: clip.speaker for clip in clips}, []
    for task in shots_of(clips, folds=3).tasks["A"].value:
        split = drawn(task, 10, 0)
        assert not {*map(speaker.get, split.train + split.reference)} & {
            *map(speaker.get, split.test)
        }
        tested += split.test
    assert sorted(tested) == list(speaker)[:36]


@pytest.mark.parametrize("name", ["lr", "adapted"])
def test_shots_weigh_as_much_as_all_the_other_clips(tmp_path, name):
    clips, classifier = fixed("AB"), DEFAULTS.classifier(name)
    rows = noisy_rows(clips) + np.repeat([3, 0], 160)[:, None].astype(np.float32)
    bench = Bench(tmp_path, clips, rows)
    split = drawn(next(tasks("A", bench.splits, clips)), 2, 0)
    train, test = (np.isin(list(bench.by_id), ids) for ids in (split.train, split.test))
    inputs = StandardScaler().fit(rows[train]).transform(rows)
    if name == "adapted":  # Each language on all its train rows, and not on the four shots.
        parts = [StandardScaler().fit(part[60:]).transform(part) for part in np.split(rows, 2)]
        inputs = np.concatenate(parts).clip(-3, 3)
    stock = LogisticRegression(**classifier.params)
    stock.fit(inputs[train], labels(clips)[train], sample_weight=[25] * 4 + [1] * 100)
    matrices = Matrices(bench.features)
    scores, _ = predict_split(matrices, matrices, split, classifier, 0)
    assert scores == pytest.approx(stock.decision_function(inputs[test]), abs=0.02)


def test_the_curve_starts_at_multi_train_and_rises_where_a_language_has_its_own_cue(tmp_path):
    clips = fixed("ABC") + voices("D", 6, 10, side=lambda who: "test")
    rows = noisy_rows(clips, effect=4)
    rows[:160, :2] = rows[:160, 1::-1]
    bench, plan = Bench(tmp_path, clips, rows), shots_of(clips, shots=[0, 10, 51])
    assert plan.jobs == [(name, 10) for name in "ABC"]
    assert "A: 51 shots, as its smaller class has 50 training clips" in plan.left_out()[0]
    grid = evaluated(bench.predictions(LR, bench.splits), clips, 200)
    (evaluation := tmp_path / "grid").write_bytes(pickle.dumps(grid))
    fits, recipes = [tmp_path / f"{name}.npz" for name in "ABC"], {MODEL: Recipe("", LR, None)}
    for path in fits:
        fit_shots(bench.features, [], [], recipes, plan.tasks[path.stem].value, 10, 3, [0], path)
    paths = tmp_path / "table.csv", tmp_path / "table.tex"
    tabulate_shots(fits, [evaluation], [], [MODEL], clips, [0, 10, 51], 200, "", *paths)
    table = read_csv(paths[0]).set_index(["language", "shots"])
    assert list(table.index) == [(name, n) for name in "ABC" for n in (0, 10)] + [("D", 0)]
    assert table["uar"][:, 0].mean() == pytest.approx(grid.means["multi-train"].uar.value)
    first, last = table.loc["A", 0], table.loc["A", 10]
    assert first["uar"] < 0.65 < last["uar_low"] < last["uar"] and last["uar_sd"] > 0
    assert last["within_uar"] == pytest.approx(grid.cells["only-A", "A"].uar.value)
    assert table["note"]["D", 0] == "too few clips for 10, 51 shots"
    assert f"A & 10 & {last['uar']:.2f} {{[}}{last['uar_low']:.2f}, " in paths[1].read_text()
    draw_few_shot(paths[0], "", 40, png := tmp_path / "figure.png", tmp_path / "figure.pdf")
    assert png.read_bytes().startswith(b"\x89PNG")


def test_a_corpus_that_can_give_no_curve_is_refused():
    assert "two languages" in shots_of(fixed("A")).refusal
    assert "no language has over 50 training clips" in shots_of(fixed("AB"), shots=[51]).refusal
    assert not shots_of(fixed("AB")).refusal
