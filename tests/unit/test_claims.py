"""What the report claims, of weak results as well as good ones."""

import re

import pandas as pd
import pytest

from abuse_acoustics.evaluation.audit import audit_table
from abuse_acoustics.evaluation.estimates import Interval

from evaluations import corpus, evaluated, right_in, spoken
from reports import answer, recipe, report

GOOD, FAIR = right_in(0.95), right_in(0.7)


def test_a_good_model_is_called_so(tmp_path):
    page = report(tmp_path, corpus(), {"rf": GOOD, "lr": FAIR})
    assert answer(page, "How sure") == (
        "It is clearly better than guessing. It is clearly ahead of every other model."
    )
    assert answer(page, "Does it beat").startswith("Yes.")
    assert answer(page, "Could it be the speakers") is None
    assert "may be noise" not in page.text and "too few speakers" not in page.text


@pytest.mark.parametrize(
    ("clips", "model", "baseline", "claim", "limit"),
    [
        (corpus(), GOOD, FAIR, "clearly better than guessing", None),
        (corpus(), GOOD, GOOD, "clearly better than guessing", "does not clearly beat"),
        (corpus(), right_in(0.52), right_in(0.1), "is not shown to tell", None),
        (corpus(1), right_in(1), FAIR, "Too few test speakers to say", "few speakers"),
        (corpus(one_class=True), GOOD, FAIR, "clearly better", "recognising voices"),
        (corpus([""] * 12), GOOD, FAIR, "clearly better", "Speakers are not all known"),
    ],
)
def test_the_verdict_claims_what_is_shown_and_gives_its_limits(
    tmp_path, clips, model, baseline, claim, limit
):
    verdict = report(tmp_path, clips, {"rf": model}, {"loudness": baseline}).find(id="verdict")
    assert claim in verdict.p.text
    *own, tone, _ = [item.text for item in verdict.find_all("li")]
    assert tone == "It hears tone, not words."
    assert [limit in text for text in own] == [True] * bool(limit)


