"""Folds, a search and few-shot curves in one study, and what changing them redoes."""

import json

import pandas as pd
import pytest
from sklearn.metrics import balanced_accuracy_score

from studies import LANGUAGES


def test_a_cross_validated_study_with_a_search_and_shots(study):
    search = {"C": [0.01, 1]}
    study.settings |= {"folds": 2, "shots": [0, 1, 50], "shot_draws": 2, "seeds": [0]}
    study.settings |= {"classifiers": ["lr"], "classifier_settings": {"lr": {"search": search}}}
    output = study.run("all", "few_shot")
    assert f"Left out for {LANGUAGES[0]}: 50 shots" in output

    clips = study.table("clips").set_index("file")
    predictions = pd.read_parquet(study.results / "predictions/egemaps/lr.parquet")
    pooled = predictions.query("condition == 'all'").set_index("file")
    assert pooled["fold"].to_dict() == clips["fold"].to_dict() and {*clips["fold"]} == {1, 2}
    summary = study.table("summary").set_index("condition")["uar"]
    uar = balanced_accuracy_score(pooled["label"], pooled["prediction"])
    assert summary["all"] == pytest.approx(uar)
    assert (
        f"LR & UAR & {summary['multi-train']:.2f} {{[}}"
        in (study.results / "tables/summary_intervals.tex").read_text()
    )
    curves = study.table("few_shot")
    assert list(curves["shots"]) == [0, 1, 0, 1]
    assert curves.query("shots == 0")["uar"].mean() == pytest.approx(summary["multi-train"])

    model = json.loads((study.results / "model/model.json").read_text())
    picked = study.table("search").query("condition == 'all' and fold.isna()")["value"].item()
    assert model["classifier"]["params"]["C"] == picked
    assert model["folds"] == 2 and model["test_scores"][-1]["clips"] == len(clips)
    assert "Cross-validated scores" in (study.results / "model/MODEL_CARD.md").read_text()

    study.settings["shots"] += [2]
    jobs = study.rerun("few_shot").jobs
    assert jobs["fit_shots"] == 2 and not {"fit", "search_parameters"} & {*jobs}
