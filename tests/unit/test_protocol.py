"""The methods paragraph says what was run, and nothing else."""

from dataclasses import asdict

from abuse_acoustics.report.protocol import protocol_paragraph
from abuse_acoustics.settings.loading import load_settings
from abuse_acoustics.splits.dealing import with_folds

from protocols import voices


def paragraph(clips, few_shot=False, **settings):
    return protocol_paragraph(asdict(load_settings(settings)), clips, few_shot)


def test_a_fixed_split_is_described_with_its_overlaps():
    clips = voices(side=lambda who: "test" if who < 2 else "train")
    text = paragraph(clips)
    assert "96 clips by 16 speakers in 2 languages; 48 were abusive" in text
    assert "72 training and 24 test clips. No speaker was on both sides" in text
    assert not any(word in text for word in ("fold", "earched", "few-shot"))
    clips[0] = clips[0]._replace(speaker="A5", audio=clips[-1].audio)
    text = paragraph(clips)
    assert "also gave 1 test clip. We left out 1 test clip" in text and "No speaker" not in text


def test_folds_a_search_and_shots_are_described_in_full():
    search = {"svm": {"params": {"kernel": "linear"}, "search": {"C": list(range(1, 9))}}}
    clips = with_folds(voices("ABC"), 4)
    text = paragraph(clips, True, folds=4, classifiers=["svm"], classifier_settings=search)
    assert "4-fold cross-validation" in text and "fixed split" not in text
    assert "SVM (SVC; kernel=linear; C searched over 1, 2, 3, 4, 5, 6, 7 and 8;" in text
    assert "each language held out in turn" in text and "0, 1, 2, 5, 10, 20 or 50 clips" in text


def test_one_language_without_speakers_claims_neither():
    clips = with_folds([clip._replace(speaker="") for clip in voices("A")], 3)
    text = paragraph(clips, folds=3, feature_sets=["egemaps"], classifiers=["lr"], seeds=[0])
    assert "by unknown speakers" in text and "take test clips as independent" in text
    assert not any(word in text for word in ("multi-train", "known speaker,", "Holm", "seeds"))
