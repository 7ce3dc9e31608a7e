"""Turn the rows of label tables into clips, collecting every problem on the way."""

import os
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.corpus.clips import SPLITS, Clip, Corpus, Finding
from abuse_acoustics.corpus.layouts import LabelTable, find_tables, relative_file
from abuse_acoustics.corpus.sheets import Row, read_rows

_KNOWN_LABELS = {
    **dict.fromkeys(("yes", "1", "1.0", "true", "abusive"), True),
    **dict.fromkeys(("no", "0", "0.0", "false"), False),
    **dict.fromkeys(("non-abusive", "non_abusive", "non abusive", "nonabusive"), False),
}
_RESERVED_LANGUAGES = ("all", "others")
_LONGEST_LANGUAGE_BYTES = 60  # it has to fit in file names
_LEAVE_OUT = "skip"


def read_corpus(
    source: Path, positive_label: str | None = None, assign_splits: Mapping[str, str] | None = None
) -> Corpus:
    """Read a manifest or an ADIMA folder. No audio file is opened."""
    source = Path(os.path.abspath(source.expanduser()))
    root, tables = find_tables(source)
    corpus = Corpus(source, root)
    splits = {_fold(name): split for name, split in (assign_splits or {}).items()}
    splits = {split: split for split in SPLITS} | splits
    rows = [
        row
        for table in tables
        for row in _rows_of(table, corpus)
        if splits.get(_fold(row.cells.get("split", ""))) != _LEAVE_OUT
    ]
    if not rows and not corpus.problems:
        raise InputError(f"{source} holds no labels: there is no row below the header.")
    labels = _label_values((row.cells["label"] for row in rows), positive_label)
    languages = _usual_spellings(row.cells["language"] for row in rows)
    speakers = _usual_spellings(row.cells.get("speaker", "") for row in rows)

    clips: dict[str, Clip] = {}
    for row in rows:
        cells = row.cells
        if problems := _row_problems(row, labels, splits):
            corpus.problems += problems
            corpus.rows.setdefault(cells["file"], row.where)
            continue
        clip = Clip(
            cells["file"],
            languages[cells["language"]],
            labels[_fold(cells["label"])],
            splits[_fold(cells["split"])] if "split" in cells else "",
            speakers[cells.get("speaker", "")],
        )
        corpus.rows.setdefault(clip.file, row.where)
        if (first := clips.setdefault(clip.file, clip)) != clip:
            what = f"{clip.file} {_disagreement(first, clip)} (see {corpus.rows[clip.file]})"
            corpus.problems.append(Finding(row.where, what, "Keep one of the two rows"))
    corpus.clips = sorted(clips.values(), key=lambda clip: (clip.language, clip.file))
    return corpus


def _rows_of(table: LabelTable, corpus: Corpus) -> list[Row]:
    required = [name for name in ("file", "language", "label") if name not in table.given]
    try:
        rows = list(read_rows(table.path, required))
    except (InputError, OSError) as error:
        if not table.given:
            raise InputError(str(error)) from None
        # One of ADIMA's twenty tables: the others are still worth checking.
        corpus.problems.append(Finding(table.path.name, str(error).rstrip("."), "Fix this table"))
        return []
    for row in rows:
        row.cells.update(table.given)
        if row.cells["file"]:
            row.cells["file"] = relative_file(row.cells["file"], table.audio_folder, corpus.root)
    return rows


def _row_problems(row: Row, labels: dict[str, bool], splits: dict[str, str]) -> list[Finding]:
    if row.surplus:
        what = "has more cells than the header"
        return [Finding(row.where, what, "Put quotes around a cell that holds the delimiter")]
    cells = row.cells
    found = [
        (f"the {column} is empty", "Fill it in, or remove the row")
        for column in ("file", "language", "label", "split")
        if cells.get(column) == ""
    ]
    label, language, split = cells["label"], cells["language"], cells.get("split")
    if label and _fold(label) not in labels:
        remedy = (
            "Use Yes/No, 1/0, true/false or abusive/non-abusive; for another pair, "
            "name the abusive one with the setting positive_label"
        )
        found.append((f"unknown label '{label}'", remedy))
    if split and _fold(split) not in splits:
        remedy = f"Use train or test, or set assign_splits='{{{split}: train}}' (or test, or skip)"
        found.append((f"unknown split '{split}'", remedy))
    if _fold(language) in _RESERVED_LANGUAGES:
        found.append((f"'{language}' names a test set, not a language", "Rename the language"))
    if len(language.encode()) > _LONGEST_LANGUAGE_BYTES:
        found.append((f"the language '{language[:20]}…' has too long a name", "Shorten it"))
    return [Finding(row.where, what, remedy) for what, remedy in found]


def _label_values(typed: Iterable[str], positive_label: str | None) -> dict[str, bool]:
    if positive_label is None:
        return _KNOWN_LABELS
    counts = Counter(map(_fold, filter(None, typed)))
    positive = _fold(positive_label)
    if positive not in counts:
        found = ", ".join(repr(label) for label, _ in counts.most_common(10))
        raise InputError(f"No row has the positive_label '{positive_label}'. Labels: {found}.")
    # Only the commonest other label is negative, so that a slip of the finger is reported.
    others = sorted(counts.keys() - {positive}, key=lambda label: (-counts[label], label))
    return {positive: True} | dict.fromkeys(others[:1], False)


def _usual_spellings(typed: Iterable[str]) -> dict[str, str]:
    """Map each name to its commonest spelling, whatever the order of the rows."""
    counts = Counter(typed)
    usual: dict[str, str] = {}
    for name in sorted(counts, key=lambda name: (-counts[name], name)):
        usual.setdefault(_fold(name), _tidy(name))
    return {name: usual[_fold(name)] for name in counts}


def _disagreement(first: Clip, second: Clip) -> str:
    if first.abusive != second.abusive:
        return "has two labels"
    if first.split != second.split:
        return "is in both splits"
    return "has two languages" if first.language != second.language else "has two speakers"


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split()))


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", _tidy(text)).casefold()
