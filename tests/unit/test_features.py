"""Features are stock openSMILE's, bit for bit."""

import tempfile
from pathlib import Path

import numpy as np
import opensmile
import pandas as pd
import pytest

from abuse_acoustics.audio.samples import saturate
from abuse_acoustics.common.errors import InputError
from abuse_acoustics.corpus.clips import Clip, Corpus
from abuse_acoustics.features import precomputed
from abuse_acoustics.features.extractors import make_extractor
from abuse_acoustics.features.names import readable
from abuse_acoustics.features.smile.running import extract, feature_names
from abuse_acoustics.features.smile.sets import COMPARE, EGEMAPS, SMILE_SETS

from recordings import RATE, voice

pytestmark = pytest.mark.filterwarnings("ignore:Feature set")


def speech(rate=RATE, seconds=1.5):
    noise = np.random.default_rng(0).normal(0, 0.003, round(rate * seconds))
    return saturate(
        voice(seconds, rate) * (np.arange(len(noise)) % (rate // 2) < rate // 3) + noise
    )


def stock(name, samples, rate=RATE):
    smile = opensmile.Smile(opensmile.FeatureSet[name], opensmile.FeatureLevel.Functionals)
    return smile.process_signal(samples.astype(np.float32) / 32768, rate).iloc[0]


@pytest.mark.parametrize("name", SMILE_SETS)
def test_each_set_equals_stock(name):
    expected = stock(name, speech())
    assert np.array_equal(extract(speech(), RATE, [name])[name], expected)
    assert feature_names(name) == list(expected.index)
    assert SMILE_SETS[name].width == len(expected)


@pytest.mark.parametrize(
    ("rate", "seconds"), [(8_000, 1), (16_000, 0.06), (16_000, 21), (22_050, 1), (48_000, 1)]
)
def test_the_single_pass_equals_stock(rate, seconds):
    samples = speech(rate, seconds)
    for name, values in extract(samples, rate, [EGEMAPS, COMPARE]).items():
        assert np.array_equal(values, stock(name, samples, rate))


@pytest.mark.parametrize("name", SMILE_SETS)
def test_silence_is_finite_and_unvoiced(name):
    shortest = np.zeros(round(RATE * SMILE_SETS[name].shortest_seconds), np.int16)
    rows = np.stack([extract(clip, RATE, [name])[name] for clip in (shortest, speech())])
    assert make_extractor({"opensmile": name}, RATE).is_voiced(rows).tolist() == [False, True]


@pytest.mark.parametrize("name", [EGEMAPS, COMPARE])
def test_readable_names_are_distinct_and_free_of_code(name):
    names = list(map(readable, feature_names(name)))
    assert len(set(names)) == len(names)
    assert not [one for one in names if "_" in one]


def test_a_temporary_folder_may_have_any_name(tmp_path, monkeypatch):
    (tmp_path / "témp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "témp"))
    assert np.array_equal(extract(speech(), RATE, [EGEMAPS])[EGEMAPS], stock(EGEMAPS, speech()))


TABLE = pd.DataFrame({"file": ["./b.wav", "a.wav"], "label": [1, 0], "x": [0.5, 1], "y[0]": [2, 3]})


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("plain.csv", lambda path: TABLE.to_csv(path, index=False)),
        ("numbered.csv", lambda path: TABLE.to_csv(path, sep=";")),
        ("indexed.parquet", lambda path: TABLE.set_index("file").to_parquet(path)),
    ],
)
def test_a_table_of_features_is_matched_by_file_and_gives_no_label_away(tmp_path, name, save):
    save(tmp_path / name)
    clips = [Clip(file, "L", True) for file in ("a.wav", "b.wav")]
    assert precomputed.table_rows(tmp_path / name, tmp_path, clips).tolist() == [[1, 3], [0.5, 2]]
    assert precomputed.feature_columns(tmp_path / name) == ["x", "y[0]"]


def test_faults_in_a_table_of_features_are_named(tmp_path):
    TABLE.assign(x=[np.nan, 1]).to_csv(tmp_path / "gaps.csv")
    corpus = Corpus(Path(), tmp_path, [Clip(f"{name}.wav", "L", True) for name in "abc"])
    assert [one.what for one in precomputed.table_problems(tmp_path / "gaps.csv", corpus)] == [
        "b.wav has a value that is not a finite number",
        "c.wav has no row",
    ]
    TABLE.assign(x="[1, 2]").to_csv(tmp_path / "text.csv")
    with pytest.raises(InputError, match="'x' holds no numbers"):
        precomputed.feature_columns(tmp_path / "text.csv")
