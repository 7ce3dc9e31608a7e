"""What drove each wrong decision, by the very model that made it."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from abuse_acoustics.analysis.moments import linear_slopes, moments, named_columns
from abuse_acoustics.analysis.shapley import Explainer
from abuse_acoustics.audio.reading import read_clips
from abuse_acoustics.common.text import number
from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.evaluation.outcomes import read_outcomes
from abuse_acoustics.features.extractors.base import Audio, Extractor
from abuse_acoustics.features.matrix import Matrices
from abuse_acoustics.features.names import readable
from abuse_acoustics.models.fitting import inputs_of
from abuse_acoustics.models.model import fit_model
from abuse_acoustics.models.picks import tuned
from abuse_acoustics.models.recipe import Recipe
from abuse_acoustics.models.selection import ModelName
from abuse_acoustics.splits.split import Split

_SHOWN = 5

Driver = dict[str, object]  # as errors.html shows it


def explain_errors(
    outcomes: Path,
    features: list[Path],
    picks: list[Path],
    split: Split,
    candidates: dict[ModelName, Recipe],
    seed: int,
    most_clips: int,
    root: Path,
    drivers: Path,
) -> None:
    """For the wrong clips that this split tests: under cross-validation, a fold's."""
    found = read_outcomes(outcomes)
    _, classifier, extractor = candidates[found.model]
    matrices = Matrices(features, found.model.feature_set)
    train, test = map(matrices.by_language, (split.train, split.test))
    model = fit_model(tuned(classifier, picks, found.model), seed, train, np.array(split.labels))
    explainer = Explainer(model, centre := model.stacked_inputs(train, train).mean(axis=0))
    surest = found.errors[: explainer.affordable_clips(most_clips, len(split.train))]
    wanted = {clip.id: clip for clip in map(found.clips.__getitem__, surest)}
    places = [place for place, clip in enumerate(split.test) if clip in wanted]
    clips = [wanted[split.test[place]] for place in places]
    inputs = inputs_of(model, test, train)[places]
    shap, named = explainer.values(inputs), named_columns(extractor, matrices.names)
    rows, learnt = (np.concatenate(list(part.values())) for part in (test, train))
    explained: dict[str, list[Driver]] = {clip.id: [] for clip in clips}
    for index, audio in () if extractor.has_named_features else _audio(root, clips, extractor):
        slopes = linear_slopes(model, explainer, centre, inputs[index])
        timeline = extractor.timeline(audio, shap[index], slopes)
        if timeline is not None:
            explained[clips[index].id] = _seconds(timeline, clips[index].audio.seconds)
    for clip, values, row in zip(clips, shap, rows[places], strict=True):
        columns = named if explained[clip.id] else np.arange(len(row))
        explained[clip.id] += _features(matrices.names, columns, values, row, learnt)
    drivers.write_text(json.dumps(explained))


def _audio(root: Path, clips: list[Clip], extractor: Extractor) -> Iterator[tuple[int, Audio]]:
    """Each clip's place in `clips`, and its samples at every rate that the extractor takes."""
    rates = list({part.sample_rate for part in extractor.stored})
    places = {clip.id: place for place, clip in enumerate(clips)}
    for decoded in zip(*(read_clips(root, clips, rate) for rate in rates), strict=True):
        same_clip, samples = zip(*decoded, strict=True)
        yield places[same_clip[0].id], dict(zip(rates, samples, strict=True))


def _seconds(timeline: np.ndarray, seconds: float) -> list[Driver]:
    strongest = sorted(moments(timeline, 0, seconds), key=lambda one: -abs(one[2]))[:_SHOWN]
    return [_driver(f"{start:.1f} to {end:.1f} s", shap) for start, end, shap in strongest]


def _features(
    names: Sequence[str], columns: np.ndarray, shap: np.ndarray, row: np.ndarray, learnt: np.ndarray
) -> list[Driver]:
    def detail(column: int) -> str:
        share = (learnt[:, column] < row[column]).mean()
        return f"{number(row[column], '.3g')}, higher than in {share:.0%} of training clips"

    strongest = columns[np.argsort(-np.abs(shap[columns]), kind="stable")[:_SHOWN]]
    return [_driver(readable(names[n]), shap[n], detail(n)) for n in strongest if shap[n]]


def _driver(name: str, shap: float, detail: str = "") -> Driver:
    return {"name": name, "shap": float(f"{shap:.3g}"), "detail": detail}
