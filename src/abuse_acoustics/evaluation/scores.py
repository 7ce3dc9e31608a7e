"""Score one model's fits: each cell of its heatmap, and its rows of Table 1."""

import pickle
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from abuse_acoustics.common.tables import write_parquet
from abuse_acoustics.corpus.clips import LABELS, Clip
from abuse_acoustics.evaluation.bootstrap import Estimate, Resampled, mean_of, pooled, resample
from abuse_acoustics.evaluation.metrics import auc, count
from abuse_acoustics.models.conditions import (
    ALL,
    MULTI_TEST,
    MULTI_TRAIN,
    Condition,
    conditions,
    summary_cells,
)

CROSS_LANGUAGE = "cross-language"  # the mean of multi-train and multi-test

TestClips = Mapping[str, list[Clip]]


class Outcome(NamedTuple):
    """One fit's results on its test clips, by language."""

    score: dict[str, np.ndarray]
    predicted: dict[str, np.ndarray]


Outcomes = Mapping[str, Mapping[int, Outcome]]  # by condition, then seed


class Evaluation(NamedTuple):
    scores: list[dict[str, Any]]
    cells: list[dict[str, Any]]
    uar: dict[str, Estimate]  # by row of Table 1, and CROSS_LANGUAGE
    f1: dict[str, Estimate]

    @property
    def headline(self) -> str:
        """The measure that models are ranked by."""
        return CROSS_LANGUAGE if CROSS_LANGUAGE in self.uar else ALL


def score_model(
    fits: dict[str, dict[int, Path]],
    clips: TestClips,
    draws: int,
    predictions: Path,
    evaluation: Path,
) -> None:
    outcomes = {
        condition.name: {
            seed: read_outcome(path, condition, clips)
            for seed, path in fits[condition.name].items()
        }
        for condition in conditions(list(clips))
    }
    write_parquet(pa.Table.from_pandas(_prediction_table(outcomes, clips)), predictions)
    evaluation.write_bytes(pickle.dumps(evaluate(outcomes, clips, draws)))


def read_evaluation(path: Path) -> Evaluation:
    return pickle.loads(path.read_bytes())


def read_outcome(path: Path, condition: Condition, clips: TestClips) -> Outcome:
    with np.load(path) as stored:
        return split_outcome(stored["score"], stored["predicted"], condition, clips)


def split_outcome(
    score: np.ndarray, predicted: np.ndarray, condition: Condition, clips: TestClips
) -> Outcome:
    ends = np.cumsum([len(clips[language]) for language in condition.tested])[:-1]
    parts = (np.split(values, ends) for values in (score, predicted))
    return Outcome(*(dict(zip(condition.tested, part, strict=True)) for part in parts))


def evaluate(outcomes: Outcomes, clips: TestClips, draws: int) -> Evaluation:
    cells = _resample_cells(outcomes, clips, draws)
    everyone = cells[ALL, ALL].units
    uar, f1 = (
        {
            row: mean_of([cells[cell].estimate(metric) for cell in averaged], everyone)
            for row, averaged in summary_cells(list(clips)).items()
        }
        for metric in ("uar", "f1")
    )
    if MULTI_TRAIN in uar:
        uar[CROSS_LANGUAGE] = mean_of([uar[MULTI_TRAIN], uar[MULTI_TEST]], everyone)
    cell_rows = [
        {"condition": condition, "test": test}
        | cell.estimate("uar").columns("uar")
        | {"resampled": cell.units.number, "too_few": cell.units.too_few}
        for (condition, test), cell in cells.items()
    ]
    return Evaluation(_score_rows(outcomes, clips), cell_rows, uar, f1)


def _resample_cells(
    outcomes: Outcomes, clips: TestClips, draws: int
) -> dict[tuple[str, str], Resampled]:
    """One matrix product per language serves every fit."""
    by_language = {}
    for language, tested in clips.items():
        fits = [
            (condition, outcome.predicted[language])
            for condition, by_seed in outcomes.items()
            for outcome in by_seed.values()
            if language in outcome.predicted
        ]
        resampled = resample(tested, np.column_stack([predicted for _, predicted in fits]), draws)
        for name in outcomes:
            columns = [index for index, (condition, _) in enumerate(fits) if condition == name]
            by_language[name, language] = resampled.of_fits(columns)
    return {
        (condition.name, test): pooled(by_language[condition.name, name] for name in languages)
        for condition in conditions(list(clips))
        for test, languages in condition.tests.items()
    }


def _score_rows(outcomes: Outcomes, clips: TestClips) -> list[dict[str, Any]]:
    labels = {name: np.array([clip.abusive for clip in part]) for name, part in clips.items()}
    rows = []
    for condition in conditions(list(clips)):
        for seed, outcome in outcomes[condition.name].items():
            for test, languages in condition.tests.items():
                abusive, score, predicted = (
                    np.concatenate([values[language] for language in languages])
                    for values in (labels, *outcome)
                )
                counts = count(abusive, predicted)
                rows.append(
                    {"condition": condition.name, "seed": seed, "test": test, "n": len(abusive)}
                    | {name: float(getattr(counts, name)) for name in ("uar", "f1", "macro_f1")}
                    | {"auc": auc(abusive, score)}
                )
    return rows


def _prediction_table(outcomes: Outcomes, clips: TestClips) -> pd.DataFrame:
    everyone = [clip for part in clips.values() for clip in part]
    languages = np.array([clip.language for clip in everyone])
    fits = [
        (name, seed, one) for name, by_seed in outcomes.items() for seed, one in by_seed.items()
    ]
    tested = [np.flatnonzero(np.isin(languages, list(outcome.score))) for *_, outcome in fits]
    fit_table = pd.DataFrame([fit[:2] for fit in fits], columns=["condition", "seed"])
    clip_table = pd.DataFrame(
        [(clip.file, clip.language, LABELS[clip.abusive]) for clip in everyone],
        columns=["file", "language", "label"],
    )
    table = pd.concat(
        [
            fit_table.loc[fit_table.index.repeat(list(map(len, tested)))].reset_index(drop=True),
            clip_table.take(np.concatenate(tested)).reset_index(drop=True),
        ],
        axis="columns",
    )
    predicted = np.concatenate([part for *_, one in fits for part in one.predicted.values()])
    table["prediction"] = pd.Series(predicted).map(LABELS)
    table["score"] = np.concatenate([part for *_, one in fits for part in one.score.values()])
    return table
