"""Read labels from the folders that recordings lie in, or from a pattern of their paths."""

from collections import Counter

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.corpus.classes import KNOWN_LABELS, names_in
from abuse_acoustics.corpus.clips import Corpus, Finding
from abuse_acoustics.corpus.columns import locate
from abuse_acoustics.corpus.names import USUAL_SPLITS, fold, listed, setting
from abuse_acoustics.corpus.patterns import PathPattern
from abuse_acoustics.corpus.rows import Reading, Row

_NOT_LANGUAGES = {"audio", "audios", "clips", "corpus", "data", "dataset", "raw", "wav", "wavs"}


class ClassFolders:
    """Which level of folders holds the classes, which the splits and which the languages."""

    def __init__(self, files: list[str], reading: Reading) -> None:
        self._files = files
        paths = [file.split("/")[:-1] for file in files]
        depths = Counter(len(path) for path in paths if path)
        self._depth = max(depths, key=lambda depth: (depths[depth], depth), default=0)
        self._names = [
            {fold(path[level]) for path in paths if len(path) > level}
            for level in range(self._depth)
        ]
        splits = {*USUAL_SPLITS, *map(fold, reading.assign_splits)}
        labels = set(names_in(reading.positive_label) or KNOWN_LABELS)
        self.levels: dict[str, int] = {}
        free = list(range(self._depth))
        if found := [level for level in free if self._names[level] & splits]:
            self.levels["split"] = found[0]
            free.remove(found[0])
        known = [level for level in free if self._names[level] & labels]
        varied = [level for level in free if len(self._names[level]) > 1]
        self.is_recognised = bool(known)
        if known:  # Speakers' folders may be called 0 and 1 too.
            self.levels["label"] = max(
                known, key=lambda at: (len(self._names[at] & labels) / len(self._names[at]), at)
            )
        elif varied:
            self.levels["label"] = varied[-1]
        self._above = [level for level in free if level < self.levels.get("label", 0)]
        self._unused = [level for level in varied if level > self.levels.get("label", 0)]

    def rows(self, corpus: Corpus, reading: Reading) -> list[Row]:
        levels = self.levels | self._language_level(corpus)
        shape = self._pattern(levels)
        corpus.understood.append(f"Layout: a folder per class, as {shape}")
        if self._unused and not reading.path_pattern:
            pattern = setting("path_pattern", self._pattern(levels | {"speaker": self._unused[0]}))
            what = f"were not used ({listed(sorted(self._names[self._unused[0]]), 3)})"
            remedy = f"If they are speakers, set {pattern}"
            corpus.notes.append(Finding("The folders inside the classes", what, remedy))
        levels = {role: at for role, at in levels.items() if reading.columns.get(role, True)}
        rows = []
        for file in self._files:
            folders = file.split("/")[:-1]
            cells = {role: "".join(folders[at : at + 1]).strip() for role, at in levels.items()}
            rows.append(Row(file, {"label": ""} | cells | {"file": file}))
            if len(folders) <= max(levels.values(), default=0):
                what = f"lies outside the folders {shape}"
                rows[-1].problems = (Finding(file, what, "Move it into one, or out of the corpus"),)
        return rows

    def _language_level(self, corpus: Corpus) -> dict[str, int]:
        varied = [level for level in self._above if len(self._names[level]) > 1]
        if len(varied) > 1:
            guess = self._pattern(self.levels | {"language": varied[0], "speaker": varied[1]})
            raise InputError(
                f"{corpus.source} has several levels of folders above its classes, as in "
                f"{self._files[0]}. Say what they are, as in {setting('path_pattern', guess)}."
            )
        named = [level for level in self._above if not self._names[level] & _NOT_LANGUAGES]
        return {"language": (varied or named)[-1]} if varied or named else {}

    def _pattern(self, levels: dict[str, int]) -> str:
        roles = {level: f"{{{role}}}" for role, level in levels.items()}
        return "/".join([*(roles.get(level, "*") for level in range(self._depth)), "*"])


def add_path_fields(
    rows: list[Row], pattern: PathPattern, corpus: Corpus, reading: Reading
) -> None:
    """Give each row the fields of its file's path. They win over columns of the same role."""
    chosen = {
        role: typed
        for role, typed in reading.columns.items()
        if role != "file" and (not typed or names_a_field(typed, pattern))
    }
    columns = locate("The path_pattern", pattern.fields, chosen | {"file": None})
    used = {column.place for column in columns.values()}
    others = [(index, name) for index, name in enumerate(pattern.fields) if index not in used]
    example = None
    for row in rows:
        file = row.cells["file"]
        if (values := pattern.read(file)) is None:
            row.cells.update(dict.fromkeys(columns, ""))
            row.problems += (pattern.misfit(file or row.where),)
            continue
        row.cells.update({role: column.read(values) for role, column in columns.items()})
        row.others += tuple((name, values[index]) for index, name in others)
        example = example or (file, values)
    if not example:
        raise pattern.fits_nothing([row.cells["file"] for row in rows])
    fields = (f"{name} = {value}" for name, value in zip(pattern.fields, example[1], strict=True))
    corpus.understood.append(f"Path pattern: {example[0]} has {', '.join(fields)}")


def names_a_field(typed: str, pattern: PathPattern) -> bool:
    return any(fold(typed) == fold(name) or f"{{{name}}}" in typed for name in pattern.fields)
