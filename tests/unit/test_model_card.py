"""What the model card claims, for weak results as for good ones."""

import json
import re

import numpy as np
import pytest

from abuse_acoustics.inference.audio_settings import AudioSettings

from exports import DEFAULTS, ORIGIN, Part, part, write

TRAIN, TEST = part("train"), part("test")


@pytest.fixture
def card(tmp_path):
    def written(train=TRAIN, test=TEST, **options):
        write(tmp_path, train, test, **options)
        text = (tmp_path / "MODEL_CARD.md").read_text()
        assert not re.search(r"\b(nan|None|inf)\b", text)
        json.loads((tmp_path / "model.json").read_text(), parse_constant=pytest.fail)
        return " ".join(text.split())

    return written


def joined(*parts):
    return Part(
        np.concatenate([one.rows for one in parts]), [c for one in parts for c in one.clips]
    )


def test_a_good_model_is_said_to_beat_chance_and_gives_probabilities(card):
    text = card()
    assert "It does better than chance on the test clips" in text
    assert "above a probability of 0.500" in text and "not shown" not in text


@pytest.mark.parametrize(
    ("test", "claim"),
    [
        (part("test", effect=-1), "It does no better than chance"),
        (part("test", effect=0.3), "and the interval includes 0.50"),
        (part("test", speakers=2), "but only 2 test speakers have clips of the positive class"),
        (TRAIN, "It is untested"),
    ],
)
def test_a_weak_result_is_never_called_better_than_chance(card, test, claim):
    text = card(test=test)
    assert claim in text and "It does better" not in text


def test_a_perfect_score_has_an_interval_of_some_width_or_none(card):
    train = part("train", effect=30)
    assert re.search(r"\| 96 \| 1.00 \(0.\d+ to 1.00\)", card(train, part("test", effect=30)))
    text = card(train, part("test", 1, effect=30))
    assert "| 8 | 1.00 (interval not estimable)" in text and "In L, only 1 test speaker" in text


def test_it_says_why_there_is_no_probability(card):
    text = card(part("train", 2))
    assert "no probability:** a class has under 10 training clips" in text
    assert "estimator's own threshold" in text and "Platt" not in text


def test_the_claim_rests_on_speakers_who_are_not_in_train(card):
    new = part("test", 6, effect=-1)
    known = part("known", 24)
    known = known._replace(clips=[clip._replace(speaker="train0") for clip in known.clips])
    text = card(test=joined(new, known))
    assert "no better than chance** on test speakers who are not in train" in text
    assert "also give 192 of the 240 test clips" in text
    assert "It is untested on new voices" in card(test=known)


def test_audio_that_is_also_in_train_is_left_out(card):
    text = card(test=joined(TEST, Part(TRAIN.rows[:3], TRAIN.clips[:3])))
    assert "Left out: 3 test clips" in text and "| all | 96 |" in text


def test_it_names_the_risks_and_advantages_that_apply(card):
    phrases = ("recognising voices", "had seen each language's training audio", "out of reach")
    risky = card(
        part("train", one_class=True),
        part("test", one_class=True),
        classifier=DEFAULTS.classifier("adapted"),
        origin=ORIGIN._replace(false_positive_rate=0.001),
    )
    plain = card()
    assert all(phrase in risky and phrase not in plain for phrase in phrases)


@pytest.mark.parametrize("rate", [None, 0.001])
@pytest.mark.parametrize("effect", [0, 3])
def test_another_class_name_leaves_no_word_of_abuse(card, rate, effect):
    text = card(
        part("train", effect=effect),
        part("test", 2),
        origin=ORIGIN._replace(class_name="angry", false_positive_rate=rate),
        audio=AudioSettings("eGeMAPSv02", 16_000, 1, 2),
        names=["F0_sma_amean", "b", "c", "d"],
    )
    assert "called angry" in text and "abus" not in text.lower()
