"""The page on which to hear the chosen model's wrong clips."""

import json
from collections import ChainMap
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from abuse_acoustics.common.tables import read_csv
from abuse_acoustics.corpus.describing import ORIGINAL_CLASS
from abuse_acoustics.evaluation.outcomes import Outcomes, read_outcomes
from abuse_acoustics.models.titles import model_title
from abuse_acoustics.report.error_audio import shard_of
from abuse_acoustics.report.templates import rendered


def write_error_page(
    outcomes: Path,
    errors: Path,
    drivers: list[Path],
    audio: list[str],
    corpus_name: str,
    class_name: str,
    notice: str,
    page: Path,
) -> None:
    """`audio` holds the shards' paths, as seen from the page."""
    explained = dict(ChainMap(*(json.loads(path.read_bytes()) for path in drivers)))
    words = {"corpus_name": corpus_name, "class_name": class_name, "notice": notice}
    html = errors_html(read_outcomes(outcomes), read_csv(errors), explained, audio, **words)
    page.write_text(html, "utf-8")


def errors_html(
    outcomes: Outcomes,
    table: pd.DataFrame,
    drivers: Mapping[str, Any],
    audio: Sequence[str],
    **words: str,
) -> str:
    """`table` is errors.csv, and `drivers` go by clip id."""
    errors = []
    for place, row in zip(outcomes.errors, table.to_dict("records"), strict=True):
        clip = outcomes.clips[place]
        others = [(ORIGINAL_CLASS.replace("_", " "), clip.original_class), *clip.other_columns]
        errors.append(
            {name: row[name] for name in ("error", "score", "margin", "models_wrong", "seconds")}
            | {"id": clip.id, "language": clip.language, "speaker": clip.speaker}
            | {"positive": clip.abusive, "others": [pair for pair in others if pair[1]]}
            | {"drivers": drivers.get(clip.id), "shard": shard_of(outcomes, place, len(audio))}
        )
    models = int(table["models"].max()) if errors else 0
    return rendered(
        "resources/errors.html",
        styles="resources/page.css",
        script="resources/errors.js",
        model=model_title(*outcomes.model),
        tested=len(outcomes.clips),
        threshold=outcomes.threshold,
        audio_folder=Path(audio[0]).parent.name,
        data={"errors": errors, "audio": audio, "models": models, "className": words["class_name"]},
        **words,
    )
