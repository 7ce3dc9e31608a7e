"""Tell which column plays which role: by its usual name, or by the setting `columns`."""

import re
from collections.abc import Callable, Mapping, Sequence
from operator import itemgetter
from typing import NamedTuple

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.corpus.names import listed, setting, whole

# Each role's names; where a table has several, the first one wins.
USUAL_NAMES = {
    "file": (
        *("file", "filename", "path", "filepath", "audiofile", "audiofilename", "audiopath"),
        *("audiofilepath", "wavfile", "wavpath", "audio", "wav"),
    ),
    "language": ("language", "lang", "locale"),
    "label": ("label", "class"),
    "split": ("split", "partition", "subset", "set", "datasplit", "splitname", "traintest"),
    "speaker": (
        *("speaker", "speakerid", "clientid", "speakername", "spk", "spkid", "spkr", "spkrid"),
        *("talker", "talkerid", "actor", "actorid", "participant", "participantid"),
        *("subjectid", "subject", "userid"),
    ),
    # Not StartTime and the like, which clips that are already cut often keep from their source.
    "start": ("start",),
    "end": ("end",),
}
_ROLES = {name: role for role, names in USUAL_NAMES.items() for name in names}
_FIELD = re.compile(r"\{([^{}]+)\}")

Chosen = Mapping[str, str | None]  # role -> a column, a template of columns, or None for none


class Column(NamedTuple):
    name: str
    place: int | None  # None for a template
    read: Callable[[Sequence[str]], str]


def plain(header_cell: str) -> str:
    return "".join(filter(str.isalnum, header_cell.casefold()))


def usual_role(header_cell: str) -> str | None:
    return _ROLES.get(plain(header_cell))


def role_finder(chosen: Chosen) -> Callable[[str], str | None]:
    named = {
        plain(name): role
        for role, typed in chosen.items()
        if typed
        for name in (typed, *_FIELD.findall(typed))
        if plain(name)
    }
    return lambda cell: named.get(plain(cell)) or usual_role(cell)


def locate(table: str, header: list[str], chosen: Chosen) -> dict[str, Column]:
    """The column of each role that has one."""
    turned_off = [not chosen[role] for role in ("start", "end") if role in chosen]
    if turned_off == [True]:  # One null is enough to turn segments off.
        chosen = {**chosen, "start": None, "end": None}
    columns = {role: _chosen(table, header, role, typed) for role, typed in chosen.items() if typed}
    taken = {column.place for column in columns.values()}
    free = {plain(cell) for index, cell in enumerate(header) if index not in taken}
    for role, names in USUAL_NAMES.items():
        if role not in chosen and (name := next((n for n in names if n in free), None)):
            index = _only(table, name, [i for i, cell in enumerate(header) if plain(cell) == name])
            columns[role] = Column(header[index], index, itemgetter(index))
    if len(times := columns.keys() & {"start", "end"}) == 1:
        [found], [lacking] = times, {"start", "end"} - times
        raise InputError(
            f"{table} has a column for '{found}' and none for '{lacking}'. Name it with "
            f"{setting('columns', {**chosen, lacking: 'COLUMN'})}, or read whole files with "
            f"{setting('columns', {**chosen, 'start': None, 'end': None})}."
        )
    return {role: columns[role] for role in USUAL_NAMES if role in columns}


def lacking_error(
    table: str, header: list[str], rows: list[list[str]], roles: list[str], chosen: Chosen
) -> InputError:
    guesses = {role: _likeliest(role, header, rows) for role in roles}
    message = (
        f"{table} lacks the column {' and '.join(map(repr, roles))} ({_found(header)}). "
        f"Name yours, as in {setting('columns', {**chosen, **guesses})}."
    )
    if guesses.get("file") == "COLUMN":
        message += ' A file\'s name may be made of several, as in "{talk}_{turn}.wav".'
    return InputError(message)


def _likeliest(role: str, header: list[str], rows: list[list[str]]) -> str:
    """Only to suggest: paths end in a suffix, and classes are words that repeat."""
    for index, name in enumerate(header):
        values = {row[index] for row in rows[:1000]} - {""}
        if not values or not name or usual_role(name):
            continue
        if role == "file" and all(re.search(r"\.[A-Za-z]\w{1,3}$", one) for one in values):
            return name
        repeats = 1 < len(values) <= min(20, len(rows) // 2)
        if role == "label" and repeats and not any(one[0].isdigit() for one in values):
            return name
    return "COLUMN"


def _chosen(table: str, header: list[str], role: str, typed: str) -> Column:
    def index_of(name: str) -> int:
        places = [i for i, cell in enumerate(header) if cell == name] or [
            i for i, cell in enumerate(header) if plain(cell) and plain(cell) == plain(name)
        ]
        if not places:
            raise InputError(
                f"Setting 'columns.{role}': {table} has no column '{name}' ({_found(header)})."
            )
        return _only(table, name, places)

    parts = _FIELD.split(typed)
    if typed in header or len(parts) == 1:
        index = index_of(typed)
        return Column(header[index], index, itemgetter(index))
    indices, texts = list(map(index_of, parts[1::2])), parts[2::2]

    def fill(cells: Sequence[str]) -> str:
        if not all(values := [whole(cells[index]) for index in indices]):
            return ""
        return parts[0] + "".join(value + text for value, text in zip(values, texts, strict=True))

    return Column(typed, None, fill)


def _only(table: str, name: str, places: list[int]) -> int:
    if len(places) > 1:
        raise InputError(f"{table} has two columns named '{name}'. Remove or rename one.")
    return places[0]


def _found(header: list[str]) -> str:
    return f"columns found: {listed((repr(cell[:40]) for cell in header), 20) or 'none'}"
