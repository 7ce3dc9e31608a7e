"""Record how a study's results were made."""

import json
from pathlib import Path
from typing import Any

from abuse_acoustics.common.tables import FORMAT_VERSION


def write_record(
    record: dict[str, Any], notice: str, path: Path, marker: Path | None = None
) -> None:
    """`marker` carries the notice for the tables, which have no place for it."""
    if marker:
        marker.write_text(f"{notice}\n")
    content = {"format_version": FORMAT_VERSION, **({"notice": notice} if notice else {}), **record}
    path.write_text(json.dumps(content, indent=2, ensure_ascii=False) + "\n", "utf-8")
