"""With folds, the card scores the whole export: it is fitted and calibrated without each fold."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.features.matrix import Matrices
from abuse_acoustics.inference.calibration import decision_rule
from abuse_acoustics.inference.card_scores import CardScores, score_labels
from abuse_acoustics.models.model import fit_model
from abuse_acoustics.models.picks import tuned
from abuse_acoustics.models.recipe import Recipe
from abuse_acoustics.models.selection import ModelName
from abuse_acoustics.splits.split import Split


def label_fold(
    features: list[Path],
    picks: list[Path],
    candidates: dict[ModelName, Recipe],
    split: Split,
    clips: list[Clip],
    seed: int,
    false_positive_rate: float | None,
    labels: Path,
) -> None:
    """`clips` are the split's train clips. With folds the settings name the one candidate."""
    (recipe,), matrices = candidates.values(), Matrices(features)
    train, test = map(matrices.by_language, (split.train, split.test))
    model = fit_model(tuned(recipe.classifier, picks), seed, train, np.array(split.labels))
    rule = decision_rule(model, seed, train, clips, false_positive_rate)
    scores, own = model.predict(model.stacked_inputs(test, train))
    called = own if rule.threshold is None else scores > rule.threshold
    is_voiced = recipe.extractor.is_voiced(np.concatenate(list(test.values())))
    with labels.open("wb") as file:
        np.savez(
            file,
            ids=split.test,
            own=own,
            called=called if is_voiced is None else called & is_voiced,
        )


def pooled_scores(folds: Sequence[Path], clips: Sequence[Clip], resamples: int) -> CardScores:
    parts, by_id = [dict(np.load(path)) for path in folds], {clip.id: clip for clip in clips}
    ids, own, called = (np.concatenate([one[n] for one in parts]) for n in ("ids", "own", "called"))
    return score_labels(called, own, [], [by_id[clip] for clip in ids], resamples)
