"""A corpus: its labelled clips, and what is wrong or doubtful about them."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

TRAIN, TEST = "train", "test"
SPLITS = (TRAIN, TEST)
LABELS = {True: "Yes", False: "No"}
# A corpus with a file of this name beside its labels has all its results marked.
SYNTHETIC_MARKER = "SYNTHETIC.txt"


class Audio(NamedTuple):
    """What decoding a file showed."""

    digest: str = ""
    seconds: float = 0.0
    rate: int = 0
    format: str = ""
    is_silent: bool = False
    fault: str = ""


class Clip(NamedTuple):
    file: str  # relative to the corpus's root
    language: str
    abusive: bool
    split: str = ""
    speaker: str = ""
    audio: Audio = Audio()
    warnings: tuple[str, ...] = ()

    @property
    def id(self) -> str:
        """Names the clip within its corpus."""
        return self.file


class Finding(NamedTuple):
    where: str
    what: str
    remedy: str

    def __str__(self) -> str:
        return f"{self.where}: {self.what}. {self.remedy}."


@dataclass
class Corpus:
    source: Path
    root: Path
    clips: list[Clip] = field(default_factory=list)  # by language, then file
    rows: dict[str, str] = field(default_factory=dict)  # file -> its table and row
    problems: list[Finding] = field(default_factory=list)
    notes: list[Finding] = field(default_factory=list)  # on what was left out or undone
    overlaps: list[Finding] = field(default_factory=list)

    @property
    def warnings(self) -> list[Finding]:
        return self.notes + self.overlaps

    @property
    def usable(self) -> list[Clip]:
        return [clip for clip in self.clips if not clip.audio.fault]

    @property
    def is_synthetic(self) -> bool:
        return (self.root / SYNTHETIC_MARKER).is_file()


def corpus_name(source: Path) -> str:
    """A folder's name, or a table's; a table that is just called manifest takes its folder's."""
    if source.is_dir():
        return source.name
    return source.parent.name if source.stem == "manifest" else source.stem
