"""The trivial baselines, cross-validated on the corpus itself, since it need have no split."""

from itertools import compress

import numpy as np
import pandas as pd

from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.evaluation.baselines import BASELINE_TITLES
from abuse_acoustics.evaluation.estimates import estimate
from abuse_acoustics.evaluation.sample import sample_of
from abuse_acoustics.inference.evaluate.tables import Outcome
from abuse_acoustics.models.classifier import LOGISTIC, Classifier
from abuse_acoustics.models.model import fit_model
from abuse_acoustics.models.scaling import Scaler
from abuse_acoustics.splits.grouping import held_out_folds

_ADAPTED = "adapted:"
_BALANCED = Classifier(LOGISTIC, {"class_weight": "balanced"}, "train")
_COLUMNS = {
    **{"language": str, "uar": float, "baseline": str, "best_baseline": bool},
    **{name + end: float for name in ("baseline_uar", "lead") for end in ("", "_low", "_high")},
    "why": str,
}


def baseline_table(
    outcome: Outcome, measures: pd.DataFrame, adapts: bool, resamples: int
) -> pd.DataFrame:
    """No row where a language lacks a class, or the corpus has too few speakers to hold any out."""
    called = _cross_validated(outcome, measures, adapts)
    sample, rows = sample_of(outcome.clips), []
    for language, part in outcome.scored():
        own = sample.where(part)
        uar = estimate("uar", own, outcome.found.abusive[part, None], resamples)
        rivals = {
            name: estimate("uar", own, labels[part, None], resamples)
            for name, labels in called.items()
            if not uar.undefined
        }
        for name, rival in rivals.items():
            best, lead = max(rivals, key=lambda one: rivals[one].value), uar.minus(rival).interval
            rows.append([language, uar.value, name, name == best, *rival.interval[:3], *lead[:4]])
    return pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS)


def _cross_validated(
    outcome: Outcome, measures: pd.DataFrame, adapts: bool
) -> dict[str, np.ndarray]:
    """Each baseline's labels, from fits on the clips that count in the other folds."""
    counts, abusive = ~outcome.learnt, outcome.abusive
    if not (counts.any() and (folds := held_out_folds([*compress(outcome.clips, counts)]))):
        return {}
    places, called = np.flatnonzero(counts), {}
    for name in BASELINE_TITLES:
        rows = measures[name.removeprefix(_ADAPTED).split("+")].to_numpy()
        if name.startswith(_ADAPTED):
            if not adapts:
                continue
            rows = _within_languages(rows, outcome.clips)
        called[name] = np.zeros(len(rows), bool)
        for held in folds:
            train, test = places[~held], places[held]
            model = fit_model(_BALANCED, 0, {"": rows[train]}, abusive[train])
            called[name][test] = model.predict(model.inputs(rows[test]))[1]
    return called


def _within_languages(rows: np.ndarray, clips: list[Clip]) -> np.ndarray:
    languages, scaled = np.array([clip.language for clip in clips]), np.empty_like(rows)
    for own in (languages == name for name in set(languages)):
        scaled[own] = Scaler.fit(rows[own]).transform(rows[own])
    return scaled
