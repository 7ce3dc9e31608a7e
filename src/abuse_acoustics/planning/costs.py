"""Rough costs on one core. They order jobs, size cluster requests and give the time left."""

import math

from abuse_acoustics.check.memory import WORKER_MB, table_mb
from abuse_acoustics.models.classifier import Classifier
from abuse_acoustics.planning.tasks import Cost

# Priorities. The other fits follow, longest first, so that no core ends on a long one alone.
BOOKKEEPING, GATHERING, EXTRACTION, HEADLINE = 100, 60, 50, 40


def extraction_cost(seconds: list[float], sets: int, sample_rate: int) -> Cost:
    """`seconds` are the clips' lengths. openSMILE keeps every frame of a clip."""
    scale = sample_rate / 16_000
    work = (0.03 * len(seconds) + 0.015 * sum(seconds) * scale) * math.sqrt(sets)
    return Cost(work, WORKER_MB + int(max(seconds) * scale * sets), EXTRACTION)


def fit_cost(classifier: Classifier, train_rows: int, test_rows: int, width: int) -> Cost:
    seconds, memory_mb = classifier.cost(train_rows, test_rows, width)
    return Cost(seconds, memory_mb, priority=math.log1p(seconds))


def shap_cost(fit: Cost, train_rows: int, clips: int) -> Cost:
    return Cost(4 + fit.seconds + 7e-6 * train_rows * clips, fit.memory_mb + 400, HEADLINE)


def export_cost(fit: Cost) -> Cost:
    """Calibration fits the model five more times."""
    return Cost(2 + 5 * fit.seconds, fit.memory_mb * 3 // 2)


def summary_cost(clips: int, width: int = 0) -> Cost:
    """For a table or a figure; `width` is that of the features which it reads, if any."""
    return Cost(1.5 + 5e-7 * clips * width, table_mb(clips, width // 2) + 200 + clips // 100)
