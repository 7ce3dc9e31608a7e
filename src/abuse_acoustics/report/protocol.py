"""The study's protocol, as a paragraph for a paper's methods section."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from abuse_acoustics.common.text import counted, listed
from abuse_acoustics.corpus.clips import TEST, TRAIN, Clip
from abuse_acoustics.evaluation.leakage import is_heard, left_out_ids
from abuse_acoustics.features.names import set_title
from abuse_acoustics.models.titles import classifier_title

Settings = Mapping[str, Any]
_SCALING = {
    "train": "features standardised on the training clips",
    "language": "features standardised per language, a new one's on its unlabelled training clips",
}


def protocol_paragraph(settings: Settings, clips: Sequence[Clip], few_shot: bool = False) -> str:
    """`settings` are as run.json holds them. It is plain text, which a page must escape."""
    usable = [clip for clip in clips if not clip.audio.fault]
    trained = len({clip.language for clip in usable if clip.split != TEST})
    sentences = [
        _corpus(settings, usable),
        *(_folds(settings["folds"], usable) if settings["folds"] else _fixed_split(usable)),
        *_conditions(trained, bool(settings["folds"])),
        *_models(settings, trained),
        *_statistics(settings, usable),
        *([_few_shot(settings)] if few_shot else []),
    ]
    return " ".join(sentences)


def _corpus(settings: Settings, clips: Sequence[Clip]) -> str:
    speakers = len({clip.speaker for clip in clips} - {""})
    unknown = sum(not clip.speaker for clip in clips)
    who = f" by {counted(speakers, 'speaker')}" if speakers else ""
    if unknown:
        who += (
            f" (the speakers of {unknown:,} were unknown)" if speakers else " by unknown speakers"
        )
    languages = counted(len({clip.language for clip in clips}), "language")
    positives = f"{sum(clip.abusive for clip in clips):,} were {settings['class_name']}"
    return f"We used {counted(len(clips), 'clip')}{who} in {languages}; {positives}."


def _folds(folds: int | str, clips: Sequence[Clip]) -> Iterator[str]:
    if isinstance(folds, str):
        count = len({clip.fold for clip in clips})
        yield f"We used leave-one-speaker-out cross-validation ({count} folds)."
    else:
        yield f"We used {folds}-fold cross-validation, stratified by language and class."
    speaker = "known speaker, " * any(clip.speaker for clip in clips)
    yield f"No {speaker}recording or identical audio was in more than one fold."
    yield "Each clip was predicted once per condition and seed, and the predictions were pooled."


def _fixed_split(clips: Sequence[Clip]) -> Iterator[str]:
    train, test = ([clip for clip in clips if clip.split == side] for side in (TRAIN, TEST))
    yield f"We used one fixed split, with {len(train):,} training and {len(test):,} test clips."
    if heard := int(is_heard(test, train).sum()):
        yield f"Speakers of the training clips also gave {counted(heard, 'test clip')}."
    elif all(clip.speaker for clip in clips):
        yield "No speaker was on both sides."
    if left_out := len(left_out_ids(clips)):
        yield f"We left out {counted(left_out, 'test clip')} whose audio was also in training."


def _conditions(trained: int, has_folds: bool) -> Iterator[str]:
    if trained < 2:
        return
    yield (
        "Models were trained on all languages but one and tested on that one (multi-train), on one "
        "language and tested on the others (multi-test), and on all languages."
    )
    if has_folds:
        yield (
            "A language that shared no speaker or audio with a model's training languages was "
            "predicted by one fit on all their clips."
        )


def _models(settings: Settings, trained: int) -> Iterator[str]:
    given = {name: settings["classifier_settings"][name] for name in settings["classifiers"]}
    sets = _all_of([set_title(name) for name in settings["feature_sets"]])
    classifiers = _all_of([_classifier(name, one) for name, one in given.items()])
    yield f"On the features of {sets} we trained {classifiers}."
    yield "Other parameters kept their library's defaults."
    if any(one.get("search") for one in given.values()):
        languages = ", or with each language held out in turn for multi-train" * (trained > 2)
        yield (
            "Searched parameters were picked by mean UAR within each fit's own training clips, in "
            f"up to 5 stratified folds that kept known speakers and recordings whole{languages}."
        )
    if settings["chosen"] == "best":
        yield "The model to analyse was picked on training clips that its fits did not learn from."
    if len(settings["seeds"]) > 1:
        yield f"Scores are means over {len(settings['seeds'])} seeds."


def _classifier(name: str, given: Mapping[str, Any]) -> str:
    search = given.get("search") or {}
    details = [
        given["estimator"].rpartition(".")[2],
        *(f"{key}={value}" for key, value in given.get("params", {}).items() if key not in search),
        *(f"{key} searched over {_all_of(list(map(str, one)))}" for key, one in search.items()),
        *filter(None, [_SCALING.get(given.get("standardize", ""))]),
        *([f"capped at ±{given['clip']:g}"] if given.get("clip") else []),
    ]
    return f"{classifier_title(name)} ({'; '.join(details)})"


def _statistics(settings: Settings, clips: Sequence[Clip]) -> Iterator[str]:
    known = [bool(clip.speaker) for clip in clips if clip.split != TRAIN]
    units = "speakers" if all(known) else "speakers, or else clips," if any(known) else "clips"
    yield (
        f"We report unweighted average recall (UAR). Its 95% intervals take test {units} as "
        "independent, and are the outermost bounds of a bootstrap "
        f"({settings['bootstrap_draws']:,} resamples), Wilson's interval and the rule of three."
    )
    if len(settings["feature_sets"]) * len(settings["classifiers"]) > 1:
        yield (
            "Models were compared by a paired t statistic over those units, with Holm's "
            "correction over all pairs of models within each condition."
        )


def _few_shot(settings: Settings) -> str:
    return (
        "For the few-shot curves, a model learnt from the other languages and "
        f"{_all_of(list(map(str, settings['shots'])), 'or')} clips a class from the new language's "
        f"training clips, in {counted(settings['shot_draws'], 'random draw')}; these were repeated "
        "to weigh as much as all the others."
    )


def _all_of(names: list[str], word: str = "and") -> str:
    """A method leaves none out, as `listed` does with a long list."""
    return listed([", ".join(names[:-1]), names[-1]], word)
