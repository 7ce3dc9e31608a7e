"""The model card: what the exported model learnt from, how it scores, and where it stops."""

import re
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

import jinja2

from abuse_acoustics.bundled import ROOT
from abuse_acoustics.check.overview import overview_rows
from abuse_acoustics.common.files import replacing
from abuse_acoustics.common.text import capitalised, counted, listed, with_interval
from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.inference.card_scores import METRICS, CardScores, against_chance
from abuse_acoustics.inference.exported import ExportedModel
from abuse_acoustics.inference.folder import CARD
from abuse_acoustics.splits.links import holds_out_speakers

_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&$~#]")


class Origin(NamedTuple):
    """The study that a model comes from."""

    title: str
    notice: str
    corpus: dict[str, Any]  # with its name and digest
    seed: int
    false_positive_rate: float | None
    class_name: str = "abusive"  # an adjective for the positive class
    folds: int = 0  # that its scores were cross-validated in
    searched: dict[str, list[Any]] | None = None  # the values that its parameters were picked from


def write_card(
    exported: ExportedModel,
    origin: Origin,
    train_clips: list[Clip],
    test_clips: list[Clip],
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
    negatives = sum(not clip.abusive for clip in train_clips)
    card = template.render(
        **origin._asdict(),
        classifier=exported.model.classifier,
        audio=exported.audio,
        rule=exported.rule,
        width=len(exported.names),
        weights_digest=weights_digest,
        scores=scores,
        against_chance=against_chance,
        not_shown=[row["language"] for row in scores.leading if against_chance(row) != "better"],
        training_data=overview_rows(train_clips),
        untrained_languages=sorted(_languages(test_clips) - _languages(train_clips)),
        abusive_proportion=1 - negatives / len(train_clips),
        negatives=negatives,
        holds_out_speakers=holds_out_speakers(train_clips),
        has_one_class_speakers=_most_speakers_have_one_class(train_clips + test_clips),
        lacks_speakers=not all(clip.speaker for clip in train_clips + test_clips),
        metrics=METRICS,
        with_interval=with_interval,
        counted=counted,
        capitalised=capitalised,
        listed=listed,
    )
    with replacing(folder / CARD) as scratch:
        scratch.write_text(card, "utf-8")


def _languages(clips: list[Clip]) -> set[str]:
    return {clip.language for clip in clips}


def _most_speakers_have_one_class(clips: list[Clip]) -> bool:
    classes = defaultdict(set)
    for clip in clips:
        if clip.speaker:
            classes[clip.speaker].add(clip.abusive)
    return sum(len(found) == 1 for found in classes.values()) > len(classes) / 2
