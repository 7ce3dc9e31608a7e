"""The files that ship with the package: the workflow, its defaults and its resources."""

from pathlib import Path
from typing import Any

import yaml

_PACKAGE = Path(__file__).resolve().parent
# A wheel holds these folders inside the package; a checkout, beside src/.
ROOT = _PACKAGE if (_PACKAGE / "workflow").is_dir() else _PACKAGE.parents[1]


def read_yaml(relative_path: str) -> Any:
    return yaml.safe_load((ROOT / relative_path).read_bytes())
