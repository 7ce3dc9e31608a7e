"""Keys of values, files and code. Equal keys give equal results."""

import ast
import hashlib
import json
import os
import re
import sys
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib import machinery, util
from pathlib import Path
from typing import Any

from abuse_acoustics.bundled import ROOT
from abuse_acoustics.common.versions import distribution, library_version

PACKAGE = Path(__file__).parents[1]
_RESOURCE = re.compile(r"'(resources/[\w.]+)'")
# Each file that a key stands for, and its state before it was read.
watched: dict[str, tuple[int, int] | None] = {}


@dataclass(frozen=True)
class Keyed:
    """A value that counts by this key: a long list, or a location that must not count at all."""

    value: Any
    key: str = ""


def digest(value: object) -> str:
    """Of JSON's own types, and of objects that have a `key`."""
    text = json.dumps(value, sort_keys=True, default=lambda item: item.key)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def keyed(value: object) -> Keyed:
    return Keyed(value, digest(value))


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def watch(path: Path) -> Path:
    watched.setdefault(str(path), _state(str(path)))
    return path


def watch_package() -> None:
    """Before any worker imports it: a key may be made later, from a file that has changed."""
    for path in PACKAGE.rglob("*.py"):
        watch(path)


def changed_files() -> list[str]:
    return [path for path, state in list(watched.items()) if _state(path) != state]


@cache
def code_key(module: str) -> str:
    """Covers a module and all that it imports. Comments, docstrings and layout do not count."""
    keys, waiting = {}, [module]
    while waiting:
        name = waiting.pop()
        package = name.partition(".")[0]
        if (name := name if package == PACKAGE.name else package) not in keys:
            keys[name], imports = _source(name)
            waiting += imports
    return digest({name: key for name, key in keys.items() if key})


@cache
def _source(name: str) -> tuple[str, list[str]]:
    """The key and imports of one of our modules, or of another package as a whole."""
    if name.partition(".")[0] == PACKAGE.name:
        path = PACKAGE.joinpath(*name.split(".")[1:])
        paths = filter(Path.is_file, [path.with_suffix(".py"), path / "__init__.py"])
        return _parsed(list(paths) if path != PACKAGE else [])
    spec = util.find_spec(name) or machinery.PathFinder.find_spec(name, [os.getcwd()])
    if name in sys.stdlib_module_names or not spec:
        return "", []
    # A package installed from a folder can change and keep its version.
    if spec.origin and (found := distribution(name)) and not found.read_text("direct_url.json"):
        watch(Path(spec.origin))
        return library_version(name), []
    folders = spec.submodule_search_locations or []
    files = sorted(file for folder in folders for file in Path(folder).rglob("*.py"))
    files = files if folders else [Path(spec.origin or "")]
    if any("site-packages" in file.parts or file.suffix != ".py" for file in files):
        return digest([file_digest(watch(file)) for file in files]), []
    return _parsed(files)


def _parsed(files: list[Path]) -> tuple[str, list[str]]:
    parts, imports = [], []
    for file in files:
        with suppress(SyntaxError):  # Importing the file reports that.
            tree = ast.parse(watch(file).read_bytes())
            for node in _statements(tree):
                if isinstance(node, ast.Import):
                    imports += [alias.name for alias in node.names]
                elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                    imports += [node.module, *(f"{node.module}.{one.name}" for one in node.names)]
                elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
                    node.body = node.body[ast.get_docstring(node) is not None :]
            code = ast.unparse(tree)
            resources = _RESOURCE.findall(code) if PACKAGE in file.parents else []
            parts += [code, *(file_digest(watch(ROOT / name)) for name in resources)]
    return digest(parts) if parts else "", imports


def _statements(node: ast.AST) -> list[ast.AST]:
    """Like ast.walk, but faster for staying out of expressions."""
    inner = (child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr))
    return [node, *(statement for child in inner for statement in _statements(child))]


def _state(path: str) -> tuple[int, int] | None:
    with suppress(FileNotFoundError):
        status = os.stat(path)
        return status.st_size, status.st_mtime_ns
    return None
