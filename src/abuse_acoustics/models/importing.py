"""Import the estimator that a setting names."""

import os
import pkgutil
import sys


def estimator_class(import_path: str) -> type:
    allow_own_modules()
    return pkgutil.resolve_name(import_path)


def allow_own_modules() -> None:
    """Installed packages come first; a user's own module may also lie in the current folder."""
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
