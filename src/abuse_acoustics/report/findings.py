"""The questions that the report opens with, and what the results answer."""

from collections.abc import Iterator
from typing import NamedTuple

from abuse_acoustics.common.text import counted, is_missing, listed, number, with_interval
from abuse_acoustics.evaluation.audit import INCONCLUSIVE
from abuse_acoustics.evaluation.baselines import BASELINE_TITLES
from abuse_acoustics.evaluation.columns import Pair
from abuse_acoustics.evaluation.estimates import ROUGH_UNDER
from abuse_acoustics.evaluation.metrics import CHANCE
from abuse_acoustics.models.titles import OUR_CLASSIFIER, PAPER_MODEL, model_title
from abuse_acoustics.report.caveats import data_problems, voices
from abuse_acoustics.report.claims import is_over_chance, signed, yes_or_no
from abuse_acoustics.report.encoders import encoder_sentences
from abuse_acoustics.report.glossary import CONDITIONS
from abuse_acoustics.report.results import Results, Row, model_of
from abuse_acoustics.report.subgroups import error_sentences, gap_sentences
from abuse_acoustics.report.tuning import few_shot_sentences
from abuse_acoustics.splits.conditions import ALL


class Answer(NamedTuple):
    question: str
    text: str


def answers(results: Results) -> list[Answer]:
    sentences = {
        "Which model is best?": _best(results),
        "How sure is that?": _certainty(results),
        "Could it be the speakers?": voices(results),
        "Does it beat trivial baselines?": _baselines(results),
        "Does an encoder add to the paper's features?": encoder_sentences(results),
        "Does adapting to each language help?": _adaptation(results),
        "How many clips must be labelled for a new language?": few_shot_sentences(results),
        "Which clips does it get wrong?": error_sentences(results),
        "Does it fail some groups more?": gap_sentences(results),
        "Does the model hear the voice?": _audit(results),
        "What was wrong with the data?": data_problems(results),
    }
    found = [Answer(question, " ".join(parts)) for question, parts in sentences.items()]
    return [answer for answer in found if answer.text]


def _best(results: Results) -> Iterator[str]:
    best, ranking, uar = results.best, results.rows("ranking"), results.leading("uar")
    if is_missing(best["uar"]):
        yield f"No model can be scored: {best['why']}."
        return
    is_across = best["condition"] != ALL
    where = "on languages whose labels it has not learnt" if is_across else "on the test clips"
    if results.leads_with_unheard:
        where += (
            ", from speakers that it has not heard. With the speakers who are also in train, "
            f"as in the ranking, it is {with_interval(best, 'uar')}"
        )
    place = "ranks first" if len(ranking) > 1 else "is the only model"
    yield f"{_title(best)} {place}, with a UAR of {with_interval(best, uar)} {where}."
    yield f"Guessing gives {CHANCE:.2f}."
    if best["adapts"] and is_across:
        yield "The model did see unlabelled audio of each test language."
        if unaided := [row for row in ranking if not row["adapts"]]:
            first = unaided[0]
            yield f"The first without that help is {_title(first)}, at {with_interval(first, uar)}."
    highest = max(ranking, key=lambda row: row[uar])
    if highest[uar] > best[uar] and highest["uar"] > best["uar"]:
        yield f"{_title(highest)} scores more, but within the margin the smaller feature set wins."
    elif highest[uar] > best[uar]:
        yield f"On unheard speakers {_title(highest)} scores more: {with_interval(highest, uar)}."
    if "selection" in results.tables and len(ranking) > 1:
        chosen = results.ranked(results.chosen)
        yield f"{_title(chosen)} was picked on held-out train clips, to be explained and exported."
        if chosen["rank"] > 1:
            yield f"On the test clips it ranks {chosen['rank']}, at {with_interval(chosen, uar)}."
    if not is_across:
        yield "With one language to learn from, nothing shows how it does on another."


