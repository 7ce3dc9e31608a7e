"""The report's first screen: what the results say, in plain words."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from abuse_acoustics.common.text import counted, with_interval
from abuse_acoustics.evaluation.baselines import BASELINE_TITLES
from abuse_acoustics.evaluation.bootstrap import FEWEST_SPEAKERS
from abuse_acoustics.evaluation.metrics import CHANCE
from abuse_acoustics.evaluation.summary import Pair
from abuse_acoustics.models.conditions import ALL, MULTI_TEST, MULTI_TRAIN
from abuse_acoustics.models.titles import OUR_CLASSIFIER, PAPER_MODEL, model_title
from abuse_acoustics.report.results import Results, Row, model_of

_MOST_NAMED = 5


class Answer(NamedTuple):
    question: str
    text: str


def answers(results: Results) -> list[Answer]:
    sentences = {
        "Which model is best?": _best(results),
        "How sure is that?": _certainty(results),
        "Does it beat trivial baselines?": _baselines(results),
        "Does adapting to each language help?": _adaptation(results),
        "Does the model hear the voice?": _audit(results),
        "What was wrong with the data?": _data(results),
    }
    found = [Answer(question, " ".join(parts)) for question, parts in sentences.items()]
    return [answer for answer in found if answer.text]


def _best(results: Results) -> Iterator[str]:
    best = results.best
    where = (
        "on the test clips" if best["condition"] == ALL else "on languages that it has not learnt"
    )
    yield (
        f"{model_title(*model_of(best))} ranks first, with a UAR of {with_interval(best, 'uar')} "
        f"{where}. Guessing gives {CHANCE:.2f}."
    )
    highest = max(results.rows("ranking"), key=lambda row: row["uar"])
    if highest["uar"] > best["uar"]:
        yield (
            f"{model_title(*model_of(highest))} scores slightly more, "
            "but so close a race goes to the smaller feature set."
        )
    if best["condition"] == ALL:
        yield "With one language, the multi-train and multi-test conditions are left out."


def _certainty(results: Results) -> Iterator[str]:
    best, *others = results.rows("ranking")
    is_over_chance = best["uar_low"] > CHANCE
    yield f"It is {'' if is_over_chance else 'not '}clearly better than guessing."
    close = [model_title(*model_of(row)) for row in others if not row["clearly_behind"]]
    if len(close) == len(others) > 0:
        yield "It is not clearly ahead of any other model."
    elif close:
        yield (
            f"It is clearly ahead of {len(others) - len(close)} of the {len(others)} other models, "
            f"but not of {_listed(close, 'or')}."
        )
    elif others:
        yield "It is clearly ahead of every other model."
    if best["too_few"]:
        yield f"With under {FEWEST_SPEAKERS} test speakers or clips, every interval is rough."
    elif results.rows("intervals", too_few=True):
        yield (
            f"Some languages have under {FEWEST_SPEAKERS} test speakers or clips, "
            "so their own intervals are rough."
        )
    if not any(row["speaker"] for row in results.rows("clips")):
        yield "Speakers are unknown: if they recur, the intervals are too narrow."


def _baselines(results: Results) -> Iterator[str]:
    best, condition = model_of(results.best), results.best["condition"]
    for model in dict.fromkeys([best, results.chosen]):
        [row] = results.rows("baselines", model, condition=condition, best_baseline=True)
        if model == best:
            yield (
                f"{_verdict(row)} The best of them, {BASELINE_TITLES[row['baseline']].lower()}, "
                f"reaches {row['baseline_uar']:.2f}; the model's lead is {_lead(row)}."
            )
        else:
            unclear = "" if row["lead_low"] > 0 else ", which is no clear gain"
            yield f"For {model_title(*model)}, explained below, it is {_lead(row)}{unclear}."


def _adaptation(results: Results) -> Iterator[str]:
    ranked: list[Pair] = list(map(model_of, results.rows("ranking")))
    # On the paper's features, and not on whichever set did best on the test clips.
    ours = (PAPER_MODEL[0], OUR_CLASSIFIER)
    if ours not in ranked or PAPER_MODEL not in ranked or results.best["condition"] == ALL:
        return
    conditions = (results.best["condition"], MULTI_TRAIN, MULTI_TEST)
    mean, train, test = (results.lead(ours, PAPER_MODEL, name) for name in conditions)
    yield (
        f"{_verdict(mean)} Against the paper's {model_title(*PAPER_MODEL)}, the lead of "
        f"{model_title(*ours)} is {_lead(mean)}: {_lead(train)} in multi-train and "
        f"{_lead(test)} in multi-test. It needs unlabelled audio of each new language."
    )


def _audit(results: Results) -> Iterator[str]:
    if "audit" not in results.tables:
        return
    title = model_title(*results.chosen)
    if flagged := [row["finding"] for row in results.rows("audit", flagged=True)]:
        yield from [f"The audit of {title} casts doubt on that.", *flagged]
    else:
        yield f"The audit found no clear sign that {title} rests on level or silence alone."


def _data(results: Results) -> Iterator[str]:
    clips = results.rows("clips")
    unusable = [clip for clip in clips if clip["status"] == "unusable"]
    notes = Counter(
        note for clip in clips if clip["status"] != "unusable" for note in clip["note"].split("; ")
    )
    del notes[""]
    voiceless = sum(clip["status"] in ("silent", "unvoiced") for clip in clips)
    if unusable:
        files = _listed([clip["file"] for clip in unusable], "and")
        yield f"Left out as unusable ({counted(len(unusable), 'clip')}): {files}."
    for note, count in notes.items():
        yield f"{note.capitalize()}: {counted(count, 'clip')}."
    if voiceless:
        yield f"No voice found, but kept: {counted(voiceless, 'clip')}."
    if unusable or notes or voiceless:
        yield "The corpus section lists them all."
    else:
        yield f"Nothing that the checks can see, in {counted(len(clips), 'clip')}."


def _verdict(lead: Row) -> str:
    return "Yes." if lead["lead_low"] > 0 else "No." if lead["lead"] <= 0 else "Not clearly."


def _lead(row: Row) -> str:
    return with_interval(row, "lead", "+.3f")


def _listed(names: list[str], word: str) -> str:
    if len(names) > _MOST_NAMED + 1:
        names = [*names[:_MOST_NAMED], f"{len(names) - _MOST_NAMED:,} more"]
    return f" {word} ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