def test_a_gap_between_groups_is_named_only_where_it_is_clear(tmp_path):
    clips = [
        clip._replace(other_columns=(("gender", "fm"[n // 10 % 2]), ("room", "ab"[n // 20 % 2])))
        for n, clip in enumerate(corpus(24))
    ]
    model = {
        "rf": lambda clip: right_in(0.6 if ("gender", "f") in clip.other_columns else 0.95)(clip)
    }
    page = report(tmp_path, clips, model, settings={"report_by": ["gender", "room"]})
    text = answer(page, "Does it fail")
    assert "By gender, the UAR for “f” differs from the rest by −0.3" in text
    assert "No group clearly does worse by room" in text
    assert "clearly worse on some clips, by gender" in page.find(id="verdict").text


@pytest.mark.parametrize(
    ("encoder", "word"),
    [(GOOD, "Yes."), (right_in(0.72, "other"), "Not clearly."), (right_in(0.45), "No,")],
)
def test_what_an_encoder_adds_comes_with_its_interval(tmp_path, encoder, word):
    weak = right_in(0.6)
    models = {"whisper/lr": encoder, "rf": FAIR, "lr": weak, "whisper/rf": right_in(0.4)}
    text = answer(report(tmp_path, corpus(), models, chosen="rf"), "Does an encoder")
    assert text.startswith(word)
    pattern = r"LR on Whisper, has a lead in UAR of (\S+) \(.* to .*\) over .* RF on eGeMAPS"
    uars = [evaluated(corpus(), one).means["cross-language"].uar.value for one in (encoder, FAIR)]
    assert re.search(pattern, text)[1] == f"{uars[0] - uars[1]:+.3f}".replace("-", "−")


def test_an_encoder_alone_in_the_grid_is_compared_with_nothing(tmp_path):
    page = report(tmp_path, corpus(), {"whisper/lr": GOOD})
    assert answer(page, "Does an encoder").startswith("That cannot be said")
    assert "hears tone" not in page.text


def test_few_shot_means_are_over_the_same_languages_at_every_count(tmp_path):
    points = [("A", 0, 0.6), ("A", 5, 0.7), ("A", 50, 0.99), ("B", 0, 0.5), ("B", 5, 0.8)]
    curves = pd.DataFrame(points, columns=["language", "shots", "uar"]).assign(note="")
    bounds = (f"{name}_{end}" for name in ("uar", "within_uar") for end in ("low", "high"))
    curves = curves.assign(within_uar=0.9, **dict.fromkeys(bounds))
    page = report(tmp_path, corpus(), {"rf": GOOD}, few_shot=curves)
    assert "0.55 with 0 and 0.75 with 5 labelled" in answer(page, "How many clips")
    assert page.find(id="few-shot") and "few-shot curves" in page.find(id="protocol").text


@pytest.mark.parametrize("preset", [None, "fast"])
def test_the_fast_preset_is_not_passed_off_as_the_papers_estimators(tmp_path, preset):
    header = report(tmp_path, corpus(3, "A"), {"rf": GOOD}, preset=preset).header.text
    assert ("not the paper’s exact estimators" in header) == bool(preset)


@pytest.mark.parametrize(("share", "is_doubted"), [(0.9, True), (0.5, False)])
def test_models_that_guess_cast_no_doubt_on_the_labels(tmp_path, share, is_doubted):
    page = report(tmp_path, corpus(), {"rf": right_in(share), "lr": right_in(share)})
    assert ("check those labels" in answer(page, "Which clips")) == is_doubted


def test_terms_are_explained_where_they_first_stand(tmp_path):
    page = report(tmp_path, corpus(), {"adapted": GOOD, "rf": FAIR}, chosen="rf")
    texts = page.body.find_all(string=True)
    for term in ("UAR", "recall", "F1", "ROC", "SHAP", "CLES", "Holm", "Q1", "RF"):
        assert next(text for text in texts if term in text).parent.name == "dfn", term
    for term in ("multi-train", "multi-test"):
        assert page.body.text.partition(term)[2].startswith(" (learning from"), term


def test_a_model_under_chance_does_not_beat_baselines_that_are_worse(tmp_path):
    page = report(tmp_path, corpus(), {"rf": right_in(0.45)}, {"loudness": right_in(0.1)})
    assert "lead is +0.3" in answer(page, "Does it beat")
    assert answer(page, "Does it beat").startswith("No,")
    assert "not clearly better than guessing" in answer(page, "How sure")
    assert "what it relies on may be noise" in page.text


def test_nothing_is_clear_without_an_interval(tmp_path):
    page = report(tmp_path, corpus(1), {"rf": right_in(1), "lr": right_in(0.1)})
    assert "1.00 (interval not estimable)" in answer(page, "Which model")
    assert "no difference is clear: only 2 test speakers" in answer(page, "How sure")
    assert answer(page, "Does it beat").startswith("That cannot be said")
    assert "yes" not in [cell.text for cell in page.find_all("td")]
    assert "In A and B there are too few speakers for any feature to pass" in page.text


def test_an_adapted_model_is_named_as_such_and_meets_adapted_baselines(tmp_path):
    baselines = {"loudness": right_in(0.5), "adapted:loudness": GOOD}
    page = report(tmp_path, corpus(), {"adapted": GOOD, "rf": FAIR}, baselines, chosen="rf")
    assert "The model did see unlabelled audio of each test language" in answer(page, "Which model")
    assert "The first without that help is RF on eGeMAPS" in answer(page, "Which model")
    adapted, forest = answer(page, "Does it beat").split("For RF on eGeMAPS")
    assert adapted.startswith("Not clearly.") and "mean loudness (adapted)" in adapted
    assert "yes." in forest and "adapted" not in forest


def test_the_first_screen_warns_of_speakers_with_one_class(tmp_path):
    page = report(tmp_path, corpus(one_class=True), {"rf": GOOD})
    assert answer(page, "Could it be") == (
        "36 of 36 speakers have clips of one class only, so the model may be recognising voices."
    )


def test_unheard_speakers_lead_where_the_split_shares_speakers(tmp_path):
    heard = list("abcdefghijklmnopqr")
    clips = spoken("A", "train", heard) + spoken("A", "test", heard + list("uvwxyz"))
    page = report(tmp_path, clips, {"rf": lambda clip: clip.speaker in heard or clip.abusive})
    first, second = answer(page, "Which model").split("With the speakers who are also in train")
    assert "UAR of 0.50" in first and "it is 0.88" in second
    assert "not clearly better than guessing" in answer(page, "How sure")


def test_the_report_says_so_when_every_test_speaker_was_heard(tmp_path):
    clips = [clip for split in ("train", "test") for clip in spoken("A", split, list("abcdef"))]
    page = report(tmp_path, clips, {"rf": GOOD})
    assert "the model may be recognising voices" in answer(page, "Could it be")


@pytest.mark.parametrize("test_speakers", [0, 12])
def test_copies_of_train_audio_are_counted_on_the_first_screen(tmp_path, test_speakers):
    clips = corpus(test_speakers, "A")
    copies = [clip._replace(file=f"copy of {clip.file}", split="test") for clip in clips[:4]]
    page = report(tmp_path, clips + copies, {"rf": GOOD})
    assert "as their audio is in train: 4 clips" in answer(page, "What was wrong")
    assert answer(page, "Which model").startswith("No model can be scored") == (not test_speakers)


def test_a_model_picked_on_train_clips_is_not_passed_off_as_the_first(tmp_path):
    selection = pd.DataFrame(
        {"rank": [1, 2], "feature_set": "egemaps", "classifier": ["lr", "rf"], "uar": [0.8, 0.7]}
    )
    page = report(tmp_path, corpus(), {"rf": GOOD, "lr": FAIR}, chosen="lr", selection=selection)
    best = answer(page, "Which model")
    assert best.startswith("RF on eGeMAPS ranks first")
    assert "LR on eGeMAPS was picked on held-out train clips" in best and "ranks 2" in best
    table = page.find("caption", string="Ranking on held-out train clips").parent
    assert [cell.text for cell in table.find_all("td")][:2] == ["1. LR on eGeMAPS", "0.800"]


@pytest.mark.parametrize("trained", ["A", "AB"])
def test_a_language_with_test_clips_only_and_another_name_for_the_class(tmp_path, trained):
    clips = corpus(languages=trained) + spoken("T", "test", 6)
    page = report(
        tmp_path, clips, {"adapted": GOOD, "rf": FAIR}, settings={"class_name": "<b>angry"}
    )
    assert "on languages whose labels it has not learnt" in answer(page, "Which model")
    assert "Higher in <b>angry clips" in page.text and not page.find("b")
    assert page.text.lower().count("abusive") == 1  # the paper's title


@pytest.mark.parametrize(
    ("speakers", "before", "after", "verdict", "words"),
    [
        (30, GOOD, GOOD, "passed", "found no clear sign"),
        (30, GOOD, right_in(0.5), "flagged", "relies on recording level"),
        (2, GOOD, GOOD, "inconclusive", "is inconclusive"),
        (5, FAIR, right_in(0.7, "other"), "inconclusive", "is inconclusive"),
        (30, right_in(0.5), right_in(0.5), "inconclusive", "is inconclusive"),
    ],
)
def test_an_audit_passes_only_if_it_could_have_failed(
    tmp_path, speakers, before, after, verdict, words
):
    clips = corpus(speakers, "A")
    audit = audit_table(evaluated(clips, before), {"level_normalised": evaluated(clips, after)}, {})
    assert list(audit["verdict"]) == [verdict]
    assert words in answer(report(tmp_path, clips, {"rf": before}, audit=audit), "Does the model")


def test_few_flips_pass_only_when_the_interval_rules_out_many():
    flips = {
        "louder": Interval(0, 0, 0.05),
        "quieter": Interval(0, 0, 0.3),
        "padded": Interval(0.5, why="too few speakers"),
    }
    assert list(audit_table(None, {}, flips)["verdict"]) == ["passed", *["inconclusive"] * 2]


@pytest.mark.parametrize(
    ("name", "changed", "origin"),
    [
        *((name, {}, "paper") for name in ("lr", "xgboost", "svm", "rf")),
        ("adapted", {}, "ours"),
        ("rf", {"params": {"n_estimators": 5}}, "custom"),
        ("svm", {"standardize": "language"}, "custom"),
        ("adapted", {"clip": 2}, "custom"),
    ],
)
def test_a_changed_classifier_is_no_longer_the_papers(name, changed, origin):
    assert recipe(name, classifier_settings={name: changed}).origin == origin
