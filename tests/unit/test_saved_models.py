"""A model's way to disk and back."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB

from abuse_acoustics import InputError
from abuse_acoustics.inference import storage
from abuse_acoustics.models.classifier import Classifier

from exports import DEFAULTS, ORIGIN, part, write

FILES = ["MODEL_CARD.md", "model.json", "weights.npz"]
FEW = {"n_estimators": 5}
CLASSIFIERS = [
    *(DEFAULTS.classifier(name) for name in ("lr", "svm", "adapted")),
    Classifier("xgboost.XGBClassifier", FEW),
    Classifier("xgboost.XGBRFClassifier", FEW),
    Classifier("sklearn.ensemble.RandomForestClassifier", FEW),
    Classifier("sklearn.ensemble.ExtraTreesClassifier", FEW),
    Classifier("sklearn.ensemble.GradientBoostingClassifier", FEW),
    Classifier("sklearn.ensemble.HistGradientBoostingClassifier", {"max_iter": 5}),
    Classifier("sklearn.naive_bayes.GaussianNB", {}),
    Classifier("sklearn.neighbors.KNeighborsClassifier", {"algorithm": "brute"}),
    Classifier("sklearn.neural_network.MLPClassifier", {"max_iter": 5}),
]
TRAIN, TEST = part("train"), part("test")


class Homemade(GaussianNB):
    pass


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("classifier", CLASSIFIERS, ids=lambda one: one.estimator)
def test_a_loaded_model_predicts_as_the_fitted_one(tmp_path, classifier):
    exported = write(tmp_path, TRAIN, TEST, classifier)
    assert sorted(path.name for path in tmp_path.iterdir()) == FILES
    found, expected = (
        one.predict(TEST.rows, TRAIN.rows) for one in (storage.load(tmp_path), exported)
    )
    assert np.array_equal(found, expected, equal_nan=True)


def test_a_foreign_class_is_loaded_only_when_trusted(tmp_path):
    name = f"{__name__}.Homemade"
    write(tmp_path, TRAIN, TEST, Classifier(name, {}))
    with pytest.raises(InputError, match=f"--trust {name}"):
        storage.load(tmp_path)
    assert isinstance(storage.load(tmp_path, [name]).model.estimator.stock, Homemade)


@pytest.mark.parametrize("file", FILES)
@pytest.mark.parametrize(
    "other",
    [
        {"train": part("train", seed=1)},
        {"train": TRAIN, "origin": ORIGIN._replace(false_positive_rate=0.2)},
    ],
)
def test_files_of_two_models_are_refused(tmp_path, file, other):
    write(tmp_path / "one", TRAIN, TEST)
    write(tmp_path / "other", test=TEST, **other)
    shutil.copy(tmp_path / "other" / file, tmp_path / "one")
    with pytest.raises(InputError, match="two models"):
        storage.load(tmp_path / "one")


def test_a_card_of_format_1_is_refused_beside_a_new_model(tmp_path):
    write(tmp_path, TRAIN, TEST)
    shutil.copy(Path(__file__).parents[1] / "data/format_1/lr/MODEL_CARD.md", tmp_path)
    with pytest.raises(InputError, match="two models"):
        storage.load(tmp_path)


def test_a_users_own_files_stay_and_do_not_matter(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    exported = write(tmp_path, TRAIN, TEST)
    (tmp_path / "MODEL_CARD.md").write_text("My own card")
    assert storage.load(tmp_path).rule == exported.rule
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_a_damaged_or_later_model_says_so(tmp_path):
    write(tmp_path, TRAIN, TEST)
    (tmp_path / "weights.npz").write_bytes(b"")
    with pytest.raises(InputError, match="damaged"):
        storage.load(tmp_path)
    (tmp_path / "model.json").write_text(json.dumps({"format_version": 3}))
    with pytest.raises(InputError, match="Upgrade"):
        storage.load(tmp_path)
