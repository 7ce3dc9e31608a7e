"""The report's first screen: one verdict in plain words, and what limits it."""

from collections.abc import Iterator

from abuse_acoustics.common.text import is_missing, listed, with_interval
from abuse_acoustics.evaluation.metrics import CHANCE
from abuse_acoustics.report.caveats import may_recognise_voices
from abuse_acoustics.report.claims import beats_baselines, is_over_chance
from abuse_acoustics.report.glossary import model_in_words
from abuse_acoustics.report.results import Results, model_of
from abuse_acoustics.report.subgroups import uneven_columns
from abuse_acoustics.splits.conditions import ALL


def verdict(results: Results) -> tuple[str, str]:
    """The claim, and the score that it rests on."""
    best, uar = results.best, results.leading("uar")
    if is_missing(best["uar"]):
        return "No model can be scored.", f"The cause: {best['why']}."
    who = "The first-ranked model" if len(results.rows("ranking")) > 1 else "The model"
    task = f"{results.class_name} clips from others"
    if is_over_chance(results, best):
        claim = f"{who} tells {task} clearly better than guessing."
    elif is_missing(best[f"{uar}_low"]):
        claim = f"Too few test speakers to say whether any model can tell {task}."
    else:
        claim = f"{who} is not shown to tell {task} better than guessing."
    is_across = best["condition"] != ALL
    where = "languages whose labels it has not learnt" if is_across else "the test clips"
    whose = ", from unheard speakers," if results.leads_with_unheard else ""
    return claim, (
        f"It is {model_in_words(*model_of(best))}. On {where}{whose} it gets "
        f"{with_interval(best, uar, '.0%')} right, counting both classes alike. "
        f"Guessing gets {CHANCE:.0%}."
    )


def limits(results: Results) -> Iterator[str]:
    """The weightiest first."""
    best = results.best
    if is_missing(best["uar"]):
        return
    if is_over_chance(results, best) and not beats_baselines(results, model_of(best)):
        yield "It does not clearly beat a model that knows only loudness, speech or length."
    if may_recognise_voices(results):
        yield "It may be recognising voices."
    chosen = "It" if results.chosen == model_of(best) else "The model explained below"
    if "audit" in results.tables and results.rows("audit", condition=ALL, flagged=True):
        yield f"{chosen} may rest on recording level or silence, the audit finds."
    if columns := uneven_columns(results):
        yield f"{chosen} does clearly worse on some clips, by {listed(columns)}."
    if best["too_few"] or best[results.leading("why")]:
        yield "The test clips come from few speakers or recordings."
    elif not all(clip["speaker"] for clip in results.tested_clips):
        yield "Speakers are not all known, so it may be less sure than it looks."
    if best["adapts"] and best["condition"] != ALL:
        yield "It needs unlabelled audio of each new language."
    if len(ranking := results.rows("ranking")) > 1:
        yield f"It is the first of {len(ranking)} on these test clips, which flatters its score."
    if best["feature_set"] in results.tone_sets:
        yield "It hears tone, not words."
    yield "Nothing here tests it on another corpus."
