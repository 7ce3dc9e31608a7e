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
from abuse_acoustics.evaluation.bootstrap import FEWEST_SPEAKERS, pooled, resample
from abuse_acoustics.inference.calibration import FOLDS
from abuse_acoustics.inference.trained import Trained
from abuse_acoustics.models.conditions import ALL

_METRICS = ("uar", "recall", "false_positive_rate", "precision_at_1", "precision_at_10")
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&$~#]")


def score_decisions(
    clips: Mapping[str, list[Clip]], called: Mapping[str, np.ndarray], draws: int
) -> list[dict[str, Any]]:
    """The exported model's own decisions, scored per language and over all."""
    parts = {name: resample(part, called[name][:, None], draws) for name, part in clips.items()}
    parts[ALL] = pooled(parts.values())
    rows = []
    for language, part in parts.items():
        abusive, other, _, false_alarms = (int(counts[0, 0]) for counts in part.counts)
        row = {"language": language, "clips": abusive + other, "false_alarms": false_alarms}
        for metric in _METRICS:
            row |= part.estimate(metric).columns(metric)
        # JSON has no NaN, which is the precision of a model that calls nothing abusive.
        defined = {name: value if value == value else None for name, value in row.items()}
        rows.append(defined | {"too_few": part.units.too_few})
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
        fewest_speakers=FEWEST_SPEAKERS,
    )
    path.write_text(card, "utf-8")
