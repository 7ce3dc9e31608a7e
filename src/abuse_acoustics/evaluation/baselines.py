"""Models that know only how loud, how full of speech or how long a clip is."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd

from abuse_acoustics.common.tables import write_csv
from abuse_acoustics.corpus.clips import TEST, TRAIN
from abuse_acoustics.evaluation.scores import Evaluation, evaluate, split_outcome
from abuse_acoustics.evaluation.summary import Pair, named, read_evaluations
from abuse_acoustics.features.language import LanguageRows
from abuse_acoustics.models.classifier import LOGISTIC, Classifier
from abuse_acoustics.models.conditions import conditions
from abuse_acoustics.models.model import fit_model

# A name lists the measures that its baseline reads.
BASELINE_TITLES = {
    "loudness": "Mean loudness",
    "speech": "Amount of speech",
    "loudness+speech": "Loudness with amount of speech",
    "duration": "Clip duration",
}
# Balanced, or uneven classes would make a weak feature look useless and flatter the model.
_CLASSIFIER = Classifier(LOGISTIC, {"class_weight": "balanced"}, standardize="train")


def fit_baselines(egemaps: list[LanguageRows], draws: int, evaluations: Path) -> None:
    measures = {language.language: _measures(language) for language in egemaps}
    clips = {language.language: language.of_split(TEST) for language in egemaps}
    found = {}
    for baseline in BASELINE_TITLES:
        columns, outcomes = baseline.split("+"), {}
        for condition in conditions(list(clips)):
            train = pd.concat(measures[name].loc[[TRAIN]] for name in condition.train)
            test = pd.concat(measures[name].loc[[TEST]] for name in condition.tested)
            rows = {"": train[columns].to_numpy()}
            model = fit_model(_CLASSIFIER, 0, rows, train["abusive"].to_numpy())
            decided = model.predict(model.inputs(test[columns].to_numpy()))
            outcomes[condition.name] = {0: split_outcome(*decided, condition, clips)}
        found[baseline] = evaluate(outcomes, clips, draws)
    evaluations.write_bytes(pickle.dumps(found))


def compare_with_baselines(evaluations: dict[Pair, Path], baselines: Path, table: Path) -> None:
    trivial: dict[str, Evaluation] = pickle.loads(baselines.read_bytes())
    rows = []
    for model, found in read_evaluations(evaluations).items():
        for condition, uar in found.uar.items():
            rivals = {name: baseline.uar[condition] for name, baseline in trivial.items()}
            best = max(rivals, key=lambda name: rivals[name].value)
            rows += [
                named(model)
                | {"condition": condition, "uar": uar.value}
                | {"baseline": name, "best_baseline": name == best}
                | rival.columns("baseline_uar")
                | uar.lead_columns(rival)
                for name, rival in rivals.items()
            ]
    write_csv(pd.DataFrame(rows), table)


def _measures(language: LanguageRows) -> pd.DataFrame:
    features = pd.DataFrame(language.read().astype(np.float64), columns=language.names())
    voiced_share = features["VoicedSegmentsPerSec"] * features["MeanVoicedSegmentLengthSec"]
    return pd.DataFrame(
        {
            "loudness": features["loudness_sma3_amean"],
            "speech": voiced_share,
            "duration": [clip.audio.seconds for clip in language.clips],
            "abusive": language.abusive(),
            "split": [clip.split for clip in language.clips],
        }
    ).set_index("split")
