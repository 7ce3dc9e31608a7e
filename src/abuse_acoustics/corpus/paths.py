"""Find the file that a row names."""

import os
import re
import unicodedata
from collections import Counter, defaultdict
from functools import cached_property
from pathlib import Path

from abuse_acoustics.corpus.clips import Finding
from abuse_acoustics.corpus.names import USUAL_SPLITS, fold, listed, split_words, whole
from abuse_acoustics.corpus.rows import Row
from abuse_acoustics.corpus.suffixes import is_recording, without_suffix
from abuse_acoustics.corpus.tree import Tree, joined

_SEARCH_DEPTH = 4


def is_url(typed: str) -> bool:
    return "://" in typed


def relative_file(typed: str, folder: Path, root: Path) -> str:
    """One spelling for a path, whether it was typed relative, absolute or with backslashes."""
    if is_url(typed):
        return typed
    path = os.path.normpath(os.path.join(folder, typed.replace("\\", "/")))
    inside = f"{root}/"
    return path.removeprefix(inside) if path.startswith(inside) else os.path.relpath(path, root)


def loose_name(path: str) -> str:
    """What stays of a path without its audio suffix and its Unicode form."""
    return _composed(without_suffix(path))


class FileFinder:
    """Puts the path from the corpus's root in each row's `file`, or the fault in its `problems`."""

    def __init__(self, tree: Tree, table_folders: set[str], languages: set[str]) -> None:
        self._tree, self._languages = tree, set(map(fold, languages)) - {""}
        self._tops = {_top(folder) for folder in table_folders} - {""}
        self._named: dict[str, tuple[set[str], set[str]]] = {}
        self._by_loose_name: dict[str, dict[str, list[str]]] = {}
        self.found_in: Counter[str] = Counter()  # rows whose audio was searched for, by folder
        self.respelt = 0

    def resolve(self, rows: list[Row], folder: str, may_search: bool) -> None:
        """Paths start from `folder`. Only if none is there are they looked for in others."""
        rows = [row for row in rows if row.cells["file"] and not is_url(row.cells["file"])]
        typed = [row.cells["file"] for row in rows]
        start = self._tree.root / folder
        files = [relative_file(name, start, self._tree.root) for name in typed]
        fits = [self._in_place(file) for file in files]
        if searches := may_search and not any(fits):
            fits = [self._elsewhere(row, folder) for row in rows]
        spelt_out = set(files)
        for row, file, found in zip(rows, files, fits, strict=True):
            row.cells["file"] = file
            if found == [file]:
                continue
            if is_recording(file):  # With a.wav missing, a.mp3 is still its own row's.
                found = [f for f in found if f not in spelt_out or _composed(f) == _composed(file)]
            if len(found) > 1:
                what = f"{file} fits several files ({listed(found, 3)})"
                remedy = "Give its folder and suffix, as in columns='{file: \"clips/{path}.wav\"}'"
                row.problems += (Finding(row.where, what, remedy, "a name fits several files"),)
            elif found:
                row.cells["file"] = found[0]
                if searches:
                    self.found_in[found[0].rpartition("/")[0]] += 1
                else:
                    self.respelt += 1

    def _in_place(self, file: str) -> list[str]:
        folder, _, name = file.rpartition("/")
        if name in self._tree.listing(folder).files:
            return [file]
        if folder not in self._by_loose_name:
            real, names = self._real_folder(folder), defaultdict(list)
            for one in sorted(filter(is_recording, self._tree.listing(real).files)):
                names[loose_name(one)].append(joined(real, one))
            self._by_loose_name[folder] = names
        return _closest(name, self._by_loose_name[folder])

    def _real_folder(self, typed: str) -> str:
        if typed not in self._tree.unreadable or typed.isascii():
            return typed
        real = ""
        for part in typed.split("/"):
            same = [n for n in self._tree.listing(real).folders if _composed(n) == _composed(part)]
            real = joined(real, same[0] if len(same) == 1 else part)
        return real

    @cached_property
    def _everywhere(self) -> dict[str, list[str]]:
        names = defaultdict(list)
        for file in self._tree.recordings(_SEARCH_DEPTH):
            names[loose_name(file.rpartition("/")[2])].append(file)
        return names

    def _elsewhere(self, row: Row, folder: str) -> list[str]:
        """The same name can be another clip in each split's, language's or table's folder."""
        typed = os.path.normpath(row.cells["file"].replace("\\", "/"))
        inner, _, name = typed.rpartition("/")
        split = fold(row.cells.get("split", ""))
        split, language = USUAL_SPLITS.get(split, split), fold(row.cells.get("language", ""))
        ranked = defaultdict(list)
        for file in _closest(name, self._everywhere):
            place = file.rpartition("/")[0]
            if inner and not _composed(f"/{place}").endswith(_composed(f"/{inner}")):
                continue
            splits, named = self._named_in(place)
            is_below = f"{place}/".startswith(f"{folder}/")
            is_another_tables = _top(place) != _top(folder) and _top(place) in self._tops
            if (split and splits and split not in splits) or (named and language not in named):
                continue
            if not is_another_tables:
                ranked[split in splits, bool(named), is_below].append(file)
        return ranked[max(ranked)] if ranked else []

    def _named_in(self, folder: str) -> tuple[set[str], set[str]]:
        """The splits and the languages that a folder's path names."""
        if folder not in self._named:
            words = {*folder.split("/"), *re.split(r"[/_ .]", folder)}
            splits = {USUAL_SPLITS[word] for word in split_words(folder)}
            self._named[folder] = splits, self._languages.intersection(map(fold, words))
        return self._named[folder]


def _top(folder: str) -> str:
    return folder.partition("/")[0]


def _closest(name: str, by_loose_name: dict[str, list[str]]) -> list[str]:
    fits = by_loose_name.get(loose_name(name)) or by_loose_name.get(whole(name), [])
    exact = _composed(name)
    return [file for file in fits if _composed(file.rpartition("/")[2]) == exact] or fits


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)
