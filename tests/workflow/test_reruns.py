"""A change redoes what depends on it and nothing else, and ends as a clean run would.

`rerun` also checks that a dry run names exactly the jobs that then run.
"""

import os
import shutil

from abuse_acoustics.corpus.synthesis import Planted, write_corpus

from recordings import smallest_corpus, voice, write, write_table
from studies import LANGUAGES, replace_in

CONDITIONS = ["all", *(f"{kind}-{name}" for kind in ("only", "without") for name in LANGUAGES)]
LEARNING_AVRELAN = ["all", "only-Avrelan", "without-Borrith"]
RECORDS = {"run.json", "report.html"}
CLIPS, PREDICTIONS = 26, "predictions/egemaps/lr.parquet"
SUMMARY = {"combine_scores", "rank_models", "compare_with_baselines", "record_run", "write_report"}
SUMMARY |= {"list_errors", "write_error_page"}  # They count the models that get a clip wrong.


def fits(conditions=CONDITIONS, of=(("lr", 0), ("rf", 0), ("rf", 1))):
    return {(classifier, condition, seed) for classifier, seed in of for condition in conditions}


def assert_clean(study):
    assert study.differs_from(study.from_nothing()) == set()


def test_changes_to_the_settings(study):
    own = study.settings["classifier_settings"] = {"rf": {"params": {"n_estimators": 7}}}
    study.settings["classifiers"] = ["lr", "rf", "adapted"]
    work = study.rerun()
    assert work.fits == fits(of=[("rf", 0), ("rf", 1), ("adapted", 0)])
    assert work.jobs.keys() == {"fit", "score_model", "write_predictions", "draw_heatmap", *SUMMARY}

    study.settings["seeds"] = [0, 1, 7]
    work = study.rerun()
    assert work.fits == fits(of=[("rf", 7)]) and "explain_shard" not in work.jobs

    own["lr"] = {"params": {"C": 0.1}}  # The chosen model's.
    work = study.rerun()
    assert work.fits == fits(of=[("lr", 0)])
    assert {"explain_shard", "export_model"} <= work.jobs.keys()
    assert not {"extract_clips", "compare_classes"} & work.jobs.keys()

    study.settings["mann_whitney"] = {"alpha": 0.9}
    study.settings["figures"] = study.settings["figures"] | {"uar_range": [0.4, 0.9]}
    assert study.rerun().jobs.keys() == {
        *("select_features", "compare_shap_with_tests", "draw_agreement", "draw_heatmap"),
        *("record_run", "write_report"),
    }

    study.settings["classifiers"] = ["lr", "rf"]
    assert study.rerun().jobs.keys() == SUMMARY
    assert_clean(study)


def test_a_label_corrected_a_clip_added_and_one_replaced_by_an_older_file(study):
    replace_in(study.corpus / "annotations/Avrelan_train.csv", "Abuse_0.wav,Yes", "Abuse_0.wav,No")
    work = study.rerun("scores")
    assert "extract_clips" not in work.jobs and work.fits == fits(LEARNING_AVRELAN)

    write(study.corpus / "SC_audio_Avrelan/new.wav", voice())
    replace_in(study.corpus / "annotations/Avrelan_train.csv", "\n", "\nnew.wav,No\n")
    replaced = study.corpus / "SC_audio_Avrelan/Abuse_1.wav"
    content = replaced.read_bytes()
    replaced.write_bytes(content[:44] + content[244:] + content[44:244])
    os.utime(replaced, (1e9, 1e9))
    work = study.rerun()
    assert work.extracted == ["Avrelan/Abuse_1.wav", "Avrelan/new.wav"]
    assert work.fits == fits(LEARNING_AVRELAN)
    assert_clean(study)


