"""What the report says about the data: its speakers, and the clips that are amiss."""

from collections import Counter
from collections.abc import Iterator, Sequence

import pandas as pd

from abuse_acoustics.analysis.mann_whitney import has_too_few_speakers
from abuse_acoustics.common.text import capitalised, counted, is_missing, listed
from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.evaluation.leakage import LEFT_OUT_NOTE
from abuse_acoustics.report.results import Results, model_of


def may_recognise_voices(results: Results) -> bool:
    return any(_one_class_voices(results)) or (
        results.shares_speakers and not results.leads_with_unheard
    )


def _one_class_voices(results: Results) -> Iterator[str]:
    clips = results.tables["clips"].query("status != 'unusable' and speaker != ''")
    one_class, speakers = _one_class_speakers(clips)
    languages = [str(name) for name, part in clips.groupby("language") if _mostly_one_class(part)]
    if _mostly_one_class(clips) or languages:
        who = (
            f"{one_class:,} of {counted(speakers, 'speaker')}"
            if _mostly_one_class(clips)
            else f"In {listed(languages)}, most speakers"
        )
        yield f"{who} have clips of one class only, so the model may be recognising voices."


def voices(results: Results) -> Iterator[str]:
    yield from _one_class_voices(results)
    if not results.shares_speakers:
        return
    if not results.leads_with_unheard:
        yield (
            "No score on unheard speakers exists, so the model may be recognising voices: "
            f"{results.best['why_unheard']}."
        )
        return
    yield "Some speakers are in train and test, so these answers rest on the unheard ones."
    cells = results.rows("intervals", model_of(results.best))
    if lost := [
        one for one in cells if is_missing(one["uar_unheard"]) and not is_missing(one["uar"])
    ]:
        yield (
            f"{len(lost)} of the {len(cells)} scores by condition and test set lack unheard "
            "speakers in a class, and are left out of those means."
        )


def data_problems(results: Results) -> Iterator[str]:
    clips = results.rows("clips")
    unusable = [clip["file"] for clip in clips if clip["status"] == "unusable"]
    notes = Counter(
        note for clip in clips if clip["status"] != "unusable" for note in clip["note"].split("; ")
    )
    del notes[""]
    voiceless = sum(clip["status"] in ("silent", "unvoiced") for clip in clips)
    if not (unusable or notes or voiceless):
        yield f"Nothing that the checks can see, in {counted(len(clips), 'clip')}."
        return
    if unusable:
        yield f"Left out as unusable ({counted(len(unusable), 'clip')}): {listed(unusable)}."
    if repeated := notes.pop(LEFT_OUT_NOTE, 0):
        yield f"Left out of the scores, as their audio is in train: {counted(repeated, 'clip')}."
    cells = results.rows("intervals", model_of(results.best))
    if lost := list(dict.fromkeys(cell["test"] for cell in cells if is_missing(cell["uar"]))):
        yield f"Test sets that then lack a class have no score, and are in no mean: {listed(lost)}."
    for note, count in notes.items():
        yield f"{capitalised(note)}: {counted(count, 'clip')}."
    if voiceless:
        yield f"No voice found, but kept: {counted(voiceless, 'clip')}."
    yield "The corpus section lists them all."


def rank_test_notes(results: Results, clips: Sequence[Clip], alpha: float) -> Iterator[str]:
    """Which p-values decide, and where no feature could have passed."""
    by_speaker, by_clip, too_few = [], [], []
    for language, tests in results.tables["mwu"].groupby("language"):
        if tests["p_speakers"].isna().all():
            by_clip.append(str(language))
            continue
        by_speaker.append(str(language))
        own = [clip for clip in clips if clip.language == language and not clip.audio.fault]
        has_passed = (tests["p_speakers_holm"] < alpha).any()
        if not has_passed and has_too_few_speakers(own, len(tests), alpha):
            too_few.append(str(language))
    if by_speaker:
        yield "The p-values that decide take speakers, not clips, as independent."
    if by_clip:
        where = f" in {listed(by_clip)}" if by_speaker else ""
        yield f"Speakers are unknown{where}: if they recur, the p-values are too small."
    if too_few:
        yield (
            f"In {listed(too_few)} there are too few speakers for any feature to pass, however "
            "large its effect. So none can be important, which is no evidence that none matters."
        )


def _one_class_speakers(clips: pd.DataFrame) -> tuple[int, int]:
    """How many speakers have one class only, and how many there are."""
    classes = clips.groupby("speaker")["label"].nunique()
    return int((classes == 1).sum()), len(classes)


def _mostly_one_class(clips: pd.DataFrame) -> bool:
    one_class, speakers = _one_class_speakers(clips)
    return one_class > speakers / 2
