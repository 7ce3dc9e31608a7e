"""What a reader has to know about an evaluation."""

from collections import Counter
from collections.abc import Iterator
from itertools import compress

from abuse_acoustics.check.overview import findings_text
from abuse_acoustics.common.text import counted, listed
from abuse_acoustics.corpus.clips import Clip, Corpus
from abuse_acoustics.inference.decisions import NO_SPEECH, OUT_OF_RANGE
from abuse_acoustics.inference.evaluate.tables import Outcome
from abuse_acoustics.inference.exported import FEWEST_REFERENCE_CLIPS, ExportedModel

_MOST_WARNINGS = 10


def notes_on(exported: ExportedModel, corpus: Corpus, outcome: Outcome) -> list[str]:
    # That a speaker is in train and test concerns only a study.
    repeats = [one for one in corpus.overlaps if one.what.startswith("identical audio")]
    warnings = findings_text("warning", corpus.notes + repeats, _MOST_WARNINGS)
    return [*corpus.understood, *filter(None, [warnings]), *_on_model(exported, corpus, outcome)]


def _on_model(exported: ExportedModel, corpus: Corpus, outcome: Outcome) -> Iterator[str]:
    clips, found, learnt = outcome
    if corpus.is_synthetic:
        yield "This corpus is synthetic, so its scores say nothing about real speech."
    if exported.description.get("notice"):
        yield "The model learnt from a synthetic corpus."
    if exported.learnt is None:
        yield (
            "This model holds no digests of its training audio, as no model of format 1 does, so "
            "clips that it learnt from cannot be named or left out. Export it again to find them."
        )
    elif learnt.any():
        yield (
            f"The model learnt from the audio of {counted(learnt.sum(), 'clip')}, which no score "
            f"counts: {listed([clip.id for clip in compress(clips, learnt)])}. "
            "The column 'learnt' of the predictions marks them."
        )
    if exported.model.classifier.needs_reference:
        yield from _on_reference(clips)
    if why := exported.rule.why_no_probability:
        yield f"This model gives no probability, so it has no calibration: {why}."
    if silent := (~found.has_speech).sum():
        yield f"Counted as No for lack of speech ({NO_SPEECH}): {counted(silent, 'clip')}."
    if far := (found.has_speech & found.is_far_out).sum():
        yield f"Unlike any training clip ({OUT_OF_RANGE}), and counted: {counted(far, 'clip')}."


def _on_reference(clips: list[Clip]) -> Iterator[str]:
    yield "The model adapts to each language, with that language's own clips as the reference."
    sizes = Counter(clip.language for clip in clips)
    classes = Counter(language for language, _ in {(one.language, one.abusive) for one in clips})
    poor = [name for name in sizes if sizes[name] < FEWEST_REFERENCE_CLIPS or classes[name] < 2]
    if poor:
        yield (
            f"A reference needs {FEWEST_REFERENCE_CLIPS} clips and both classes, so do not rely on "
            f"the scores of {listed(poor)}."
        )
