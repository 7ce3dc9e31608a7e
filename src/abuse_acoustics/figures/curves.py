"""The chosen model's ROC, precision-recall and calibration curves, with its operating point."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from sklearn import metrics

from abuse_acoustics.evaluation.estimates import estimate_share
from abuse_acoustics.evaluation.metrics import auc, count
from abuse_acoustics.evaluation.outcomes import Outcomes, read_outcomes
from abuse_acoustics.evaluation.sample import sample_of
from abuse_acoustics.figures.lettering import drawable, wrapped
from abuse_acoustics.figures.style import BLUE, COLUMN_INCHES, ORANGE, printed_figure
from abuse_acoustics.models.titles import model_title

_MOST_BINS, _CLIPS_A_BIN = 10, 60
_UNIT = (-0.02, 1.02)
_GUIDE: dict[str, Any] = {"color": "0.45", "linestyle": "--", "linewidth": 0.8}


def draw_curve(
    outcomes: Path,
    curve: str,
    resamples: int,
    notice: str,
    class_name: str,
    dpi: int,
    png: Path,
    pdf: Path,
) -> None:
    found, name = read_outcomes(outcomes), drawable(class_name)
    footer = f"{len(found.clips):,} test clips, at the first seed. {notice}".strip()
    title = model_title(*found.model)
    with printed_figure((COLUMN_INCHES, 3.1), [name], footer, dpi, png, pdf, title) as figure:
        axes = figure.subplots()
        if len(set(found.abusive)) < 2:
            axes.text(0.5, 0.5, "The test clips lack a class.", ha="center")
            axes.set_axis_off()
            return
        if curve == "calibration":
            plot_calibration(axes, found, name, resamples)
        else:
            {"roc": plot_roc, "precision_recall": plot_precision_recall}[curve](axes, found)
        axes.set_ylim(_UNIT)
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1), borderpad=0, labelspacing=0.3)


def plot_roc(axes: Axes, found: Outcomes) -> None:
    false, true, _ = metrics.roc_curve(found.abusive, found.score)
    area, counts = auc(found.abusive, found.score), count(found.abusive, found.predicted)
    axes.plot(false, true, color=BLUE, label=f"ROC curve (area {area:.2f})")
    axes.plot([0, 1], [0, 1], label="Guessing", **_GUIDE)
    _mark(axes, float(counts.false_positive_rate), float(counts.recall))
    axes.set(xlabel="False-positive rate", ylabel="Recall", xlim=_UNIT)


def plot_precision_recall(axes: Axes, found: Outcomes) -> None:
    precision, recall, _ = metrics.precision_recall_curve(found.abusive, found.score)
    label = f"Average precision {metrics.average_precision_score(found.abusive, found.score):.2f}"
    # The library ends the curve at a precision of 1 that no threshold gives.
    precision[-1] = precision[-2]
    axes.plot(recall, precision, drawstyle="steps-post", color=BLUE, label=label)
    axes.axhline(share := found.abusive.mean(), label=f"Guessing ({share:.2f})", **_GUIDE)
    if found.predicted.any():
        counts = count(found.abusive, found.predicted)
        _mark(axes, float(counts.recall), found.abusive[found.predicted].mean())
    else:
        axes.plot([], [], " ", label="No clip is called positive")
    axes.set(xlabel="Recall", ylabel="Precision", xlim=_UNIT)


def plot_calibration(axes: Axes, found: Outcomes, class_name: str, resamples: int) -> None:
    """Clips of about the same score make a bin. A score that is no probability has no diagonal."""
    values = found.score if found.probability is None else found.probability
    steps = np.linspace(0, 1, np.clip(len(values) // _CLIPS_A_BIN, 4, _MOST_BINS) + 1)
    bins = np.searchsorted(np.quantile(values, steps[1:-1]), values)
    parts, sample = [bins == one for one in np.unique(bins)], sample_of(found.clips)
    # A bin holds too few speakers of each language to take the languages one by one.
    sample = sample._replace(language=np.zeros_like(sample.language))
    shares = [
        estimate_share(sample.where(part), sample.abusive[part, None], resamples).interval
        for part in parts
    ]
    middles = [values[part].mean() for part in parts]
    share, low, high = np.transpose([one[:3] for one in shares])
    axes.plot(middles, share, "o-", color=BLUE, ms=3, lw=1, label="Bins, with 95% intervals")
    axes.vlines(middles, low, high, color=BLUE, linewidth=0.7)
    if found.probability is None:
        threshold = found.threshold
        axes.set_xlabel("Score, which is not a probability")
    else:
        threshold = found.threshold if values is found.score else 0.5
        axes.plot([0, 1], [0, 1], label="Perfect calibration", **_GUIDE)
        axes.set(xlabel="The estimator’s own probability", xlim=_UNIT)
    axes.axvline(threshold, color=ORANGE, linestyle=":", label=f"Operating point ({threshold:.2g})")
    axes.set_ylabel(wrapped(f"Share of clips that are {class_name}", 2.2))


def _mark(axes: Axes, x: float, y: float) -> None:
    label = f"Operating point ({x:.2f}, {y:.2f})"
    axes.plot(x, y, "D", color=ORANGE, mec="black", ms=5, zorder=3, label=label)
