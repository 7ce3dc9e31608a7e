"""The report of a study that has no audio and no fits."""

import numpy as np
import pandas as pd
from bs4 import BeautifulSoup

from abuse_acoustics.analysis.importance import STATISTICS, meaningful_tests
from abuse_acoustics.analysis.mann_whitney import compare_clips
from abuse_acoustics.common.tables import read_csv
from abuse_acoustics.evaluation import summary
from abuse_acoustics.evaluation.baselines import baseline_table
from abuse_acoustics.features.extractors.base import Extractor
from abuse_acoustics.features.matrix import Header, write_matrix
from abuse_acoustics.report.clip_tables import write_clip_table
from abuse_acoustics.report.page import report_html
from abuse_acoustics.report.results import Results
from abuse_acoustics.settings.loading import load_settings

from evaluations import evaluated, right_in

SETTINGS = {"mann_whitney": {"alpha": 0.05, "min_cles": 0.672}, "sample_rate": 16000, "seeds": [0]}
NO_VOICING = Extractor({}, 16000)
RUN = {"settings": SETTINGS, "versions": {}}


def recipe(name, **settings):
    return load_settings(settings).recipe("egemaps", name)


def report(folder, clips, models, baselines=None, chosen=None, class_name="abusive", **tables):
    """`models` and `baselines` say, by name, which clips each gets right. The best comes first."""
    ranked = {("egemaps", name): evaluated(clips, one) for name, one in models.items()}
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
        "mwu": tests,
        "meaningful_features": meaningful_tests(tests, 0.05, 0.672),
        "important_features": described,
        "lower_features": described,
        "shap_vs_mwu_summary": pd.DataFrame([{"important": 0, "rank_correlation": np.nan}]),
    }
    results = Results(tables, ("egemaps", chosen or next(iter(models))), [], class_name)
    (png := folder / "figure.png").write_bytes(b"")
    figures = dict.fromkeys(("shap", "shap_vs_mwu", "effect_sizes"), png)
    run = RUN | {"corpus": {"name": "test", "clips": len(clips), "digest": "", "synthetic": True}}
    html = report_html(results, run, clips, [], dict.fromkeys(ranked, png), figures)
    return BeautifulSoup(html, "html.parser")


def answer(page, question_starts):
    """An answer on the first screen, or None if the question is not asked."""
    asked = [one for one in page.header.find_all("dt") if one.text.startswith(question_starts)]
    return asked[0].find_next("dd").text if asked else None


def _tests(clips, language):
    own = [clip for clip in clips if clip.language == language]
    rows = np.random.default_rng(0).normal(size=(len(own), 88))
    return compare_clips(rows, own).assign(language=language)
