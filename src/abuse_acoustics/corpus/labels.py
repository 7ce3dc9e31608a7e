"""Turn a corpus's rows into clips. Each row is used, is left out or has a problem."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.corpus.classes import WITHHELD, sort_labels
from abuse_acoustics.corpus.clips import WHOLE, Clip, Corpus, Finding, Place, clip_id, corpus_name
from abuse_acoustics.corpus.columns import plain
from abuse_acoustics.corpus.layouts import read_rows
from abuse_acoustics.corpus.names import fold, setting, tidy, usual_spellings
from abuse_acoustics.corpus.rows import SKIP, Reading, Row
from abuse_acoustics.corpus.times import FORMS, BadTime, has_decimal_commas, read_span

_RESERVED_LANGUAGES = ("all", "others")
_LONGEST_LANGUAGE_BYTES = 60  # it has to fit in file names
# A failed formula, in any language; a column too narrow; a long id cut to 1.23457E+11.
_SPOILT = re.compile(r"#(N/[AD]|NV|[^\W\d][\w/ ¡¿]*[!?]|[¡¿].*|#+)|Err:\d{3}|\d[.,]\d+E\+\d\d")
_NOT_UTF8 = re.compile("[\ud800-\udfff]")
_START_NAMES = re.compile(r"start|begin|onset|offset|from|tmin")
_END_NAMES = re.compile(r"end|stop|offset|^to$|tmax")


def read_corpus(source: Path, **settings: Any) -> Corpus:
    """Read a corpus in any layout, with the fields of `Reading`. No audio file is opened."""
    source, reading = Path(os.path.abspath(source.expanduser())), Reading(**settings)
    if not source.is_file() and not source.is_dir():
        raise InputError(f"The corpus {source} does not exist. Give its folder or its table.")
    corpus = Corpus(source, (source.parent if source.is_file() else source).resolve())
    rows = read_rows(corpus, reading)
    if not rows and not corpus.problems and not corpus.left_out:
        raise InputError(f"{source} holds no labels: there is no row below the header.")
    _ClipMaker(corpus, reading, rows).add_all()
    if not corpus.clips and not corpus.problems:
        raise InputError(f"Every row of {source} is left out: {', '.join(corpus.left_out)}.")
    return corpus


class _ClipMaker:
    def __init__(self, corpus: Corpus, reading: Reading, rows: list[Row]) -> None:
        self._corpus, self._reading = corpus, reading
        splits = {row.cells.get("split", "") for row in rows}
        self._sides = {split: reading.side_of(split) for split in splits}
        self._rows = []
        for row in rows:
            if self._sides[split := row.cells.get("split", "")] == SKIP:
                corpus.left_out[f"split '{split}' is skipped"] += 1
            else:
                self._rows.append(row)
        self._classes = sort_labels(
            (label for label in self._column("label") if not _SPOILT.fullmatch(label)),
            reading.positive_label if self._rows else None,
            reading.negative_label if self._rows else None,
        )
        self._languages = usual_spellings(self._column("language"))
        self._speakers = usual_spellings(self._column("speaker"))
        self._decimal_commas = has_decimal_commas([*self._column("start"), *self._column("end")])
        # Where one table has such a column and another has not, those rows lack something.
        optional = ["language", "speaker", *(["split"] if reading.needs_split else [])]
        self._needed = ["file", "label"]
        self._needed += [role for role in optional if any(role in r.cells for r in self._rows)]
        self._only_language = _only_language(corpus.source)
        self._clips: dict[str, Clip] = {}

    def add_all(self) -> None:
        corpus = self._corpus
        for row in self._rows:
            if reason := self._reason_to_leave_out(row):
                corpus.left_out[reason] += 1
            else:
                self._add(row)
        corpus.clips = sorted(
            self._clips.values(), key=lambda c: (c.language, c.file, c.start or 0, c.end or 0)
        )
        if "language" not in self._needed:
            corpus.understood.append(f"Language: none is given, so all is {self._only_language}")
        positive, negative = self._classes.named(True), self._classes.named(False)
        if positive or negative:
            corpus.understood.append(
                f"Positive labels: {positive or 'none'}. Negative labels: {negative or 'none'}"
            )
        if "speaker" not in self._needed:
            corpus.understood.append("Speakers: unknown. The setting columns can name their column")

    def _column(self, role: str) -> Iterator[str]:
        return (row.cells.get(role, "") for row in self._rows)

    def _reason_to_leave_out(self, row: Row) -> str | None:
        label, reading = row.cells.get("label", ""), self._reading
        if row.problems or fold(label) in self._classes.of or _SPOILT.fullmatch(label):
            return None
        if label:
            reason = f"label '{self._classes.spellings[fold(label)]}' is in neither class"
            return reason if self._classes.leaves_out_others else None
        # A column such as gender was not made to be the label, and need not be full.
        is_picked = reading.positive_label and reading.columns.get("label")
        return "the label is empty" if reading.negative_label or is_picked else None

    def _add(self, row: Row) -> None:
        corpus, cells = self._corpus, row.cells
        problems = list(row.problems or self._problems(row))
        file, label, span = cells["file"], fold(cells.get("label", "")), WHOLE
        try:
            span = read_span(cells.get("start", ""), cells.get("end", ""), self._decimal_commas)
            if file and not row.problems:
                corpus.rows.setdefault(clip_id(file, span), Place(row.where, file, span))
        except BadTime as error:
            problems.append(Finding(row.where, error.args[0], FORMS, error.args[1]))
        has_language = "language" in self._needed
        language = self._languages[cells.get("language", "")]
        language = language if has_language else self._only_language
        split, positive = self._sides[cells.get("split", "")] or "", self._classes.of.get(label)
        if not problems and positive is not None:
            original = self._classes.spellings[label] if self._reading.positive_label else ""
            clip = Clip(
                *(file, language, positive, split, self._speakers[cells.get("speaker", "")]),
                start=span[0],
                end=span[1],
                original_class=original,
                other_columns=row.others,
            )
            self._refuse_other_class_folder(row, clip)
            if (first := self._clips.setdefault(clip.id, clip)) is clip:
                return
            if not (problems := list(self._conflicts(row, first, clip))):
                # Whichever row comes first, the clip is the same.
                self._clips[clip.id] = min(first, clip)
                corpus.left_out["repeats another row's clip"] += 1
                return
        corpus.problems += problems
        corpus.faulty[language, split, positive] += 1

    def _problems(self, row: Row) -> Iterator[Finding]:
        where, cells = row.where, row.cells
        for role in self._needed:
            if not (cell := cells.get(role)):
                yield Finding(where, f"the {role} is empty", self._remedy_for_empty(role))
            elif _SPOILT.fullmatch(cell):
                what, cause = f"the {role} is {cell}", f"a spreadsheet spoilt the {role}"
                yield Finding(where, what, "A spreadsheet wrote that: restore the value", cause)
        if _NOT_UTF8.search(cells["file"]):
            where = os.fsencode(where).decode(errors="backslashreplace")
            yield Finding(where, "the file's name is not UTF-8", "Rename it")
        label, language, split = (cells.get(role, "") for role in ("label", "language", "split"))
        if label == WITHHELD and label not in self._classes.of:
            skipped = setting("assign_splits", {**self._reading.assign_splits, split: SKIP})
            remedy = f"Leave the split out with {skipped}" if split else "Remove the row"
            yield Finding(where, f"the label is withheld as '{WITHHELD}'", remedy)
        elif label and fold(label) not in self._classes.of and not _SPOILT.fullmatch(label):
            yield Finding(where, f"unknown label '{label}'", self._classes.remedy, "unknown label")
        if split and not self._sides[split] and self._reading.needs_split:
            assigned = setting("assign_splits", {**self._reading.assign_splits, split: "train"})
            remedy = f"Use train or test, or set {assigned} (or test, or skip)"
            yield Finding(where, f"unknown split '{split}'", remedy)
        if fold(language) in _RESERVED_LANGUAGES:
            what = f"'{language}' names a test set, not a language"
            yield Finding(where, what, "Rename the language")
        if len(os.fsencode(language)) > _LONGEST_LANGUAGE_BYTES:
            what = f"the language '{language[:20]}…' has too long a name"
            yield Finding(where, what, "Shorten it")

    def _remedy_for_empty(self, role: str) -> str:
        if role != "speaker":
            return "Fill it in, or remove the row"
        without = setting("columns", {**self._reading.columns, "speaker": None})
        return f"Name every row's speaker, or none can be kept to one split; or set {without}"

    def _conflicts(self, row: Row, first: Clip, clip: Clip) -> Iterator[Finding]:
        see = f"(see {self._corpus.rows[clip.id].where})"
        differing = [name for name, _ in sorted({*clip.other_columns} - {*first.other_columns})]
        starts = [name for name in differing if _START_NAMES.search(plain(name))]
        if starts and clip.span == WHOLE and "start" not in self._reading.columns:
            start = min(starts, key=lambda name: "offset" in plain(name))
            names = (name for name, _ in clip.other_columns if name != start)
            end = next((name for name in names if _END_NAMES.search(plain(name))), "COLUMN")
            columns = setting("columns", {**self._reading.columns, "start": start, "end": end})
            cause = f"is listed again with another '{start}'"
            remedy = f"If the rows are segments, set {columns}"
            yield Finding(row.where, f"{clip.id} {cause} {see}", remedy, f"a file {cause}")
        elif cause := _disagreement(first, clip):
            what = f"{clip.id} {cause} {see}"
            yield Finding(row.where, what, "Keep one of the two rows", f"a clip {cause}")

    def _refuse_other_class_folder(self, row: Row, clip: Clip) -> None:
        """A folder that holds a table and folders per class must not tell two stories."""
        folder = fold(clip.file.rpartition("/")[0].rpartition("/")[2])
        if self._classes.of.get(folder, clip.abusive) == clip.abusive or folder.isdigit():
            return
        if row.where != clip.file and self._corpus.source.is_dir():
            raise InputError(
                f"{self._corpus.source} holds two layouts, a table and a folder per class, and "
                f"{row.where} labels {clip.file} '{row.cells['label']}'. "
                "Give the table's path to read the table, or move it out to read the folders."
            )


def _only_language(source: Path) -> str:
    is_generic = source.is_file() and fold(source.stem) in ("metadata", *_RESERVED_LANGUAGES)
    name = tidy(source.parent.name if is_generic else corpus_name(source))
    name = os.fsencode(name)[:_LONGEST_LANGUAGE_BYTES].decode(errors="ignore").strip()
    return name if name and fold(name) not in _RESERVED_LANGUAGES else "corpus"


def _disagreement(first: Clip, second: Clip) -> str:
    differences = {
        "has two labels": (first.abusive, first.original_class)
        != (second.abusive, second.original_class),
        "is in both splits": first.split != second.split,
        "has two languages": first.language != second.language,
        "has two speakers": first.speaker != second.speaker,
    }
    return next((what for what, differs in differences.items() if differs), "")
