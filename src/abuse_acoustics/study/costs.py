"""Rough costs of the study's jobs, on one core. They order jobs and size cluster requests."""

from abuse_acoustics.common.cost import Cost, table_mb
from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.features.extractors.base import Extractor
from abuse_acoustics.study.plan import Study


def extraction_cost(extractors: list[Extractor], clips: list[Clip]) -> Cost:
    costs = [one.cost([clip.audio.seconds for clip in clips]) for one in extractors]
    return Cost(sum(cost.seconds for cost in costs), max(cost.memory_mb for cost in costs))


def fit_cost(study: Study, feature_set: str, classifier: str, split: str) -> Cost:
    found, width = study.splits[split], study.settings.extractor(feature_set).width
    predicted = len(found.test) + len(found.validation)
    return study.classifiers[classifier].value.cost(len(found.train), predicted, width)


def chosen_cost(study: Study, split: str, fits: float, seconds: float = 0) -> Cost:
    """For a job that holds the chosen model, and takes as long as so many of its fits."""
    fit = max(fit_cost(study, *model, split) for model in study.settings.candidates)
    return Cost(2 + seconds + fits * fit.seconds, fit.memory_mb * 3 // 2 + 200)


def table_cost(study: Study, *feature_sets: str, seconds: float = 1.5) -> Cost:
    """For a table or a figure that reads these features, if any."""
    clips = len(study.corpus.clips)
    width = max((study.settings.extractor(name).width for name in feature_sets), default=0)
    return Cost(seconds + 5e-7 * clips * width, table_mb(clips, width // 2) + 200 + clips // 100)
