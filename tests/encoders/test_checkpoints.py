"""Models are fetched once, known by their digest, and never run code of their own."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import huggingface_hub
import pytest
import torch
from safetensors.torch import load_file, save_file

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.features.extractors import make_extractor
from abuse_acoustics.runtime.keys import changed_files
from abuse_acoustics.settings.loading import load_settings

from recordings import RATE
from speech_models import WHISPER, distance, encoder, sound, stock
from studies import command

pytestmark = pytest.mark.encoders


@pytest.fixture
def folder(folders, tmp_path):
    return shutil.copytree(folders / "xls-r", tmp_path / "model")


def change_weights(folder, change):
    weights = load_file(folder / "model.safetensors")
    change(weights)
    save_file(weights, folder / "new")
    os.replace(folder / "new", folder / "model.safetensors")


def test_the_key_follows_what_decides_the_values_and_not_the_place(folder, folders):
    first = encoder(folder)
    assert encoder(folders / "xls-r", gpu=True).key == first.key
    changes = [{"precision": "bfloat16"}, {"layers": [1]}, {"pooling": "peak"}]
    keys = [first.key, *(encoder(folder, **change).key for change in changes)]
    change_weights(folder, lambda weights: weights["wav2vec2.encoder.layer_norm.bias"].add_(1))
    assert len({*keys, encoder(folder).key}) == 5


def test_saved_settings_hold_from_anywhere_and_refuse_other_weights(folder, monkeypatch):
    monkeypatch.chdir(folder.parent)
    first = encoder("model", precision="auto")
    saved = json.loads(json.dumps(first.settings))
    monkeypatch.chdir(folder)
    assert make_extractor(saved, RATE).key == first.key
    change_weights(folder, lambda weights: weights["wav2vec2.encoder.layer_norm.bias"].add_(1))
    with pytest.raises(InputError, match=f"only the one with {saved['digest']}"):
        make_extractor(saved, RATE)
    with pytest.raises(InputError, match="changed while it was in use"):
        first.extract(sound(1))


def test_a_fetched_model_needs_no_network_by_its_name_or_its_commit(monkeypatch):
    saved = encoder().settings
    monkeypatch.delattr(huggingface_hub.file_download, "_hf_hub_download_to_cache_dir")
    assert len(saved["revision"]) == 40
    assert encoder().settings == make_extractor(saved, RATE).settings == saved


def test_a_download_that_is_completed_is_no_change_during_the_run(folder, tmp_path):
    weights = folder / "model.safetensors"
    weights.rename(tmp_path / "on its way")
    with pytest.raises(InputError, match="not a whole model"):
        encoder(folder)
    (tmp_path / "on its way").rename(weights)
    encoder(folder)
    assert str(weights) not in changed_files()
    os.truncate(weights, 999)
    assert str(weights) in changed_files()


def test_no_network_gives_one_message(tmp_path):
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    done = command("check", tmp_path, "--config", "feature_sets=whisper", env=offline)
    assert done.returncode and "Traceback" not in done.stderr
    assert done.stderr.count("could not be fetched") == 1


def test_pickled_and_split_weights_give_the_same_vector(folder, tmp_path):
    expected = encoder(folder).extract(sound(1))
    prepare, model = stock(str(folder))
    model.save_pretrained(tmp_path / "split", max_shard_size="20KB")
    prepare.save_pretrained(tmp_path / "split")
    torch.save(load_file(folder / "model.safetensors"), folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    for other in (folder, tmp_path / "split"):
        assert distance(encoder(other).extract(sound(1)), expected) < 1e-6


class Touching:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_nothing_in_a_models_folder_is_run(folder):
    mark, config = folder / "ran", json.loads((folder / "config.json").read_text())
    (folder / "own.py").write_text(f"open({str(mark)!r}, 'w')")
    config["auto_map"] = {"AutoConfig": "own.Config", "AutoModel": "own.Model"}
    (folder / "config.json").write_text(json.dumps(config))
    encoder(folder).extract(sound(1))
    (folder / "model.safetensors").unlink()
    torch.save({"weight": Touching(mark)}, folder / "pytorch_model.bin")
    with pytest.raises(InputError, match="holds more than weights"):
        encoder(folder).extract(sound(1))
    assert not mark.exists()


def test_transformers_may_fetch_no_kernels(folder):
    assert not encoder(folder)._network()._family.model.use_kernels


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: (folder / "model.safetensors").unlink(), "holds no model.safetensors"),
        (lambda folder: os.truncate(folder / "model.safetensors", 999), "is damaged"),
        (lambda folder: (folder / "preprocessor_config.json").unlink(), "holds no preprocessor"),
        (lambda folder: (folder / "config.json").write_text("{"), "is damaged"),
        (lambda folder: (folder / "config.json").write_text('{"model_type": "bert"}'), "'bert'"),
        (lambda folder: change_weights(folder, dict.clear), "lack"),
        (shutil.rmtree, "neither a folder nor a name"),
    ],
)
def test_a_faulty_folder_is_named(folder, damage, message):
    damage(folder)
    with pytest.raises(InputError, match=message):
        encoder(folder).extract(sound(1))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"layers": "5"}, "from 1 to 4"),
        ({"layers": []}, "from 1 to 4"),
        ({"layer": 2}, "Did you mean 'layers'"),
        ({"pooling": "peek"}, "Did you mean 'peak'"),
        ({"gpu": "perhaps"}, "true or false"),
    ],
)
def test_a_slip_in_the_settings_is_named(changes, message):
    entry = {"encoder": WHISPER, "pooling": "peak"} | changes
    with pytest.raises(InputError, match=f"feature_settings.mine.*{message}"):
        load_settings({"feature_sets": ["mine"], "feature_settings": {"mine": entry}})


def test_planning_a_study_imports_no_torch():
    config = {"feature_sets": ["whisper"], "feature_settings": {"whisper": {"encoder": WHISPER}}}
    program = (
        "import sys; from abuse_acoustics.settings.loading import load_settings; "
        f"load_settings({config}).extractor('whisper').cost([1]); sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
