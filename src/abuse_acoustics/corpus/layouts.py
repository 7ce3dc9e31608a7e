"""Tell how a corpus is laid out, and read its rows accordingly."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path, PurePosixPath

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.corpus.clips import TRAIN, Corpus, Finding
from abuse_acoustics.corpus.columns import role_finder
from abuse_acoustics.corpus.folders import ClassFolders, add_path_fields, names_a_field
from abuse_acoustics.corpus.formats import TABLE_SUFFIXES
from abuse_acoustics.corpus.names import USUAL_SPLITS, fold, listed, split_words
from abuse_acoustics.corpus.patterns import PathPattern
from abuse_acoustics.corpus.rows import Reading, Row
from abuse_acoustics.corpus.tables import LabelTable, read_tables, roles_in
from abuse_acoustics.corpus.tree import Tree, joined

_ADIMA_LABEL_FOLDERS = ("annotations", "PRIMA/annotations", "Prima/annotations")
_ADIMA_AUDIO_PARENTS = ("", "audio", "Prima", "PRIMA")
_ADIMA_TABLE = re.compile(r"([^.].*)_(train|test)\.csv", re.IGNORECASE)
_METADATA = "metadata"  # Hugging Face's name for the table of an audio folder
_MAIN_TABLES = (_METADATA, "manifest")
_TABLE_DEPTH, _MOST_TABLES_OPENED = 3, 20


def read_rows(corpus: Corpus, reading: Reading) -> list[Row]:
    tree = Tree(corpus.root)
    pattern = PathPattern(reading.path_pattern) if reading.path_pattern else None
    for_tables, has_label = reading, False
    if pattern:
        in_path = [r for r, typed in reading.columns.items() if typed and r != "file"]
        in_path = [role for role in in_path if names_a_field(reading.columns[role] or "", pattern)]
        for_tables = replace(reading, columns={**reading.columns, **dict.fromkeys(in_path)})
        has_label = "label" in (*in_path, *map(role_finder({}), pattern.fields))

    tables: list[LabelTable] = []
    if corpus.source.is_file():
        tables = [LabelTable(corpus.source, corpus.source.name, "", {})]
        corpus.understood.append(f"Layout: one table, {corpus.source.name}")
    elif not has_label:
        tables = _adima_tables(tree, corpus) or _published_tables(tree, corpus, for_tables)
    if tables:
        rows = read_tables(tables, tree, corpus, for_tables, has_label)
    else:
        rows = _rows_of_files(tree, corpus, reading, has_label)
    if pattern and rows:
        add_path_fields(rows, pattern, corpus, reading)
    if tables and all(table.path.stem == _METADATA for table in tables):
        _take_splits_from_folders(rows, reading)
    is_named_by_place = not tables or any(
        "split" in table.given and not table.is_fixed for table in tables
    )
    if is_named_by_place and {fold(row.cells.get("split", "")) for row in rows} == {TRAIN}:
        for row in rows:  # Such a corpus was published whole, under the default split's name.
            del row.cells["split"]
    return rows


def _rows_of_files(tree: Tree, corpus: Corpus, reading: Reading, has_label: bool) -> list[Row]:
    files = tree.recordings()
    corpus.problems += [
        Finding(f"{folder}/", "cannot be listed", "Check its permissions")
        for folder in sorted(tree.unreadable)
        if (tree.root / folder).is_dir()
    ]
    if has_label and files:
        corpus.understood.append("Layout: labels in paths")
        return [Row(file, {"file": file}) for file in files]
    if "label" in (folders := ClassFolders(files, reading)).levels:
        return folders.rows(corpus, reading)
    hint = "It holds no audio either."
    if files:
        hint = f"If names such as {files[0]} hold them, set path_pattern with a field {{label}}."
    raise InputError(
        f"{corpus.source} holds no labels. Looked for <Language>_train.csv and <Language>_test.csv "
        "in annotations/ and PRIMA/annotations/, for tables named after splits, for one table "
        f"with a column 'file', and for a folder of audio per class. {hint}"
    )


def _adima_tables(tree: Tree, corpus: Corpus) -> list[LabelTable]:
    tables = []
    for folder in _ADIMA_LABEL_FOLDERS:
        for file in sorted(tree.listing(folder).files):
            if name := _ADIMA_TABLE.fullmatch(file):
                language, split = name.groups()
                places = [joined(parent, f"SC_audio_{language}") for parent in _ADIMA_AUDIO_PARENTS]
                audio = next((one for one in places if (tree.root / one).is_dir()), places[0])
                given = {"language": language, "split": split}
                tables.append(LabelTable(tree.root / folder / file, file, audio, given, True))
        if tables:
            break
    has_its_audio = any((tree.root / table.folder).is_dir() for table in tables)
    if not tables or (not has_its_audio and tree.recordings(_TABLE_DEPTH)):
        return []
    corpus.understood.append(f"Layout: ADIMA's, with {len(tables)} tables in {folder}/")
    corpus.notes += [
        Finding(file, "was not read, since this is ADIMA's layout", "To read it, give its path")
        for file in tree.files(depth=0)
        if _is_table(file) and PurePosixPath(file).stem in _MAIN_TABLES
    ]
    return tables


def _published_tables(tree: Tree, corpus: Corpus, reading: Reading) -> list[LabelTable]:
    """The label tables in a folder, or none where its folders are the classes."""
    found = [PurePosixPath(file) for file in tree.files(_TABLE_DEPTH) if _is_table(file)]
    by_split = [path for path in found if _split_of(path)]
    main = [path for path in found if path.stem.lower() in _MAIN_TABLES and path not in by_split]
    roles = {path: _roles(tree, path, reading) for path in (*by_split, *main)}
    listing = [path for path in roles if "file" in roles[path]]
    if not listing:
        others = sorted((one for one in found if one not in roles), key=lambda p: len(p.parts))
        roles |= {path: _roles(tree, path, reading) for path in others[:_MOST_TABLES_OPENED]}
        listing = [path for path in roles if "file" in roles[path]]
    paths = [path for path in listing if "label" in roles[path]]
    if not paths:
        if not found or ClassFolders(tree.recordings(), reading).is_recognised:
            return []
        paths = listing or by_split or list(roles)[:1]  # Reading them tells what they lack.
    if any(path in by_split for path in paths):
        folders = {path.parent for path in paths if path in by_split}
        paths += [p for p in by_split if p not in paths and (p.parent in folders or p in listing)]
    _refuse_two_layouts(corpus.source, paths, by_split)

    paths.sort()
    languages = _languages_of(paths)
    tables = []
    for path in paths:
        given = {"split": _split_of(path), "language": languages.get(path, "")}
        given = {role: name for role, name in given.items() if name}
        tables.append(LabelTable(tree.root / path, str(path), "/".join(path.parts[:-1]), given))
    kind = "a table per split" if paths[0] in by_split else "labels"
    corpus.understood.append(f"Layout: {kind}, in {listed(map(str, paths))}")
    if unread := [str(path) for path in found if path not in paths]:
        corpus.understood.append(f"Tables not read: {listed(unread)}")
    return tables


def _roles(tree: Tree, path: PurePosixPath, reading: Reading) -> set[str | None]:
    try:
        return roles_in(tree.root / path, reading.columns)
    except InputError, OSError:
        # If it matters, reading it will say what is wrong.
        return {"file", "label"} if _split_of(path) or path.stem in _MAIN_TABLES else set()


def _refuse_two_layouts(
    source: Path, paths: list[PurePosixPath], by_split: list[PurePosixPath]
) -> None:
    """Tables belong together if they differ by split, or lie side by side by language."""
    whole = [path for path in paths if path not in by_split]
    languages = _languages_of(paths)
    places = Counter((languages.get(path), _split_of(path)) for path in paths)
    is_mixed = 0 < len(whole) < len(paths) or len({path.name for path in whole}) > 1
    if is_mixed or max(places.values()) > 1 or (languages and not all(languages.values())):
        raise InputError(
            f"{source} holds two layouts, or two sets of labels: {listed(map(str, sorted(paths)))}"
            ". Give the path of the one table to read, or move the others out of the folder."
        )


def _languages_of(paths: list[PurePosixPath]) -> dict[PurePosixPath, str]:
    """What tells tables of one split apart: a folder, or the rest of their names."""
    if len({_split_of(path) for path in paths}) == len(paths):
        return {}
    words = {}
    for path in paths:
        split = "".join(split_words(path.stem))
        parts = [*path.parts[:-1], *re.split(f"(?i){split}", path.stem)] if split else path.parts
        parts = [part.strip("_-. ") for part in parts]
        words[path] = [part for part in parts if part and fold(part) not in USUAL_SPLITS]
    shared = set.intersection(*map(set, words.values()))
    return {path: "/".join(w for w in own if w not in shared) for path, own in words.items()}


def _split_of(table: PurePosixPath) -> str:
    """The split in a table's name, or else the one that its folder is named after."""
    if len(words := split_words(table.stem)) == 1:
        return words[0]
    return "" if words else _folder_split(str(table))


def _folder_split(file: str) -> str:
    return next((name for name in file.split("/")[:-1] if fold(name) in USUAL_SPLITS), "")


def _take_splits_from_folders(rows: list[Row], reading: Reading) -> None:
    if "split" in reading.columns or any("split" in row.cells for row in rows):
        return
    splits = [_folder_split(row.cells["file"]) for row in rows]
    if all(splits) and len(set(splits)) > 1:
        for row, split in zip(rows, splits, strict=True):
            row.cells["split"] = split


def _is_table(file: str) -> bool:
    return f".{file.rpartition('.')[2].lower()}" in TABLE_SUFFIXES
