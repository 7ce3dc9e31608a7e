"""A corpus: its labelled clips, and what is wrong or doubtful about them."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

TRAIN, TEST = "train", "test"
SPLITS = (TRAIN, TEST)
LABELS = {True: "Yes", False: "No"}
# A corpus with a file of this name beside its labels has all its results marked.
SYNTHETIC_MARKER = "SYNTHETIC.txt"

Span = tuple[float | None, float | None]  # a clip's start and end in its file, in seconds
WHOLE: Span = (None, None)
# How the fault begins that lies in a segment's times, and not in the audio.
BEYOND_THE_END = "ends beyond its recording"


class Audio(NamedTuple):
    """What decoding a clip showed."""

    digest: str = ""
    seconds: float = 0.0
    rate: int = 0
    format: str = ""
    is_silent: bool = False
    fault: str = ""
    lost_seconds: float = 0.0  # in frames that could not be decoded


class Clip(NamedTuple):
    file: str  # relative to the corpus's root
    language: str
    abusive: bool
    split: str = ""
    speaker: str = ""
    audio: Audio = Audio()
    warnings: tuple[str, ...] = ()
    start: float | None = None  # None for a whole file
    end: float | None = None
    original_class: str = ""  # the label as typed, where settings turned it into a class
    other_columns: tuple[tuple[str, str], ...] = ()
    fold: int = 0  # from 1, where folds take the place of `split`

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def id(self) -> str:
        """Names the clip within its corpus."""
        return clip_id(self.file, self.span)


class Finding(NamedTuple):
    where: str
    what: str
    remedy: str
    cause: str = ""  # what findings of one kind have in common, where `what` differs
    shown: int = 5  # how many of its kind a summary lists

    def __str__(self) -> str:
        return f"{self.where}: {self.what}. {self.remedy}."


class Place(NamedTuple):
    """Where a clip is listed, and where its audio is."""

    where: str
    file: str
    span: Span


@dataclass
class Corpus:
    source: Path
    root: Path
    clips: list[Clip] = field(default_factory=list)  # by language, file and start
    rows: dict[str, Place] = field(default_factory=dict)  # by clip id, for faulty rows too
    problems: list[Finding] = field(default_factory=list)
    notes: list[Finding] = field(default_factory=list)  # on what was left out or undone
    overlaps: list[Finding] = field(default_factory=list)
    understood: list[str] = field(default_factory=list)  # how it was read, in lines for people
    # Every row is a clip, is left out, or is faulty.
    left_out: Counter[str] = field(default_factory=Counter)  # rows by reason
    # Rows by language, split and class, with "" and None for what they leave open.
    faulty: Counter[tuple[str, str, bool | None]] = field(default_factory=Counter)

    @property
    def warnings(self) -> list[Finding]:
        return self.notes + self.overlaps

    @property
    def usable(self) -> list[Clip]:
        return [clip for clip in self.clips if not clip.audio.fault]

    @property
    def is_synthetic(self) -> bool:
        return (self.root / SYNTHETIC_MARKER).is_file()


def clip_id(file: str, span: Span) -> str:
    """The file, or the file with its segment.

    >>> clip_id("a.wav", WHOLE), clip_id("a.wav", (1.0, 2.25))
    ('a.wav', 'a.wav [1–2.25 s]')
    """
    return file if span == WHOLE else f"{file} [{span[0]:.15g}–{span[1]:.15g} s]"


def corpus_name(source: Path) -> str:
    """A folder's name, or a table's; a table that is just called manifest takes its folder's."""
    if source.is_dir():
        return source.name
    return source.parent.name if source.stem == "manifest" else source.stem
