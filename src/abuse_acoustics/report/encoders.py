"""What a pretrained encoder adds to the paper's features."""

from collections.abc import Iterator

from abuse_acoustics.common.text import is_missing, with_interval
from abuse_acoustics.features.names import set_title
from abuse_acoustics.models.titles import PAPER_MODEL, classifier_title, model_title
from abuse_acoustics.report.claims import signed, yes_or_no
from abuse_acoustics.report.results import Results, Row, Table, model_of

_PAPER_SETS = ("egemaps", "compare")


def encoder_sentences(results: Results) -> Iterator[str]:
    """The first-ranked model of each side meets the other's, so that picking flatters both."""
    encoders, rivals = _sides(results)
    if not encoders or is_missing(encoders[0]["uar"]):
        return
    if not rivals:
        yield "That cannot be said, as the grid lacks them. Add egemaps to feature_sets."
        return
    first, rival = encoders[0], rivals[0]
    lead = results.difference(model_of(first), model_of(rival), first["condition"])
    whose = "the paper's features" if rival["feature_set"] in _PAPER_SETS else "acoustic measures"
    yield yes_or_no(results, first, [lead], "lead")
    yield (
        f"The first model with an encoder, {model_title(*model_of(first))}, has a lead in UAR of "
        f"{signed(lead)} over the first on {whose}, {model_title(*model_of(rival))}."
    )
    # The same classifier shows the features' own part, and the paper's model is the usual rival.
    others = {(rival["feature_set"], first["classifier"]), PAPER_MODEL} - {model_of(rival)}
    for other in (model for model in map(model_of, rivals) if model in others):
        lead = results.difference(model_of(first), other, first["condition"])
        yield f"Over {model_title(*other)}, it is {signed(lead)}."


def encoder_tables(results: Results) -> list[Table]:
    encoders, rivals = _sides(results)
    if not (encoders and rivals):
        return []
    plain = rivals[0]["feature_set"]
    conditions = list(results.tables["differences"]["condition"].unique())
    rows = [
        [set_title(name), classifier_title(kind)]
        + [
            with_interval(results.difference((name, kind), (plain, kind), one), "lead", "+.2f")
            for one in conditions
        ]
        for name, kind in map(model_of, encoders)
    ]
    whose = ", on unheard speakers" if results.leads_with_unheard else ""
    caption = f"An encoder's lead in UAR over {set_title(plain)}, with the same classifier{whose}"
    return [Table(caption, ["Features", "Classifier", *map(str.capitalize, conditions)], rows, 2)]


def _sides(results: Results) -> tuple[list[Row], list[Row]]:
    """The ranked models with an encoder, and those on the paper's features or else the like."""
    ranking = results.rows("ranking")
    plain = [name for name in results.tone_sets if name in _PAPER_SETS] or results.tone_sets
    return (
        [row for row in ranking if row["feature_set"] in results.encoder_sets],
        [row for row in ranking if row["feature_set"] in plain],
    )
