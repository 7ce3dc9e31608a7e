"""A study of one encoder goes from audio to the audit and to a model that scores."""

import json
import re

import pandas as pd
import pytest

from abuse_acoustics import Detector, InputError
from abuse_acoustics.corpus.synthesis import Planted, write_corpus

from speech_models import WHISPER, encoder
from studies import LANGUAGES, Study

pytestmark = pytest.mark.encoders
NOTE_IMPORTS = """
import os, pathlib, sys

def note(event, arguments):
    if event == "import" and arguments[0] in ("torch", "matplotlib"):
        pathlib.Path(__file__).with_name(f"{os.getpid()}.{arguments[0]}").touch()

sys.addaudithook(note)
"""


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    entry = {"encoder": WHISPER, "pooling": "peak", "precision": "float32"}
    study = Study(
        tmp_path_factory.mktemp("encoder"),
        feature_sets=["whisper"],
        feature_settings={"whisper": entry},
        classifiers=["probe"],
        chosen="paper",
    )
    write_corpus(study.corpus, Planted(gain=2), LANGUAGES, train_clips=8, test_clips=5)
    study.run("all", "audit")
    return study


def test_named_analyses_take_egemaps_and_say_so(finished):
    assert finished.table("mwu")["feature"].nunique() == 88
    assert len(finished.table("shap")) == encoder(pooling="peak").width
    assert finished.table("shap_vs_mwu").empty
    assert "are those of eGeMAPSv02" in (finished.results / "report.html").read_text()
    assert len(finished.table("audit"))


def test_a_second_run_has_nothing_to_do(finished):
    assert "Nothing to be done" in finished.run("--dry-run", "all", "audit")


def test_the_saved_model_gives_the_studys_scores(finished):
    predictions = pd.read_parquet(finished.results / "predictions/whisper/probe.parquet")
    expected = predictions.query("condition == 'all' and seed == 0")
    files = [finished.corpus / file for file in expected["file"]]
    decisions = Detector.load(finished.results / "model", cores=1).score_files(files)
    assert [one.score for one in decisions] == pytest.approx(list(expected["score"]), abs=1e-3)


def test_the_saved_model_refuses_another_encoder(study, folders):
    path = study.results / "model/model.json"
    description = json.loads(path.read_text())
    features = description["audio"]["features"]
    assert (features["encoder"], features["digest"]) == (WHISPER, encoder().checkpoint.digest)
    features["encoder"] = str(folders / "xls-r")
    path.write_text(json.dumps(description))
    with pytest.raises(InputError, match="digest"):
        list(Detector.load(path.parent, cores=1).score_array([0.0] * 16_000, 16_000))


@pytest.fixture
def asking_for_a_gpu(study):
    entry = study.settings["feature_settings"]["whisper"] | {"gpu": True, "layers": [1]}
    study.settings |= {"feature_sets": ["IS09", "whisper"], "feature_settings": {"whisper": entry}}
    study.settings["chosen"] = "whisper/probe"
    return study


def test_only_an_encoders_jobs_ask_for_a_gpu(asking_for_a_gpu):
    planned = asking_for_a_gpu.run("--dry-run")
    asked = re.findall(r"extractors=(\w+).*\n(?:.*\n)??.*resources:.*gpu=(\d)", planned)
    assert set(asked) == {("Encoder", "1"), ("OpenSmile", "0")}
    rules = re.findall(r"rule (\w+):\n(?: .*\n)*? *resources:.*gpu=1", planned)
    assert set(rules) == {"extract_clips", "explain_errors"}


def test_one_worker_of_its_own_holds_the_gpu(asking_for_a_gpu, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(NOTE_IMPORTS)
    asking_for_a_gpu.environment["PYTHONPATH"] = str(tmp_path)
    asking_for_a_gpu.run()
    [process] = tmp_path.glob("*.torch")
    drawing = {path.stem for path in tmp_path.glob("*.matplotlib")}
    assert drawing and process.stem not in drawing
