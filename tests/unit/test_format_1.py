"""Models that release 8159b8b saved. `make test-scikit-learn` runs this under other versions."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from abuse_acoustics import Detector, InputError
from abuse_acoustics.inference import storage

pytestmark = pytest.mark.filterwarnings("ignore:The model was trained with opensmile")

DATA = Path(__file__).parents[1] / "data/format_1"
EXPECTED = json.loads((DATA / "expected.json").read_text())
FEATURES = dict(np.load(DATA / "features.npz"))
INVERTED = "wide_svm"


def predictions(folder):
    exported = storage.load(folder)
    return exported.predict(FEATURES[exported.audio.features["opensmile"]], FEATURES["reference"])


@pytest.mark.parametrize("name", EXPECTED)
def test_it_gives_the_released_scores_also_when_saved_again_in_format_2(name, tmp_path):
    storage.save(storage.load(DATA / name), {}, tmp_path)
    for found in (predictions(DATA / name), predictions(tmp_path)):
        assert found.score == pytest.approx(EXPECTED[name]["score"], abs=1e-5)
        if name != INVERTED:
            assert found.probability == pytest.approx(EXPECTED[name]["probability"], abs=1e-5)
            assert found.abusive.tolist() == EXPECTED[name]["abusive"]


def test_a_negative_slope_gives_no_probability_and_says_to_export_again():
    with pytest.warns(UserWarning, match="export it again"):
        Detector.load(DATA / INVERTED)
    assert np.isnan(predictions(DATA / INVERTED).probability).all()


@pytest.mark.parametrize(
    ("name", "other", "file"),
    [
        ("rf", "lr", "model.skops"),
        ("rf", "trees", "model.json"),
        ("lr", "adapted", "model.skops"),
        ("lr", "svm", "MODEL_CARD.md"),
        ("svm", "wide_svm", "ranges.npz"),
        ("svm", "wide_svm", "model.skops"),
        ("xgboost", "rf", "model.skops"),
    ],
)
def test_files_of_two_models_are_refused(name, other, file, tmp_path):
    folder = shutil.copytree(DATA / name, tmp_path / "model")
    shutil.copy(DATA / other / file, folder)
    with pytest.raises(InputError, match="two models"):
        storage.load(folder)
