"""Tests of single features need their names, so an openSMILE set stands in for an encoder."""

from pathlib import Path

from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.features.matrix import LanguageRows, Matrices
from abuse_acoustics.features.names import set_title
from abuse_acoustics.models.selection import selected

# For each feature set that may be chosen, the one that is tested: itself, or its stand-in.
TestedSets = dict[str, str]


def rows_to_test(
    features: list[Path], selection: list[Path], tested_sets: TestedSets, clips: list[Clip]
) -> list[LanguageRows]:
    return Matrices(features, tested_sets[_chosen_set(selection, tested_sets)]).languages(clips)


def why_not_compared(selection: list[Path], tested_sets: TestedSets) -> str:
    """Empty where SHAP and the tests are about the same features."""
    chosen = _chosen_set(selection, tested_sets)
    if tested_sets[chosen] == chosen:
        return ""
    return (
        "An encoder's features have no names. So the Mann-Whitney tests and effect sizes are "
        f"those of {set_title(tested_sets[chosen])}, and their comparison with SHAP is left out."
    )


def _chosen_set(selection: list[Path], tested_sets: TestedSets) -> str:
    model = selected(selection)
    return model.feature_set if model else next(iter(tested_sets))
