"""The report of a study that has no audio and no fits."""

from dataclasses import asdict

import numpy as np
import pandas as pd
from bs4 import BeautifulSoup

from abuse_acoustics.analysis.importance import STATISTICS, meaningful_tests
from abuse_acoustics.analysis.mann_whitney import compare_clips
from abuse_acoustics.common.tables import read_csv
from abuse_acoustics.corpus.groups import groups_of
from abuse_acoustics.evaluation import summary
from abuse_acoustics.evaluation.baselines import baseline_table
from abuse_acoustics.evaluation.errors import confusion_table, error_table
from abuse_acoustics.evaluation.leakage import left_out_ids
from abuse_acoustics.evaluation.outcomes import Predicted, outcomes_of
from abuse_acoustics.evaluation.subgroups import subgroup_table
from abuse_acoustics.features.extractors.base import Extractor
from abuse_acoustics.features.matrix import Header, write_matrix
from abuse_acoustics.models.selection import ModelName
from abuse_acoustics.report.clip_tables import write_clip_table
from abuse_acoustics.report.page import report_html
from abuse_acoustics.report.results import Results
from abuse_acoustics.settings.loading import load_settings

from evaluations import evaluated, right_in

NO_VOICING = Extractor({}, 16000)
FIGURES = ("shap", "shap_vs_mwu", "effect_sizes", "roc", "precision_recall", "calibration")
LANGUAGES = [
    *("Bengali", "Bhojpuri", "Gujarati", "Haryanvi", "Hindi"),
    *("Kannada", "Malayalam", "Odia", "Punjabi", "Tamil"),
]


def outcomes(clips, is_right, classifier="rf"):
    """On the test clips, with probabilities that agree with the labels."""
    dropped = left_out_ids(clips)
    test = [clip for clip in clips if clip.split == "test" and clip.id not in dropped]
    predicted = np.array([clip.abusive == is_right(clip) for clip in test], bool)
    score = (predicted + np.random.default_rng(0).random(len(test))) / 2
    return outcomes_of(ModelName("egemaps", classifier), test, score, predicted)


def predictions(found):
    pairs = zip(found.clips, found.score, found.predicted, strict=True)
    return {clip.id: Predicted(score, called) for clip, score, called in pairs}


def recipe(name, **settings):
    return load_settings(settings).recipe("egemaps", name)


def report(
    folder, clips, models, baselines=None, chosen=None, settings=None, preset=None, **tables
):
    """`models` and `baselines` say, by name, which clips each gets right. The best comes first.

    The page is also written to `folder`, and shows the figures that lie there.
    """
    settings, chosen = load_settings(settings or {}), chosen or next(iter(models))
    ranked = {_pair(name): evaluated(clips, one) for name, one in models.items()}
    found = outcomes(clips, models[chosen], chosen)
    groups = groups_of(found.clips, settings.grouping)
    rivals = {
        name: evaluated(clips, one)
        for name, one in (baselines or {"loudness": right_in(0.5, "rival")}).items()
    }
    recipes = {model: recipe(model[1]) for model in ranked}
    matrix = folder / "matrix"
    write_matrix(matrix, Header("", "", [clip.id for clip in clips], []), np.empty((len(clips), 0)))
    write_clip_table([matrix], clips, NO_VOICING, folder / "clips.csv")
    tests = pd.concat(_tests(clips, name) for name in sorted({clip.language for clip in clips}))
    described = pd.DataFrame([dict.fromkeys([*STATISTICS, "mean_cles"], 0.7) | {"name": "Pitch"}])
    tables |= {
        "clips": read_csv(folder / "clips.csv"),
        "intervals": summary.interval_table(ranked),
        "summary": summary.summary_table(ranked, recipes),
        "ranking": summary.ranking_table(ranked, recipes),
        "differences": summary.difference_table(ranked),
        "baselines": baseline_table(ranked, recipes, rivals),
        "errors": error_table(found, [predictions(outcomes(clips, m)) for m in models.values()]),
        "confusion": confusion_table(found),
        "subgroups": subgroup_table(found.clips, found.predicted, groups, 200),
        "mwu": tests,
        "meaningful_features": meaningful_tests(tests, 0.05, 0.672),
        "important_features": described,
        "lower_features": described,
        "shap_vs_mwu_summary": pd.DataFrame(
            [{"important": 0, "rank_correlation": np.nan, "why": ""}]
        ),
    }
    results = Results(tables, _pair(chosen), [], settings.class_name, ["egemaps"], ["whisper"])
    figures = {name: folder / f"{name}.png" for name in (*FIGURES, "heatmap", "few_shot")}
    for path in figures.values():
        path.touch()
    corpus = {"name": "test", "clips": len(clips), "digest": "", "synthetic": True}
    run = {"settings": asdict(settings) | {"preset": preset}, "versions": {}, "corpus": corpus}
    html = report_html(results, run, clips, [], dict.fromkeys(ranked, figures["heatmap"]), figures)
    (folder / "report.html").write_text(html, "utf-8")
    return BeautifulSoup(html, "html.parser")


def answer(page, question_starts):
    """An answer on the first screen, or None if the question is not asked."""
    asked = [one for one in page.header.find_all("dt") if one.text.startswith(question_starts)]
    return asked[0].find_next("dd").text if asked else None


def _pair(name):
    """`rf`, or `whisper/rf`."""
    return tuple(f"egemaps/{name}".split("/")[-2:])


def _tests(clips, language):
    own = [clip for clip in clips if clip.language == language]
    rows = np.random.default_rng(0).normal(size=(len(own), 88))
    return compare_clips(rows, own).assign(language=language)
