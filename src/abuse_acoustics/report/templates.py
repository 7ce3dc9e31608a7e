"""Fill the pages' templates, so that users' text stays text."""

from typing import Any

import jinja2

from abuse_acoustics.bundled import ROOT

_LONGEST_WORD = 14  # letters, beyond which a table may break it


def rendered(template: str, **values: Any) -> str:
    """A job's key covers a resource only if its module spells out the path: see runtime/keys.py."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(ROOT), autoescape=True, undefined=jinja2.StrictUndefined
    )
    environment.tests["long"] = lambda text: any(len(one) > _LONGEST_WORD for one in text.split())
    return environment.get_template(template).render(**values)
