"""What results and models record of their corpus."""

from typing import NamedTuple


class CorpusRecord(NamedTuple):
    name: str
    digest: str
    clips: int
    synthetic: bool
