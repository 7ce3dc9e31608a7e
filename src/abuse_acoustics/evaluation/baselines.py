"""Models that know only how loud, how full of speech or how long a clip is."""

import pickle
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from abuse_acoustics.common.tables import write_csv
from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.evaluation.cells import Evaluation
from abuse_acoustics.evaluation.columns import (
    named,
    uar_differences,
    unheard_columns,
    unheard_uar,
)
from abuse_acoustics.evaluation.pooling import Outputs, by_condition, evaluated
from abuse_acoustics.evaluation.summary import Evaluations, Recipes, read_evaluations
from abuse_acoustics.features.matrix import Matrices
from abuse_acoustics.models.classifier import Classifier
from abuse_acoustics.models.fitting import ByLanguage, predict_test
from abuse_acoustics.models.model import fit_model
from abuse_acoustics.splits.split import Split

_MEASURES = ["loudness", "speech", "duration"]
# A name lists the measures that its baseline reads.
_PLAIN = {
    "loudness": "Mean loudness",
    "speech": "Amount of speech",
    "loudness+speech": "Loudness with amount of speech",
    "duration": "Clip duration",
}
# A model that adapts to each language also meets baselines that do.
_ADAPTED = "adapted:"
BASELINE_TITLES = _PLAIN | {_ADAPTED + name: f"{title} (adapted)" for name, title in _PLAIN.items()}


def fit_baselines(
    features: list[Path],
    clips: list[Clip],
    splits: list[Split],
    classifier: Classifier,
    resamples: int,
    evaluations: Path,
) -> None:
    """`features` are eGeMAPS's."""
    matrices, found = Matrices(features), {}
    measures = measure(clips, matrices.rows([clip.id for clip in clips]), matrices.names)
    tested = [split for split in splits if split.test]
    rows = [_rows_of(split, measures, clips) for split in tested]
    for name in BASELINE_TITLES:
        outputs = [_predict(name, classifier, *own) for own in zip(tested, rows, strict=True)]
        found[name] = evaluated(by_condition(tested, outputs, clips, [0]), clips, resamples)
    evaluations.write_bytes(pickle.dumps(found))


def compare_with_baselines(
    evaluations: list[Path], recipes: Recipes, baselines: Path, table: Path
) -> None:
    trivial = pickle.loads(baselines.read_bytes())
    write_csv(baseline_table(read_evaluations(evaluations, recipes), recipes, trivial), table)


def measure(clips: Sequence[Clip], egemaps: np.ndarray, names: Sequence[str]) -> pd.DataFrame:
    """What the baselines read, by clip id."""
    features = pd.DataFrame(egemaps.astype(np.float64), [clip.id for clip in clips], names)
    return pd.DataFrame(
        {
            "loudness": features["loudness_sma3_amean"],
            "speech": features["VoicedSegmentsPerSec"] * features["MeanVoicedSegmentLengthSec"],
            "duration": [clip.audio.seconds for clip in clips],
        }
    )


def _rows_of(split: Split, measures: pd.DataFrame, clips: Sequence[Clip]) -> list[ByLanguage]:
    """The measures of the split's train, reference and test clips."""
    languages = pd.Series([clip.language for clip in clips], measures.index)
    parts = (measures.loc[list(ids)] for ids in (split.train, split.reference, split.test))
    return [
        {name: rows[_MEASURES].to_numpy() for name, rows in part.groupby(languages, sort=False)}
        for part in parts
    ]


def _predict(name: str, classifier: Classifier, split: Split, parts: list[ByLanguage]) -> Outputs:
    columns = [_MEASURES.index(one) for one in name.removeprefix(_ADAPTED).split("+")]
    train, reference, test = ({key: rows[:, columns] for key, rows in one.items()} for one in parts)
    scaling = "language" if name.startswith(_ADAPTED) else "train"
    model = fit_model(classifier._replace(standardize=scaling), 0, train, np.array(split.labels))
    score, predicted = predict_test(model, split, test, train, reference)
    return Outputs(score[:, None], predicted[:, None])


def baseline_table(
    models: Evaluations, recipes: Recipes, baselines: Mapping[str, Evaluation]
) -> pd.DataFrame:
    rows = []
    for model, found in models.items():
        names = [name for name in baselines if recipes[model].adapts or name in _PLAIN]
        for condition, mean in found.means.items():
            rivals = {name: baselines[name].means[condition] for name in names}
            best = max(rivals, key=lambda name: rivals[name].uar.value)
            for name, rival in rivals.items():
                overall, unheard = uar_differences(mean, rival)
                rows.append(
                    named(model)
                    | {"condition": condition, "uar": mean.uar.value}
                    | {"baseline": name, "best_baseline": name == best}
                    | rival.uar.interval.columns("baseline_uar")
                    | overall.columns("lead")
                    | {"why": overall.why}
                    | unheard_columns("baseline_uar", unheard_uar(rival))
                    | unheard_columns("lead", unheard)
                )
    return pd.DataFrame(rows)