def test_the_corpus_moved_and_a_second_study(study, finished):
    (study.folder / "elsewhere").mkdir()
    study.corpus.rename(study.folder / "elsewhere/corpus")
    study.settings["corpus"] = "elsewhere/corpus"
    assert study.rerun().jobs.keys() == {"record_run", "write_report"}
    assert study.differs_from(finished) == RECORDS
    study.settings["results"] = "second"
    work = study.rerun("scores")
    assert "extract_clips" not in work.jobs and work.fits == fits()
    assert study.table("scores").equals(finished.table("scores"))


def test_opensmiles_version_and_the_sample_rate(study, finished, tmp_path):
    (tmp_path / "site/opensmile-99.dist-info").mkdir(parents=True)
    (tmp_path / "site/opensmile-99.dist-info/METADATA").write_text("Name: opensmile\nVersion: 99\n")
    study.environment["PYTHONPATH"] = str(tmp_path / "site")
    work = study.rerun("scores")
    assert len(work.extracted) == CLIPS and work.fits == fits()
    assert '"opensmile": "99"' in (study.results / "run.json").read_text()
    assert study.contents()[PREDICTIONS] == finished.contents()[PREDICTIONS]

    study.settings["sample_rate"] = 8_000
    work = study.rerun("scores")
    assert len(work.extracted) == CLIPS and work.fits == fits()
    assert study.contents()[PREDICTIONS] != finished.contents()[PREDICTIONS]


def test_edits_to_the_code(study, finished, tmp_path):
    package = study.use_own_checkout(tmp_path / "checkout")
    replace_in(package / "features/smile/running.py", "def extract(", "# A comment.\ndef extract(")
    replace_in(package / "models/model.py", '"""A fitted', '"""One fitted')
    assert not study.rerun().jobs and study.differs_from(finished) == set()

    replace_in(package / "analysis/mann_whitney.py", "u / pairs", "1 - u / pairs")
    work = study.rerun()
    assert not (work.extracted or work.fits) and "tables/mwu.csv" in study.differs_from(finished)

    replace_in(package / "models/model.py", "random_state=seed", "random_state=seed + 9")
    work = study.rerun("scores")
    assert not work.extracted and work.fits == fits()
    assert not study.table("scores").equals(finished.table("scores"))

    # The store outlives the code, so test_known_values.py demands the second edit of the first.
    replace_in(package / "audio/samples.py", "signal * 32768", "signal * 16384")
    replace_in(package / "features/extractors/base.py", "_VERSION = 1, 1", "_VERSION = 2, 1")
    work = study.rerun()
    assert len(work.extracted) == CLIPS and work.fits == fits()
    assert_clean(study)


def test_a_language_added_and_removed(study, finished, tmp_path):
    write_corpus(
        tmp_path / "three", Planted(gain=2), (*LANGUAGES, "Celuvi"), train_clips=8, test_clips=5
    )
    shutil.copytree(tmp_path / "three", study.corpus, dirs_exist_ok=True)
    work = study.rerun()
    assert {clip.split("/")[0] for clip in work.extracted} == {"Celuvi"}
    assert work.fits == fits([*CONDITIONS, "only-Celuvi", "without-Celuvi"])
    assert_clean(study)
    for table in study.corpus.glob("annotations/Celuvi*"):
        table.unlink()
    assert not {"fit", "extract_clips"} & study.rerun().jobs.keys()  # Its earlier fits are kept.
    assert study.differs_from(finished) == set()


def test_a_smaller_target_leaves_no_stale_result(study):
    study.settings["seeds"] = [3]
    study.run("features")
    assert not (study.results / "report.html").exists()
    assert not list(study.results.glob("figures/heatmap*"))
    assert (study.results / "tables/mwu.csv").exists()


def test_two_corpora_never_share_a_results_folder(study, finished):
    (study.folder / "other").mkdir()
    write_table(study.folder / "other/m.csv", smallest_corpus(study.folder / "other"))
    study.settings["corpus"] = "other/m.csv"
    assert "holds the results of another corpus" in study.run(succeeds=False)
    assert study.differs_from(finished) == set()
