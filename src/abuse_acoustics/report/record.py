"""Record how a study's results were made."""

import json
from dataclasses import asdict
from pathlib import Path

from abuse_acoustics.common.tables import FORMAT_VERSION
from abuse_acoustics.corpus.record import CorpusRecord
from abuse_acoustics.settings.loading import Settings


def write_record(
    settings: Settings,
    corpus: CorpusRecord,
    versions: dict[str, str],
    notice: str,
    path: Path,
    marker: Path | None = None,
) -> None:
    """`marker` carries the notice for the tables, which have no place for it."""
    if marker:
        marker.write_text(f"{notice}\n")
    record = {"corpus": corpus._asdict(), "settings": asdict(settings), "versions": versions}
    content = {"format_version": FORMAT_VERSION, **({"notice": notice} if notice else {}), **record}
    path.write_text(json.dumps(content, indent=2, ensure_ascii=False) + "\n", "utf-8")
