"""Settings mean what was typed, and a slip is named at once."""

import subprocess
import sys

import pytest
import yaml

from abuse_acoustics.bundled import ROOT, read_yaml
from abuse_acoustics.common.errors import InputError
from abuse_acoustics.models.classifier import LOGISTIC, Classifier
from abuse_acoustics.models.validation import check_classifiers
from abuse_acoustics.settings.loading import load_settings
from abuse_acoustics.settings.typed import given_settings

from studies import command


def typed(text):
    """As --config hands it over: every nested value is a string."""
    settings = load_settings(yaml.load(text, yaml.BaseLoader))
    check_classifiers({name: settings.classifier(name) for name in settings.classifiers})
    return settings


def test_strings_mean_what_was_typed():
    settings = typed("""
        seeds: [8, 7]
        share_seeds: false
        classifiers: rf
        positive_label: 1
        mann_whitney: {alpha: 1e-2}
        classifier_settings:
          rf: {params: {max_depth: 5, bootstrap: false, max_features: null, class_weight: {1: 2.5}}}
    """)
    assert (settings.seeds, settings.share_seeds, settings.classifiers) == ([7, 8], False, ["rf"])
    assert (settings.positive_label, settings.mann_whitney) == (
        "1",
        {"alpha": 0.01, "min_cles": 0.672},
    )
    expected = {"max_depth": 5, "bootstrap": False, "max_features": None, "class_weight": {1: 2.5}}
    assert settings.classifier("rf").params == expected


def test_another_estimator_inherits_nothing():
    settings = typed("classifier_settings: {lr: {estimator: sklearn.naive_bayes.GaussianNB}}")
    assert settings.classifier("lr") == Classifier("sklearn.naive_bayes.GaussianNB", {})


def test_a_users_own_probe_inherits_nothing():
    settings = typed(f"classifier_settings: {{probe: {{estimator: {LOGISTIC}}}}}")
    assert settings.classifier("probe") == Classifier(LOGISTIC, {})


@pytest.mark.parametrize("own", ["{table: mine.csv}", "{encoder: mine}", "{combine: [a, b]}"])
def test_a_users_own_whisper_inherits_nothing(own):
    settings = typed(f"feature_settings: {{whisper: {own}}}")
    assert settings.feature_settings["whisper"] == yaml.safe_load(own)


def test_a_change_to_our_whisper_keeps_the_rest_of_it():
    changed = typed("feature_settings: {whisper: {layers: -1}}").feature_settings["whisper"]
    assert changed == typed("{}").feature_settings["whisper"] | {"layers": [-1]}


def test_an_encoder_without_torch_gives_the_command_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(InputError, match=r"pip install .*\[encoders\]"):
        typed("feature_sets: whisper")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seed: 1", "Unknown setting 'seed'. Did you mean 'seeds'"),
        ("figures: {dip: 1}", "'figures.dip'"),
        ("seeds: [a]", "'seeds' must be a whole number"),
        ("skip_unusable: perhaps", "'skip_unusable' must be true or false"),
        ("columns: {lable: x}", "'columns.lable'. Did you mean 'label'"),
        ("batch_size: 0", "'batch_size'"),
        ("classifiers: [forest]", "'classifiers': unknown classifier 'forest'"),
        ("feature_sets: [egemap]", "'feature_sets'.*Did you mean 'egemaps'"),
        ("{classifiers: probe, classifier_settings: {probe: {params: {C: -1}}}}", "probe.params"),
        ("chosen: egemaps/knn", "'chosen'"),
        ("classifier_settings: {rf: {standardize: yes}}", "'classifier_settings.rf.standardize'"),
        ("classifier_settings: {rf: {estimator: no.Such}}", "'classifier_settings.rf.estimator'"),
        (
            "classifier_settings: {rf: {params: {trees: 5}}}",
            "'classifier_settings.rf.params.trees'",
        ),
        ("classifier_settings: {rf: {params: {max_depth: deep}}}", "rf.params.*max_depth"),
        ("classifier_settings: {rf: {params: {random_state: 1}}}", "'seeds' sets it"),
        ("classifier_settings: {xgboost: {params: {max_dept: 5}}}", "Did you mean 'max_depth'"),
        ("classifier_settings: {xgboost: {params: {subsample: 2}}}", "xgboost.params.subsample"),
    ],
)
def test_a_slip_names_its_key(text, message):
    with pytest.raises(InputError, match=message):
        typed(text)


TEXTS = {
    "results": "2024_01",
    "corpus": "1.10",
    "feature_store": "007",
    "class_name": "True",
    "path_pattern": "{label}",
}


def test_text_on_the_command_line_stays_text():
    pairs = [*map("=".join, TEXTS.items()), "positive_label=[01, yes]", "negative_label=a: b"]
    settings = load_settings(given_settings(pairs, []))
    assert {key: getattr(settings, key) for key in TEXTS} == TEXTS
    assert (settings.positive_label, settings.negative_label) == (["01", "yes"], "a: b")


def test_text_in_a_file_stays_text(tmp_path):
    (file := tmp_path / "settings.yaml").write_text(
        "{results: 2024_01, positive_label: [yes, 010], columns: {label: 1.10, speaker: ~},"
        " classifier_settings: {rf: {params: {max_features: 1.0}}}}"
    )
    settings = load_settings(given_settings([], [file]))
    assert (settings.results, settings.positive_label) == ("2024_01", ["yes", "010"])
    assert settings.columns == {"label": "1.10", "speaker": None}
    assert repr(settings.classifier("rf").params) == "{'max_features': 1.0}"


def test_text_is_got_back_from_snakemake(tmp_path):
    (tmp_path / "settings.yaml").write_text("positive_label: no\nresults: other")
    (tmp_path / "Snakefile").write_text(
        "from abuse_acoustics.settings.typed import with_typed_text\n"
        "given = workflow.config_settings\n"
        "print(with_typed_text(config, given.config_args, given.configfiles))\n"
    )
    arguments = ["-n", "--configfile", "settings.yaml", "--config", *map("=".join, TEXTS.items())]
    done = subprocess.run(
        [sys.executable, "-m", "snakemake", *arguments], cwd=tmp_path, capture_output=True
    )
    assert yaml.safe_load(done.stdout.splitlines()[0]) == TEXTS | {"positive_label": "no"}


def test_a_module_in_the_working_folder_does_not_replace_pythons(tmp_path):
    for name in ("select", "random", "json"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('the wrong module')")
    done = command("run", "--version", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")


def test_every_setting_is_documented():
    page = (ROOT / "config/README.md").read_text()
    assert [key for key in read_yaml("config/config.yaml") if f"`{key}" not in page] == []
