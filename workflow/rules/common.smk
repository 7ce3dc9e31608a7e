import math
import os
from functools import cache

from abuse_acoustics.audio.variants import PERTURBED, REFITTED
from abuse_acoustics.common.errors import InputError
from abuse_acoustics.common.versions import library_versions
from abuse_acoustics.corpus.clips import SYNTHETIC_MARKER
from abuse_acoustics.features.store import StoredVectors
from abuse_acoustics.models.classifier import LOGISTIC, Classifier
from abuse_acoustics.models.keys import keyed_classifier
from abuse_acoustics.models.selection import selected
from abuse_acoustics.models.titles import model_title
from abuse_acoustics.runtime import hooks
from abuse_acoustics.runtime.jobs import Jobs
from abuse_acoustics.runtime.keys import Keyed, keyed
from abuse_acoustics.runtime.resources import requests
from abuse_acoustics.splits.conditions import ALL
from abuse_acoustics.study.batches import batches, passes
from abuse_acoustics.study.costs import chosen_cost, extraction_cost, fit_cost, table_cost
from abuse_acoustics.study.folder import first_release_files, reachable, results_folder
from abuse_acoustics.study.loading import claim_results, load_study, show_results

study = load_study(workflow, config)
settings = study.settings
RESULTS = reachable(results_folder(settings))
TABLES, FIGURES, CACHE, LOGS = (RESULTS / name for name in ("tables", "figures", ".cache", "logs"))
jobs = Jobs(workflow, RESULTS)
call = jobs.call

altered = [
    f"{name}@{variant}" for name in settings.feature_sets for variant in REFITTED + PERTURBED
]
PASSES = passes(
    map(settings.extractor, settings.feature_sets),
    map(settings.extractor, [settings.baseline_set, *altered]),
)
SPLITS = keyed(list(study.grid.values()))
CHOSEN_SETS = sorted({model.feature_set for model in settings.candidates})
# Extraction goes first, then the chosen model, the tables, and the other fits, longest first.
GATHERING, EXTRACTION, CHOSEN, SUMMARY = 60, 50, 40, 30
SMALL = requests(lambda _: table_cost(study))
READS_CHOSEN = requests(lambda _: table_cost(study, *CHOSEN_SETS))


report: "../report/workflow.rst"


# Keys say what is out of date, and dates do not.
inputflags:
    ancient,


wildcard_constraints:
    **dict.fromkeys(["feature_set", "classifier", "split", "language", "extractors"], "[^/]+"),
    part="train|test",
    seed=r"\d+",
    key="[0-9a-f]{16}",


def for_each_model(outputs):
    return expand(outputs, feature_set=settings.feature_sets, classifier=settings.classifiers)


def matrices(feature_set, parts=study.parts):
    output = rules.gather_matrix.output.matrix
    return [jobs.path(output, feature_set=feature_set, language=l, part=p) for l, p in parts]


def train_matrices(w):
    """A model that the audit only tests on altered audio learns from the original."""
    name, _, variant = w.feature_set.partition("@")
    roles = (
        ["train", "reference"] if study.split_for(w.classifier, w.split).reference else ["train"]
    )
    return matrices(
        name if variant in PERTURBED else w.feature_set, study.parts_of(w.split, *roles)
    )


def chosen_matrices(_):
    return [path for name in CHOSEN_SETS for path in matrices(name)]


def audio_for(extractors, language):
    """No model learns from perturbed audio, so only test clips need it."""
    is_test_only = PASSES[extractors][0].variant in PERTURBED and not settings.folds
    return study.audio(language, "test" if is_test_only else "")


@cache
def extraction(feature_set, language, part):
    """The batches that a matrix waits for: those that have run, and those that the store lacks."""
    is_made = os.path.exists(*matrices(feature_set, [(language, part)]))
    found = {}
    for own in settings.extractor(feature_set).stored:
        name = next(name for name in PASSES if own.key in [one.key for one in PASSES[name]])
        store, clips = StoredVectors(study.store.value, own), audio_for(name, language).value
        for batch, rows in batches(clips, settings.batch_size).items():
            done = jobs.path(
                rules.extract_clips.output.done, extractors=name, language=language, batch=batch
            )
            found[done] = found.get(done) or not (is_made or all(map(store.has, clips[rows])))
    return [done for done, is_lacking in found.items() if is_lacking or os.path.exists(done)]


def shares_seeds(classifier):
    """One fit serves every seed where the seed cannot matter."""
    return settings.share_seeds and study.classifiers[classifier].value.ignores_seed


def fits(feature_set, classifier, splits=study.grid):
    names = dict(feature_set=feature_set, classifier=classifier)
    return [
        jobs.path(rules.fit.output.predictions, **names, split=study.fitted_as[split], seed=seed)
        for split in splits
        for seed in ([0] if shares_seeds(classifier) else settings.seeds)
    ]


def evaluations(models=settings.models):
    output = rules.score_model.output.evaluation
    return [jobs.path(output, feature_set=name, classifier=kind) for name, kind in models]


def selection():
    """The table that names the chosen model, where the settings do not."""
    return [] if settings.chosen_model else [rules.choose_model.output.table]


@cache
def audited(*variants):
    """The chosen model on altered audio; nothing if it is not yet picked, or reads no audio."""
    model = settings.chosen_model or selected(filter(jobs.is_current, selection()))
    if not (model and settings.extractor(model.feature_set).reads_audio):
        return []
    return [model._replace(feature_set=f"{model.feature_set}@{one}".strip("@")) for one in variants]


@hooks.plain_errors()
def audit_table(required=False):
    if required and not audited(""):
        raise InputError(
            "The audit needs a chosen model whose features come from audio. "
            "With chosen=best, run the target 'scores' first."
        )
    return [rules.write_audit.output.table] if audited("") else []
