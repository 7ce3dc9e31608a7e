"""Models that know only how loud, how full of speech or how long a clip is."""

import pickle
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from abuse_acoustics.common.tables import write_csv
from abuse_acoustics.corpus.clips import TEST, TRAIN, Clip
from abuse_acoustics.evaluation.cells import Evaluation, Predictions, evaluate
from abuse_acoustics.evaluation.columns import (
    Pair,
    named,
    uar_differences,
    unheard_columns,
    unheard_uar,
)
from abuse_acoustics.evaluation.leakage import left_out_ids
from abuse_acoustics.evaluation.scores import clips_of
from abuse_acoustics.evaluation.summary import Evaluations, Recipes, read_evaluations
from abuse_acoustics.features.language import LanguageRows
from abuse_acoustics.models.classifier import LOGISTIC, Classifier
from abuse_acoustics.models.conditions import conditions, summary_cells
from abuse_acoustics.models.model import fit_model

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
# Balanced, or uneven classes would make a weak feature look useless and flatter the model.
_PARAMS = {"class_weight": "balanced"}


def fit_baselines(egemaps: list[LanguageRows], resamples: int, evaluations: Path) -> None:
    clips = [clip for language in egemaps for clip in language.clips]
    measures = pd.concat(measure(part.clips, part.read(), part.names()) for part in egemaps)
    languages, found = [language.language for language in egemaps], {}
    for name in BASELINE_TITLES:
        predictions = {
            condition.name: predict_baseline(
                name,
                measures,
                clips_of(clips, TRAIN, condition.train),
                clips_of(clips, TEST, condition.tested),
                clips_of(clips, TRAIN, condition.tested),
                condition.tests,
            )
            for condition in conditions(languages)
        }
        found[name] = evaluate(
            predictions, summary_cells(languages), left_out_ids(clips), resamples
        )
    evaluations.write_bytes(pickle.dumps(found))


def compare_with_baselines(
    evaluations: dict[Pair, Path], recipes: Recipes, baselines: Path, table: Path
) -> None:
    trivial = pickle.loads(baselines.read_bytes())
    write_csv(baseline_table(read_evaluations(evaluations), recipes, trivial), table)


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


def predict_baseline(
    name: str,
    measures: pd.DataFrame,
    train: Sequence[Clip],
    test: Sequence[Clip],
    reference: Sequence[Clip],
    test_sets: Mapping[str, Sequence[str]],
) -> Predictions:
    """Clips come ordered by language. `reference` is unlabelled audio of the tested languages."""
    values = measures[name.removeprefix(_ADAPTED).split("+")].to_numpy()

    def by_language(clips: Sequence[Clip]) -> dict[str, np.ndarray]:
        rows = values[measures.index.get_indexer([clip.id for clip in clips])]
        languages = [clip.language for clip in clips]
        of_row = np.array(languages)
        return {language: rows[of_row == language] for language in dict.fromkeys(languages)}

    scaling = "language" if name.startswith(_ADAPTED) else "train"
    labels = np.array([clip.abusive for clip in train])
    model = fit_model(Classifier(LOGISTIC, _PARAMS, scaling), 0, by_language(train), labels)
    score, predicted = model.predict(
        model.stacked_inputs(by_language(test), by_language(reference))
    )
    return Predictions(train, test, test_sets, [0], score[:, None], predicted[:, None])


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
