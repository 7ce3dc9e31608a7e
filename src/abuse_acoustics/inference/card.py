"""The model card: what the exported model learnt from, how it scores, and where it stops."""

import math
import re
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

import jinja2

from abuse_acoustics.bundled import ROOT
from abuse_acoustics.check.overview import overview_rows
from abuse_acoustics.common.files import replacing
from abuse_acoustics.common.text import counted, with_interval
from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.evaluation.bootstrap import FEWEST_SPEAKERS
from abuse_acoustics.evaluation.metrics import CHANCE
from abuse_acoustics.inference.card_scores import METRICS, CardScores
from abuse_acoustics.inference.exported import ExportedModel
from abuse_acoustics.inference.folder import CARD
from abuse_acoustics.inference.held_out import holds_out_speakers

_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&$~#]")


class Origin(NamedTuple):
    """The study that a model comes from."""

    title: str
    notice: str
    corpus: dict[str, Any]  # with its name and digest
    seed: int
    false_positive_rate: float | None


def write_card(
    exported: ExportedModel,
    origin: Origin,
    train_clips: list[Clip],
    scores: CardScores,
    weights_digest: str,
    folder: Path,
) -> None:
    environment = jinja2.Environment(
        trim_blocks=True,
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: _MARKDOWN.sub(r"\\\g<0>", str(value)),
    )
    template = environment.from_string((ROOT / "resources/model_card.md").read_text("utf-8"))
    train_speakers = {clip.speaker for clip in train_clips} - {""}
    negatives = sum(not clip.abusive for clip in train_clips)
    card = template.render(
        **origin._asdict(),
        classifier=exported.model.classifier,
        audio=exported.audio,
        rule=exported.rule,
        width=len(exported.names),
        weights_digest=weights_digest,
        scores=scores,
        test_scores=scores.as_json(),
        standing={row["language"]: _against_chance(row) for row in scores.rows},
        training_data=overview_rows(train_clips),
        abusive_proportion=1 - negatives / len(train_clips),
        negatives=negatives,
        holds_out_speakers=holds_out_speakers(train_clips),
        has_one_class_speakers=_most_speakers_have_one_class(train_clips + scores.clips),
        lacks_speakers=not all(clip.speaker for clip in train_clips + scores.clips),
        clips_of_known_voices=sum(clip.speaker in train_speakers for clip in scores.clips),
        metrics=METRICS,
        with_interval=with_interval,
        counted=counted,
        fewest_speakers=FEWEST_SPEAKERS,
    )
    with replacing(folder / CARD) as scratch:
        scratch.write_text(card, "utf-8")


def _against_chance(row: dict[str, Any]) -> str:
    if row["uar"] <= CHANCE:
        return "no better"
    if math.isnan(row["uar_low"]):
        return "unknown"
    return "better" if row["uar_low"] > CHANCE else "unclear"


def _most_speakers_have_one_class(clips: list[Clip]) -> bool:
    classes = defaultdict(set)
    for clip in clips:
        if clip.speaker:
            classes[clip.speaker].add(clip.abusive)
    return sum(len(found) == 1 for found in classes.values()) > len(classes) / 2
