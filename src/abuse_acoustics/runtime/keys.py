"""Digests of values and of code, which tell whether a stored result is still current."""

import ast
import hashlib
import json
import re
from functools import cache
from importlib import machinery, metadata, util
from pathlib import Path
from typing import NamedTuple

from abuse_acoustics.bundled import ROOT

_PACKAGE = Path(__file__).parents[1]
_RESOURCE = re.compile(r"'(resources/[\w.]+)'")
# Libraries whose version can change a result, by import name.
_TRACKED = {
    "av": ("av",),
    "matplotlib": ("matplotlib",),
    "opensmile": ("opensmile",),
    "scipy": ("scipy",),
    "seaborn": ("seaborn",),
    "shap": ("shap",),
    "sklearn": ("scikit-learn",),
    "skops": ("skops",),
    "soxr": ("soxr",),
    "statsmodels": ("statsmodels",),
    "xgboost": ("xgboost", "xgboost-cpu"),
}
# Loaded without an import statement; see features/smile.py.
_LOADED_BY_PATH = {"features.smile": "opensmile"}


class _Source(NamedTuple):
    digest: str
    imports: frozenset[str]


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


@cache
def code_digest(module: str) -> str:
    """Covers one of our modules, all that it imports from us, their resources and libraries.

    Comments, docstrings and layout do not count.
    """
    sources: dict[str, str] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name in sources:
            continue
        source = _read(_own_path(name))
        sources[name] = source.digest
        for imported in source.imports | {_LOADED_BY_PATH.get(name, "")}:
            package, _, inside = imported.partition(".")
            if package == _PACKAGE.name and _own_path(inside).is_file():
                waiting.append(inside)
            elif package in _TRACKED:
                sources[package] = library_version(package)
    return digest(sources)


def estimator_digest(import_path: str) -> str:
    """The version of the library that an estimator comes from, or else its source."""
    module = import_path.rpartition(".")[0]
    package, _, inside = module.partition(".")
    if package == _PACKAGE.name:
        return code_digest(inside) if _own_path(inside).is_file() else ""
    if package in _TRACKED:
        return library_version(package)
    spec = util.find_spec(package) or machinery.PathFinder.find_spec(package, [str(Path.cwd())])
    if spec is None:
        return ""  # The settings check reports it.
    folders = [Path(folder) for folder in spec.submodule_search_locations or []]
    files = [file for folder in folders for file in sorted(folder.rglob("*.py"))]
    return digest([file_digest(file) for file in files or [Path(spec.origin or "")]])


@cache
def library_version(package: str) -> str:
    for distribution in _TRACKED.get(package, (package,)):
        try:
            return metadata.version(distribution)
        except metadata.PackageNotFoundError:
            continue
    return "unknown"


def library_versions() -> dict[str, str]:
    packages = ["abuse-acoustics", "snakemake", "numpy", "pandas", *_TRACKED]
    return {_TRACKED.get(name, (name,))[0]: library_version(name) for name in packages}


def _own_path(module: str) -> Path:
    return _PACKAGE / f"{module.replace('.', '/')}.py"


@cache
def _read(path: Path) -> _Source:
    tree = ast.parse(path.read_bytes())
    imports = set()
    for node in _statements(tree):
        if isinstance(node, ast.Import):
            imports |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            imports |= {f"{node.module}", *(f"{node.module}.{alias.name}" for alias in node.names)}
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = node.body[ast.get_docstring(node) is not None :]
    code = ast.unparse(tree)
    resources = [file_digest(ROOT / name) for name in _RESOURCE.findall(code)]
    return _Source(digest([code, resources]), frozenset(imports))


def _statements(node: ast.AST) -> list[ast.AST]:
    """Like ast.walk, but faster for staying out of expressions."""
    inner = (child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr))
    return [node, *(statement for child in inner for statement in _statements(child))]
