"""How often any feature passes Holm's correction when the label has no effect on any.

    python benchmarks/rank_test_errors.py [FAMILIES]

The features are independent, which is the hardest case for Holm's correction. ComParE's
width gets a twentieth of the families.
"""

import sys
from typing import NamedTuple

import numpy as np

from abuse_acoustics.analysis.mann_whitney import compare_clips
from abuse_acoustics.corpus.clips import Clip


class Design(NamedTuple):
    speakers: int
    by_speaker: bool  # labels are dealt to speakers, or else vary within them
    abusive_share: float = 0.5
    uneven: bool = False  # the speakers' numbers of clips are geometric
    own_effects: float = 0.0  # the spread of the label's effect among speakers, around 0
    rare: bool = False  # nine values in ten are 0


def simulate(
    design: Design, features: int, random: np.random.Generator
) -> tuple[np.ndarray, list[Clip]]:
    n = design.speakers
    speaker = np.repeat(range(n), 1 + random.geometric(1 / 7, n) if design.uneven else 8)
    dealt = speaker if design.by_speaker else np.arange(len(speaker))
    abusive = (random.permutation(dealt.max() + 1) < design.abusive_share * (dealt.max() + 1))[
        dealt
    ]
    level, effect = random.normal(size=(2, n, features))[:, speaker]
    rows = 2 * level + design.own_effects * effect * (abusive[:, None] - 0.5)
    rows += random.normal(size=rows.shape)
    clips = [Clip("", "", bool(a), speaker=str(s)) for a, s in zip(abusive, speaker, strict=True)]
    return np.maximum(rows, 2.87) if design.rare else rows, clips


def error_rates(design: Design, features: int, families: int) -> np.ndarray:
    """The share of families with a finding: by clip, and by speaker."""
    random = np.random.default_rng(0)
    tests = (compare_clips(*simulate(design, features, random)) for _ in range(families))
    return np.mean([one[["p_holm", "p_speakers_holm"]].min() < 0.05 for one in tests], axis=0)


DESIGNS = {
    "6 speakers, labels by speaker": Design(6, True),
    "24, by speaker": Design(24, True),
    "40 of uneven size, by speaker": Design(40, True, uneven=True),
    "60, by speaker, a fifth abusive, rare values": Design(60, True, 0.2, rare=True),
    "6, labels within speakers, own effects": Design(6, False, own_effects=4),
    "24, within, own effects": Design(24, False, own_effects=4),
    "40 of uneven size, within, own effects": Design(40, False, 0.3, uneven=True, own_effects=4),
}

if __name__ == "__main__":
    families = int(sys.argv[1]) if sys.argv[1:] else 400
    for name, design in DESIGNS.items():
        for features, repeats in ((88, families), (6373, families // 20)):
            by_clip, by_speaker = error_rates(design, features, repeats)
            print(
                f"{name:46} {features:5}: clips {by_clip:.3f}, speakers {by_speaker:.3f}",
                flush=True,
            )
