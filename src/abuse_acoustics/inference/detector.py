"""Score new recordings with an exported model."""

import math
import os
import warnings
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from abuse_acoustics.audio.arrays import array_pieces
from abuse_acoustics.common.errors import InputError
from abuse_acoustics.corpus.clips import LABELS
from abuse_acoustics.inference import storage
from abuse_acoustics.inference.decisions import Decision, status_of
from abuse_acoustics.inference.exported import FEWEST_REFERENCE_CLIPS, ExportedModel
from abuse_acoustics.inference.extraction import Extraction, Request
from abuse_acoustics.inference.recordings import Paths, find_recordings
from abuse_acoustics.inference.windowing import Window, cut
from abuse_acoustics.runtime.workers import available_cores

if TYPE_CHECKING:
    from abuse_acoustics.inference.evaluate import CorpusEvaluation
    from abuse_acoustics.inference.explaining import Drivers

# Scoring this many rows takes little longer than scoring one.
_WINDOWS_AT_ONCE = 32
_SHORTEST_HOP = 0.01


class Detector:
    """A trained model that scores files, arrays and corpora. Make one with `Detector.load`."""

    def __init__(self, exported: ExportedModel, reference: Paths | None, cores: int | None) -> None:
        if exported.audio is None:
            raise InputError("This model reads features from a table, so it cannot score audio.")
        self._saved = self._exported = exported
        self._audio, self._cores = exported.audio, cores or available_cores()
        try:
            assert self._audio.extractor
        except InputError as error:
            raise InputError(f"This model's features cannot be made here: {error}") from None
        if reference:
            self._exported = exported.adapted_to(self._reference_rows(reference))
        if not exported.rule.gives_labels:
            warnings.warn(self.notice, stacklevel=3)

    @classmethod
    def load(
        cls,
        folder: str | os.PathLike[str],
        reference: Paths | None = None,
        cores: int | None = None,
        trust: Iterable[str] = (),
        encoder: str | os.PathLike[str] | None = None,
    ) -> Self:
        """Open a study's model/ folder.

        `reference` is unlabelled audio of the language to be scored, which `adapted` needs.
        `trust` names the classes of a custom estimator that loading may import.
        `encoder` is the folder or name of a copy of the model's encoder.
        """
        exported = storage.load(Path(folder).expanduser(), set(trust))
        if encoder and exported.audio:
            exported.audio = exported.audio.with_encoder(os.fspath(encoder))
        return cls(exported, reference, cores)

    @property
    def notice(self) -> str:
        """Why this model gives no probability. Empty where it gives one."""
        why = self._exported.rule.why_no_probability
        return why and f"This model gives no probability: {why}."

    @property
    def class_name(self) -> str:
        """What the label Yes stands for."""
        return self._saved.class_name

    def score_files(
        self, paths: Paths, explain: bool = False, hop: float | None = None
    ) -> Iterator[Decision]:
        """Score files and folders in order. A bad file gets a decision that says so.

        With `hop`, a long recording's windows start this many seconds apart, and so overlap.
        """
        extraction = self._extraction(explain, hop)
        return self._predict(extraction.of_files(find_recordings(paths)), explain, extraction)

    def score_array(
        self, samples: np.ndarray, rate: int, explain: bool = False, hop: float | None = None
    ) -> list[Decision]:
        """Score samples in memory: floats within ±1, or PCM integers, of one or more channels."""
        extraction = self._extraction(explain, hop)
        windows = cut("", array_pieces(samples, rate), rate, self._audio, hop)
        return list(self._predict(extraction.of_parts(windows), explain, extraction))

    def evaluate(
        self,
        corpus: str | os.PathLike[str],
        results: str | os.PathLike[str] | None = None,
        **settings: Any,
    ) -> "CorpusEvaluation":  # noqa: UP037, or inspect.signature would fail on the name
        """Score a labelled corpus, and write the tables to `results` if it is given.

        `settings` are a study's, such as `positive_label` or `feature_store`.
        """
        from abuse_acoustics.inference.evaluate import evaluate

        folder = None if results is None else Path(results).expanduser()
        return evaluate(self._saved, Path(corpus), folder, settings, self._cores)

    def _extraction(self, explain: bool, hop: float | None) -> Extraction:
        if self._exported.model.classifier.needs_reference:
            raise _too_little_reference(0)
        # Messages give the window's length to the millisecond.
        window = self._audio.window_seconds
        if hop is not None and not _SHORTEST_HOP <= hop <= round(window, 3):
            raise InputError(
                f"The hop must lie between {_SHORTEST_HOP} s and this model's window of "
                f"{window:.3f} s, not {hop:g}. A longer one would leave audio unheard."
            )
        keeps_samples = explain and self._audio.has_encoder
        return Extraction(Request(self._audio, hop, keeps_samples), self._cores)

    def _predict(
        self, windows: Iterator[Window], explain: bool, extraction: Extraction
    ) -> Iterator[Decision]:
        while batch := list(islice(windows, _WINDOWS_AT_ONCE)):
            usable = [window for window in batch if not window.fault]
            decisions = self._decisions(usable, explain, extraction)
            for window in batch:
                failure = Decision(
                    window.file, window.start, window.end, None, None, f"error: {window.fault}"
                )
                yield failure if window.fault else next(decisions)

    def _decisions(
        self, windows: list[Window], explain: bool, extraction: Extraction
    ) -> Iterator[Decision]:
        rows = np.array([window.features for window in windows])
        found = self._exported.predict(rows, None, np.array([one.has_speech for one in windows]))
        drivers = self._drivers.of(windows, found.abusive, extraction) if explain else None
        for window, *row in zip(windows, *found, strict=True):
            score, probability, abusive, has_speech, is_far_out = (one.item() for one in row)
            yield Decision(
                window.file,
                window.start,
                window.end,
                None if math.isnan(probability) else probability,
                LABELS[abusive] if has_speech and self._exported.rule.gives_labels else None,
                status_of(has_speech, is_far_out),
                score,
                next(drivers) if drivers else (),
            )

    @cached_property
    def _drivers(self) -> Drivers:
        from abuse_acoustics.inference.explaining import Drivers

        return Drivers(self._exported)

    def _reference_rows(self, reference: Paths) -> np.ndarray:
        if not self._saved.model.classifier.needs_reference:
            raise InputError("This model does not use reference audio. Leave it out.")
        extraction = Extraction(Request(self._audio), self._cores)
        windows = list(extraction.of_files(find_recordings(reference)))
        if faults := [f"{window.file} {window.fault}" for window in windows if window.fault]:
            raise InputError("Some reference audio is unusable:\n" + "\n".join(faults))
        if len(windows) < FEWEST_REFERENCE_CLIPS:
            raise _too_little_reference(len(windows))
        return np.array([window.features for window in windows])


def _too_little_reference(clips: int) -> InputError:
    return InputError(
        f"This model adapts to each language, and needs at least {FEWEST_REFERENCE_CLIPS} "
        f"unlabelled clips of it, not {clips}. Give them with --reference FOLDER."
    )
