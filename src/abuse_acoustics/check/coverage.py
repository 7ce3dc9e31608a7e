"""Check that each language has the clips that a study needs."""

from itertools import product

from abuse_acoustics.corpus.clips import LABELS, SPLITS, TEST, TRAIN, Corpus, Finding
from abuse_acoustics.corpus.names import setting


def class_problems(corpus: Corpus, class_names: dict[bool, str]) -> list[Finding]:
    """Both classes in both splits, or in test alone for a language that is only tested on."""
    splits = {clip.split for clip in corpus.clips}
    remedy = "Add some, correct the language's spelling, or remove it"
    if len(splits) == 1:
        remedy = f"Add some. Without a split, or with {setting('columns', {'split': None})}, one "
        remedy += "is made if there are enough speakers and recordings"
    if splits == {TEST} and not corpus.faulty:
        return [Finding(corpus.source.name, "no clip is in train", remedy)]
    present = {(clip.language, clip.split, clip.abusive) for clip in corpus.usable}
    trained = {clip.language for clip in corpus.clips if clip.split == TRAIN}

    def may_be_mended(language: str, split: str, positive: bool) -> bool:
        """Whether a row that has a problem of its own could fill the gap."""
        return any(
            row in corpus.faulty for row in product((language, ""), (split, ""), (positive, None))
        )

    return [
        Finding(language, f"no usable {split} clip is {class_names[positive]} ({label})", remedy)
        for language in sorted({clip.language for clip in corpus.clips})
        for split in (SPLITS if language in trained else [TEST])
        for positive, label in LABELS.items()
        if (language, split, positive) not in present
        and not may_be_mended(language, split, positive)
    ]