def _certainty(results: Results) -> Iterator[str]:
    best, *others = results.rows("ranking")
    if why := best[results.leading("why")]:
        yield f"That cannot be said, and no difference is clear: {why}."
        return
    yield f"It is {'' if is_over_chance(results, best) else 'not '}clearly better than guessing."
    close = [
        _title(row)
        for row in others
        if not results.difference(model_of(best), model_of(row), best["condition"])["lead_low"] > 0
    ]
    if len(close) == len(others) > 0:
        yield "It is not clearly ahead of any other model."
    elif close:
        yield (
            f"It is clearly ahead of {len(others) - len(close)} of the {len(others)} other models, "
            f"but not of {listed(close, 'or')}."
        )
    elif others:
        yield "It is clearly ahead of every other model."
    cells = results.rows("intervals", model_of(best))
    if best["too_few"]:
        yield f"With under {ROUGH_UNDER} test speakers or clips, every interval is rough."
    if lacking := [cell for cell in cells if cell["why"] and not is_missing(cell["uar"])]:
        names = listed(list(dict.fromkeys(cell["test"] for cell in lacking)))
        yield f"Test sets with too few speakers for an interval of their own: {names}."
    known = [bool(row["speaker"]) for row in results.tested_clips]
    if not all(known):
        whose = "Some speakers" if any(known) else "Speakers"
        yield f"{whose} are unknown: if they recur, the intervals are too narrow."


def _baselines(results: Results) -> Iterator[str]:
    for model in dict.fromkeys([model_of(results.best), results.chosen]):
        ranked = results.ranked(model)
        if is_missing(ranked["uar"]):
            return
        rivals = results.rows("baselines", model, condition=ranked["condition"])
        difference, uar = results.leading("lead"), results.leading("baseline_uar")
        best = max(rivals, key=lambda row: row[uar])
        verdict = yes_or_no(results, ranked, rivals, difference)
        if model != model_of(results.best):
            verdict = f"For {model_title(*model)}, explained below: {verdict.lower()}"
        fair = ", counting adapted ones" if ranked["adapts"] else ""
        yield (
            f"{verdict} The best of them{fair}, {BASELINE_TITLES[best['baseline']].lower()}, "
            f"reaches {number(best[uar])}; the model's lead is {signed(best, difference)}."
        )
        low = f"{difference}_low"
        if best[low] > 0 and not all(row[low] > 0 for row in rivals):
            yield "Its lead over another of them is not clear."


def _adaptation(results: Results) -> Iterator[str]:
    ranked: dict[Pair, Row] = {model_of(row): row for row in results.rows("ranking")}
    # On the paper's features, and not on whichever set did best on the test clips.
    ours, condition = (PAPER_MODEL[0], OUR_CLASSIFIER), results.best["condition"]
    if ours not in ranked or PAPER_MODEL not in ranked or condition == ALL:
        return
    if (
        not ranked[ours]["adapts"]
        or ranked[PAPER_MODEL]["adapts"]
        or is_missing(ranked[ours]["uar"])
    ):
        return
    mean = results.difference(ours, PAPER_MODEL, condition)
    parts = [
        f"{signed(results.difference(ours, PAPER_MODEL, name))} in {name} ({meaning})"
        for name, meaning in CONDITIONS.items()
        if results.rows("summary", ours, condition=name)
    ]
    whose = "the paper's" if ranked[PAPER_MODEL]["origin"] == "paper" else "your"
    yield (
        f"{yes_or_no(results, ranked[ours], [mean], 'lead')} Against {whose} "
        f"{model_title(*PAPER_MODEL)}, the lead of {model_title(*ours)} is {signed(mean)}: "
        f"{listed(parts)}. It needs unlabelled audio of each new language, and its classifier "
        "differs too."
    )


def _audit(results: Results) -> Iterator[str]:
    if "audit" not in results.tables:
        return
    title, checks = model_title(*results.chosen), results.rows("audit", condition=ALL)
    open_checks = [row for row in checks if row["verdict"] == INCONCLUSIVE]
    if flagged := [row["finding"] for row in checks if row["flagged"]]:
        yield from [f"The audit of {title} casts doubt on that.", *flagged]
    elif open_checks:
        yield (
            f"The audit of {title} is inconclusive: the test clips can neither show nor rule out "
            f"an effect in {len(open_checks)} of its {counted(len(checks), 'check')}."
        )
    else:
        yield f"The audit found no clear sign that {title} rests on level or silence alone."


def _title(row: Row) -> str:
    return model_title(*model_of(row))
