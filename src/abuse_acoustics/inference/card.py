"""The model card: what the exported model learnt from, how it scores, and where it stops."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import jinja2
import numpy as np

from abuse_acoustics.bundled import ROOT
from abuse_acoustics.check.overview import overview_rows
from abuse_acoustics.common.text import with_interval
from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.evaluation import decisions
from abuse_acoustics.evaluation.estimates import ROUGH_UNDER
from abuse_acoustics.inference.calibration import FOLDS
from abuse_acoustics.inference.trained import Trained

_METRICS = ("uar", "recall", "false_positive_rate", "precision_at_1", "precision_at_10")
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&$~#]")


def score_decisions(
    clips: Mapping[str, list[Clip]], called: Mapping[str, np.ndarray], draws: int
) -> list[dict[str, Any]]:
    """The exported model's own decisions, scored per language and over all."""
    test = [clip for part in clips.values() for clip in part]
    predicted, rows = np.concatenate([called[name] for name in clips]), []
    for found in decisions.score_decisions(test, predicted, [], draws):
        row: dict[str, Any] = {"language": found.language, "clips": found.clips}
        row["false_alarms"] = found.false_positives
        for metric in _METRICS:
            row |= found.intervals[metric].columns(metric)
        # JSON has no NaN, which is the precision of a model that calls nothing abusive.
        defined = {name: value if value == value else None for name, value in row.items()}
        rows.append(defined | {"too_few": found.intervals["uar"].too_few})
    return rows


def write_card(trained: Trained, about: dict[str, Any], clips: list[Clip], path: Path) -> None:
    environment = jinja2.Environment(
        trim_blocks=True,
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: _MARKDOWN.sub(r"\\\g<0>", str(value)),
    )
    template = environment.from_string((ROOT / "resources/model_card.md").read_text("utf-8"))
    card = template.render(
        **about,
        trained=trained,
        training_data=overview_rows(clips),
        metrics=_METRICS,
        with_interval=with_interval,
        folds=FOLDS,
        fewest_speakers=ROUGH_UNDER,
    )
    path.write_text(card, "utf-8")
