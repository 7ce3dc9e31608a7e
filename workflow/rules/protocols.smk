# What the rules of searches and of few-shot curves ask for.

import shutil

from abuse_acoustics.models.selection import ModelName
from abuse_acoustics.runtime.keys import code_key, digest
from abuse_acoustics.study.shots import Shots

SHOTS = Shots(study)
has_search = lambda classifier: bool(study.classifiers[classifier].value.search)
TRIED = CACHE / "tried"
forget_tried = lambda: shutil.rmtree(TRIED, ignore_errors=True)
SEARCHED = [
    (model, split, seed)
    for model in settings.models
    if has_search(model.classifier)
    for split in study.grid
    for seed in settings.seeds
]
# With folds, the model to export is no fit of the grid.
if ALL not in study.grid and has_search(settings.chosen_model.classifier):
    SEARCHED.append((settings.chosen_model, ALL, settings.seeds[0]))


def cost_of_search(w):
    """Each candidate is fitted on five folds, or on one per language."""
    cost, candidates = cost_of_fit(w), study.classifiers[w.classifier].value.candidates
    fits = len(candidates) * (len(study.languages) if study.serves_new_language(w.split) else 5)
    return cost._replace(seconds=cost.seconds * fits, memory_mb=cost.memory_mb * 3 // 2)


def picks(feature_set, classifier, split, seed):
    """The search that a fit goes on from, if any. It runs on the audio that the fit learns from."""
    if not has_search(classifier):
        return []
    name, _, variant = feature_set.partition("@")
    names = dict(feature_set=name if variant in PERTURBED else feature_set, classifier=classifier)
    seed = 0 if shares_seeds(classifier) else seed
    output = rules.search_parameters.output.pick
    return [jobs.path(output, **names, split=study.fitted_as[split], seed=seed)]


def chosen_picks(*splits):
    return [
        path
        for model in settings.candidates
        for split in splits
        for path in picks(*model, split, settings.seeds[0])
    ]


def memo(w, module, inputs, *others):
    """A folder for a job's result at each searched value. Its name covers all else that counts."""
    if not has_search(w.classifier):
        return None
    classifier = keyed_classifier(study.classifiers[w.classifier].value.at({}))
    keys = [code_key(f"abuse_acoustics.{module}"), *map(os.path.basename, inputs)]
    return Keyed(TRIED / digest([keys, classifier, w.seed, others]))


@hooks.plain_errors()
def few_shot_files(required=False):
    """Unless they are asked for, only those that an earlier run made need keeping current."""
    files = [*rules.tabulate_shots.output, *rules.draw_few_shot.output]
    if required:
        SHOTS.check()
    return files if required or (any(map(os.path.exists, files)) and not SHOTS.refusal) else []
