"""Sort labels into the two classes. Nothing is guessed by order."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.corpus.names import fold, listed, setting, usual_spellings

KNOWN_LABELS = {
    **dict.fromkeys(("yes", "1", "true", "abusive"), True),
    **dict.fromkeys(("no", "0", "false"), False),
    **dict.fromkeys(("non-abusive", "non_abusive", "non abusive", "nonabusive"), False),
}
REST, WITHHELD = "rest", "?"

Labels = str | Sequence[str] | None


@dataclass(frozen=True)
class Classes:
    of: dict[str, bool]  # by folded label
    spellings: dict[str, str]  # by folded label
    counts: Counter[str]
    leaves_out_others: bool
    remedy: str  # for a label that has no class

    def named(self, positive: bool) -> str:
        return listed(
            f"{self.spellings[label]} ({count:,})"
            for label, count in self.counts.most_common()
            if self.of.get(label) is positive
        )


def sort_labels(typed: Iterable[str], positive_label: Labels, negative_label: Labels) -> Classes:
    labels = list(filter(None, typed))
    spellings = {fold(label): usual for label, usual in usual_spellings(labels).items()}
    counts = Counter(sorted(map(fold, labels)))
    by_count = [label for label, _ in counts.most_common() if label != WITHHELD]
    found = listed(f"'{spellings[label]}'" for label in by_count)
    if not positive_label:
        if negative_label:
            raise InputError("Setting 'negative_label' needs 'positive_label' beside it.")
        example = setting("positive_label", spellings[by_count[0]] if by_count else "LABEL")
        example += " negative_label=rest" * (len(by_count) > 2)
        remedy = (
            "Use Yes/No, 1/0, true/false or abusive/non-abusive, or say which of "
            f"{found} is the class to detect, as in {example}"
        )
        return Classes(KNOWN_LABELS, spellings, counts, False, remedy)

    positive = _present("positive_label", positive_label, counts, found)
    others = [label for label in by_count if label not in positive]
    takes_rest = names_in(negative_label) == [REST] and (
        isinstance(negative_label, str) or REST not in counts
    )
    if takes_rest:
        negative = others
    elif negative_label:
        negative = _present("negative_label", negative_label, counts, found)
    else:  # Only the commonest other label, so that a slip of the finger is reported.
        negative = others[:1]
    if both := [label for label in positive if label in negative]:
        raise InputError(f"'{both[0]}' is in both positive_label and negative_label. Keep one.")
    names = [spellings[label] for label in others]
    remedy = (
        f"Correct it, or say which labels are the other class: negative_label=rest, or "
        f"{setting('negative_label', f'[{listed(names[:10])}]')} less those to leave out"
    )
    classes = dict.fromkeys(positive, True) | dict.fromkeys(negative, False)
    return Classes(classes, spellings, counts, bool(negative_label) and not takes_rest, remedy)


def names_in(labels: Labels) -> list[str]:
    """The folded labels of a setting, which is a list, or text with commas between them."""
    names = labels.split(",") if isinstance(labels, str) else labels or []
    return [fold(name) for name in names]


def _present(key: str, labels: Labels, counts: Counter[str], found: str) -> list[str]:
    if isinstance(labels, str) and fold(labels) in counts:  # A label may hold a comma itself.
        return [fold(labels)]
    if absent := [name for name in names_in(labels) if name not in counts]:
        raise InputError(f"No row has the {key} '{absent[0]}'. Labels: {found or 'none'}.")
    return names_in(labels)
