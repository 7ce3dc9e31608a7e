"""The columns that tell, in an output table, which clip a row is about."""

from collections.abc import Iterable, Sequence
from typing import Any

from abuse_acoustics.corpus.clips import Clip

ORIGINAL_CLASS = "original_class"
_OURS = (
    *("file", "start", "end", "language", "label", "split", "speaker", ORIGINAL_CLASS),
    *("status", "note", "seconds", "sample_rate", "format", "audio_digest"),
)


def describing_columns(
    clips: Sequence[Clip], taken: Iterable[str] = (), carried: bool = True
) -> dict[str, list[Any]]:
    """`file`; `start` and `end` if some clip is a segment; then, if `carried`, the original class
    and the table's other columns, as text.

    One of those that is named like ours, or like one in `taken`, gets `table_` before its name.

    >>> describing_columns([Clip("a.wav", "Odia", True, other_columns=(("Note", "loud"),))])
    {'file': ['a.wav'], 'table_Note': ['loud']}
    """
    columns: dict[str, list[Any]] = {"file": [clip.file for clip in clips]}
    if any(clip.start is not None for clip in clips):
        columns |= {"start": [clip.start for clip in clips], "end": [clip.end for clip in clips]}
    if not carried:
        return columns
    if any(clip.original_class for clip in clips):
        columns[ORIGINAL_CLASS] = [clip.original_class for clip in clips]
    others = [dict(clip.other_columns) for clip in clips]
    typed_names = dict.fromkeys(name for cells in others for name in cells)
    reserved = {name.casefold() for name in (*_OURS, *taken)}
    for typed in typed_names:
        name = typed
        while name.casefold() in reserved or (name != typed and name in typed_names | columns):
            name = f"table_{name}"
        columns[name] = [cells.get(typed, "") for cells in others]
    return columns
