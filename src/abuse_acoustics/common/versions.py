"""Versions of installed libraries, by the name that they are imported under."""

from functools import cache
from importlib import metadata

_DISTRIBUTIONS = {
    "bs4": ("beautifulsoup4",),
    "sklearn": ("scikit-learn",),
    "sklearnex": ("scikit-learn-intelex",),
    "xgboost": ("xgboost", "xgboost-cpu"),
    "yaml": ("pyyaml",),
}
_RECORDED = (
    *("abuse-acoustics", "snakemake", "numpy", "pandas", "av", "matplotlib", "opensmile", "scipy"),
    *("shap", "sklearn", "skops", "soxr", "xgboost"),
)


@cache
def distribution(package: str) -> metadata.Distribution | None:
    names = _DISTRIBUTIONS.get(package, (package,))
    return next((found for name in names for found in metadata.distributions(name=name)), None)


@cache
def library_version(package: str) -> str:
    found = distribution(package)
    return found.version if found else "unknown"


def library_versions(*others: str) -> dict[str, str]:
    """What results and models record of the libraries that made them."""
    names = [*_RECORDED, *sorted(filter(distribution, {*others} - {"abuse_acoustics"}))]
    return {_DISTRIBUTIONS.get(name, (name,))[0]: library_version(name) for name in names}
