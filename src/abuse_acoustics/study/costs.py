"""Rough costs of the study's jobs, on one core. They order jobs and size cluster requests."""

from abuse_acoustics.common.cost import Cost, table_mb
from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.features.extractors.base import Extractor
from abuse_acoustics.study.plan import Study


def extraction_cost(study: Study, extractors: list[Extractor], clips: list[Clip]) -> Cost:
    costs = [one.cost([clip.audio.seconds for clip in clips]) for one in extractors]
    working_mb = max(
        cost.memory_mb - one.resident_mb for one, cost in zip(extractors, costs, strict=True)
    )
    seconds, gpus = sum(cost.seconds for cost in costs), max(cost.gpus for cost in costs)
    return _in_warm_worker(study, Cost(seconds, working_mb, gpus))


def fit_cost(study: Study, feature_set: str, classifier: str, split: str) -> Cost:
    found, width = study.splits[split], study.settings.extractor(feature_set).width
    predicted = len(found.test) + len(found.validation)
    cost = study.classifiers[classifier].value.cost(len(found.train), predicted, width)
    return _in_warm_worker(study, cost)


def chosen_cost(study: Study, split: str, fits: float, seconds: float = 0) -> Cost:
    """For a job that holds the chosen model, and takes as long as so many of its fits."""
    fit = max(fit_cost(study, *model, split) for model in study.settings.candidates)
    return Cost(2 + seconds + fits * fit.seconds, fit.memory_mb * 3 // 2 + 200)


def table_cost(study: Study, *feature_sets: str, seconds: float = 1.5) -> Cost:
    """For a table or a figure that reads these features, if any."""
    clips = len(study.corpus.clips)
    width = max((study.settings.extractor(name).width for name in feature_sets), default=0)
    memory_mb = table_mb(clips, width // 2) + 200 + clips // 100
    return _in_warm_worker(study, Cost(seconds + 5e-7 * clips * width, memory_mb))


def _in_warm_worker(study: Study, cost: Cost) -> Cost:
    """Any job may land in a worker that still holds the grid's encoders."""
    return cost._replace(memory_mb=cost.memory_mb + study.settings.resident_mb)
