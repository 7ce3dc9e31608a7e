"""Searches, against scikit-learn's own."""

from pathlib import Path

import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV, LeaveOneGroupOut, StratifiedGroupKFold
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.corpus.clips import Corpus
from abuse_acoustics.models import fitting
from abuse_acoustics.models.classifier import FOREST, LOGISTIC, SVM, XGBOOST, Classifier
from abuse_acoustics.models.estimators.linear import Linear
from abuse_acoustics.models.model import new_estimator
from abuse_acoustics.models.search import inner_folds
from abuse_acoustics.settings.loading import load_settings
from abuse_acoustics.study.plan import Study

from protocols import Bench, labels, noisy_rows, voices

CLIPS = voices("ABC", 9, side=lambda who: "train" if who < 7 else "test")
STRENGTHS = {"C": [0.001, 0.03, 1]}


def study_of(clips, **settings):
    return Study(load_settings(settings), Corpus(Path("corpus"), Path("corpus"), clips))


@pytest.mark.parametrize("condition", ["all", "without-A"])
@pytest.mark.parametrize(
    ("estimator", "params", "search", "width"),
    [
        (LOGISTIC, {"C": 5}, STRENGTHS | {"class_weight": [None, {1: 3}]}, 6),
        (SVM, {"kernel": "linear"}, STRENGTHS, 500),
        (
            SVM,
            {},
            {"gamma": ["scale", 0.01], "C": [0.3, 3], "kernel": ["poly", "rbf", "sigmoid"]},
            6,
        ),
        (FOREST, {"n_estimators": 3}, {"max_depth": [1, None]}, 6),
    ],
)
def test_a_search_equals_grid_search_cv(tmp_path, condition, estimator, params, search, width):
    classifier = Classifier(estimator, params, "train", search=search)
    rows = noisy_rows(CLIPS, effect=1.5, width=width)
    bench, by_language = Bench(tmp_path, CLIPS, rows), condition != "all"
    (split,) = bench.of(condition)
    train, test = (np.isin(list(bench.by_id), ids) for ids in (split.train, split.test))
    groups = np.array([clip.language if by_language else clip.speaker for clip in CLIPS])
    stock = GridSearchCV(
        Pipeline([("scale", StandardScaler()), ("fit", new_estimator(classifier.at({}), 0))]),
        {f"fit__{name}": values for name, values in search.items()},
        scoring="balanced_accuracy",
        cv=LeaveOneGroupOut() if by_language else StratifiedGroupKFold(5),
    ).fit(rows[train], labels(CLIPS)[train].astype(int), groups=groups[train])
    pick = bench.pick(split, classifier, by_language)
    assert {f"fit__{name}": value for name, value in pick.values.items()} == stock.best_params_
    assert pick.uar == pytest.approx(stock.best_score_, abs=1e-12)
    assert pick.folds_of == ("languages" if by_language else "speakers")
    predicted = bench.fit(split, classifier.at(pick.values)).predicted[:, 0]
    assert predicted.tolist() == (stock.predict(rows[test]) == 1).tolist()


def test_languages_are_held_out_where_the_fit_serves_only_a_new_one():
    study = study_of(CLIPS)
    assert list(filter(study.serves_new_language, study.splits)) == [f"without-{n}" for n in "ABC"]


def test_a_held_out_language_takes_its_speakers_with_it():
    clips = voices("ABC", 3)
    clips[0] = clips[0]._replace(speaker="B0")
    held_out, folds = inner_folds(clips, serves_new_language=True)
    speakers = np.array([clip.speaker for clip in clips])
    assert held_out == "languages" and len(folds) == 3
    assert not any({*speakers[learnt]} & {*speakers[held]} for learnt, held in folds)
    bilingual = [clip._replace(speaker=clip.speaker[1]) for clip in voices("AB", 5)]
    assert inner_folds(bilingual, serves_new_language=True)[0] == "speakers"


def test_another_value_costs_only_its_own_fits(tmp_path, monkeypatch):
    bench, fitted, fit = Bench(tmp_path, CLIPS, noisy_rows(CLIPS)), [], Linear.fit
    monkeypatch.setattr(
        Linear, "fit", lambda stock, *rows: fitted.append(stock.C) or fit(stock, *rows)
    )
    (split,) = bench.of("all")

    def run(values, memo):
        fitted.clear()
        classifier = Classifier(LOGISTIC, {"class_weight": {1: 2}}, search={"C": values})
        picks, path = [bench.search(split, classifier, memo=memo / "a")], tmp_path / "predictions"
        features = bench.features
        fitting.fit_and_predict(features, features, picks, split, classifier, 0, memo / "b", path)
        return path.read_bytes()

    first = run([1], tmp_path)
    assert fitted == [1] * 6
    assert run([1e-6, 1], tmp_path) == first and fitted == [1e-6] * 5
    assert run([1e-6], tmp_path) != first and fitted == [1e-6]
    assert run([1e-6, 1], tmp_path / "anew") == first


def test_one_fit_serves_all_seeds_only_if_no_value_brings_in_chance():
    assert Classifier(XGBOOST, {}, search={"max_depth": [2, 3]}).ignores_seed
    assert not Classifier(XGBOOST, {}, search={"subsample": [1, 0.5]}).ignores_seed


def test_a_search_with_no_speaker_to_hold_out_is_refused():
    clips = [one._replace(abusive=one.speaker in ("A0", "A8")) for one in CLIPS[:54]] + CLIPS[54:]
    assert study_of(clips).grid
    with pytest.raises(InputError, match=r"svm.search.*only-A.*put one value in 'params'"):
        study_of(clips, classifier_settings={"svm": {"search": STRENGTHS}})
