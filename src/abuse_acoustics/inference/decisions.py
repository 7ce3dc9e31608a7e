"""What scoring gives to its caller."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from abuse_acoustics.corpus.clips import LABELS

OK, NO_SPEECH, OUT_OF_RANGE = "ok", "no_speech", "out_of_range"


class Driver(NamedTuple):
    """A feature behind a decision. A positive `shap` pushes the raw score towards abusive."""

    feature: str
    name: str
    shap: float


class Moment(NamedTuple):
    """A part of a window, with what an encoder's features owe to it of their SHAP values."""

    start: float  # in seconds of the recording
    end: float
    shap: float

    @property
    def name(self) -> str:
        return f"{self.start:.1f}-{self.end:.1f} s"


class Decision(NamedTuple):
    """What the model makes of one recording, or of one window of a long one."""

    file: str
    start: float | None
    end: float | None
    probability: float | None  # None as for the label, and from a model that is not calibrated
    label: str | None  # Yes or No; None without speech, and after an error
    status: str  # ok, no_speech, out_of_range, or "error: " and the cause
    score: float | None = None  # uncalibrated, as the study's predictions hold it
    drivers: tuple[Driver | Moment, ...] = ()


class Stretch(NamedTuple):
    """Windows labelled Yes that touch or overlap."""

    file: str
    start: float
    end: float
    probability: float | None  # the highest of theirs
    status: str  # out_of_range if all of them are, or else ok


def status_of(has_speech: bool, is_far_out: bool) -> str:
    return NO_SPEECH if not has_speech else OUT_OF_RANGE if is_far_out else OK


def merge_stretches(decisions: Iterable[Decision]) -> Iterator[Stretch]:
    """The stretches of abuse in decisions that come as `Detector` gives them, in order."""
    held = None
    for file, start, end, probability, label, status, *_ in decisions:
        if label != LABELS[True] or start is None or end is None:
            continue
        if held and held.file == file and held.start <= start <= held.end:
            highest = max(held.probability or 0, probability) if probability is not None else None
            held = Stretch(file, held.start, end, highest, OK if status == OK else held.status)
            continue
        if held:
            yield held
        held = Stretch(file, start, end, probability, status)
    if held:
        yield held
