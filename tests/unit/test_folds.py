"""Cross-validation: how clips are dealt, which fits that takes, and that nothing leaks."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from abuse_acoustics.common.errors import InputError
from abuse_acoustics.corpus.clips import Audio, Clip, Corpus
from abuse_acoustics.inference.cross_validated import label_fold, pooled_scores
from abuse_acoustics.models.classifier import FOREST, Classifier
from abuse_acoustics.models.recipe import Recipe
from abuse_acoustics.settings.loading import load_settings
from abuse_acoustics.splits import make_splits
from abuse_acoustics.splits.dealing import deal_folds, with_folds
from abuse_acoustics.splits.split import Protocol
from abuse_acoustics.study.plan import Study

from exports import DEFAULTS, LR
from protocols import MODEL, Bench, labels, noisy_rows, voices

FOLDS = Protocol(cross_validates=True)
SEARCH = {"C": [0.001, 1]}


def dealt(clips, folds):
    corpus = Corpus(Path("corpus"), Path("corpus"), clips)
    deal_folds(corpus, folds, DEFAULTS.class_names)
    return corpus


def ties(clip):
    return {("speaker", clip.speaker), ("file", clip.file), ("audio", clip.audio.digest)}


@given(
    st.lists(
        st.tuples(*[st.integers(0, 71)] * 2, st.sampled_from(["speaker", "audio"])), max_size=3
    ),
    st.sampled_from([2, 3, "speakers"]),
)
def test_each_clip_is_predicted_once_by_a_fit_that_shares_nothing_with_it(links, folds):
    clips = voices("ABC", speakers=6, each=4)
    for one, other, field in links:
        clips[one] = clips[one]._replace(**{field: getattr(clips[other], field)})
    corpus = dealt(clips, folds)
    assert not corpus.problems
    by_id, predicted = {clip.id: clip for clip in corpus.clips}, Counter()
    for split in make_splits(corpus.clips, FOLDS):
        learnt = set().union(*(ties(by_id[clip]) for clip in split.train))
        assert not any(ties(by_id[clip]) & learnt for clip in split.test)
        predicted.update((split.condition, clip) for clip in split.test)
    conditions = lambda clip: ["all", "only-A", "only-B", "only-C", f"without-{clip.language}"]  # noqa: E731
    assert predicted == {(name, clip.id): 1 for clip in clips for name in conditions(clip)}


def test_a_recordings_segments_stay_together_and_each_language_is_stratified():
    clips = [
        Clip(f"{name}{file}", name, file < 6, "", "", Audio(f"{name}{file}{at}"), (), at, at + 1)
        for name in "AB"
        for file in range(15)
        for at in range(2)
    ]
    clips = with_folds(clips, 3)
    assert len({(clip.file, clip.fold) for clip in clips}) == 30
    sizes = Counter((clip.language, clip.abusive, clip.fold) for clip in clips)
    assert {(key[1], size) for key, size in sizes.items()} == {(True, 4), (False, 6)}


def test_a_language_is_fitted_again_only_where_it_shares_a_speaker():
    def fits(clips):
        found = make_splits(with_folds(clips, 4), FOLDS)
        return Counter(split.condition for split in found if split.test)

    clips = voices("ABC")
    assert [fits(clips)[name] for name in ("all", "only-A", "without-A")] == [4, 5, 1]
    clips[-1] = clips[-1]._replace(speaker="A0")
    assert [fits(clips)[f"without-{name}"] for name in "ABC"] == [4, 1, 4]


def test_another_language_moves_no_clip_to_another_fold():
    assert with_folds(voices("A", 7) + voices("B", 9), 3)[:42] == with_folds(voices("A", 7), 3)


def test_the_model_to_export_learns_from_every_clip_and_equal_fits_are_made_once():
    corpus = dealt(voices("A", side=lambda who: "test"), 4)
    study = Study(load_settings({"folds": 4}), corpus)
    assert len(study.splits["all"].train) == 48 and "all" not in study.grid
    assert len(study.grid) == 8 and len({study.fitted_as[name] for name in study.grid}) == 4


@pytest.mark.parametrize(
    ("clips", "folds", "message"),
    [
        (voices("A", 3), 5, "A: too few speakers for 5 folds.*Set folds=3 or folds=speakers"),
        (voices("A", 1), "speakers", "too few speakers.*Add speakers"),
        ([one._replace(speaker="") for one in voices("A")], "speakers", "48 clips name none"),
        (
            [one._replace(abusive=one.speaker == "A0") for one in voices("A")],
            3,
            r"training clips of fold \d lack the class abusive \(Yes\). Add clips",
        ),
        ([one._replace(abusive=False) for one in voices("A")], 3, "no usable clip is abusive"),
    ],
)
def test_folds_that_cannot_work_are_refused_with_a_remedy(clips, folds, message):
    with pytest.raises(InputError, match=message):
        raise InputError(*map(str, dealt(clips, folds).problems))


def test_no_model_is_picked_on_the_clips_that_folds_report():
    with pytest.raises(InputError, match=r"'chosen'.*Name one"):
        Study(load_settings({"folds": 3, "chosen": "best"}), dealt(voices(), 3))


@pytest.mark.parametrize(
    ("classifier", "stock"),
    [
        (LR, make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))),
        (Classifier(FOREST, {"n_estimators": 5}), RandomForestClassifier(5, random_state=0)),
    ],
)
def test_folds_equal_cross_val_predict(tmp_path, classifier, stock):
    clips = with_folds(voices(), 4)
    rows, abusive, folds = noisy_rows(clips), labels(clips), [clip.fold for clip in clips]
    bench = Bench(tmp_path, clips, rows)
    found = bench.predictions(classifier, bench.splits)
    everyone = cross_val_predict(stock, rows, abusive, cv=PredefinedSplit(folds))
    own = cross_val_predict(stock, rows[:48], abusive[:48], cv=PredefinedSplit(folds[:48]))
    other = stock.fit(rows[:48], abusive[:48]).predict(rows[48:])
    assert found["all"].predicted[:, 0].tolist() == everyone.tolist()
    assert found["only-A"].predicted[:, 0].tolist() == [*own, *other]
    assert found["without-B"].predicted[:, 0].tolist() == other.tolist()


@pytest.mark.parametrize("name", ["lr", "adapted"])
@pytest.mark.parametrize("change", ["label", "features"])
def test_a_row_changes_nothing_that_predicts_it(tmp_path, name, change):
    """What predicts a row predicts the rest of its fold too, whose scores would show a change."""
    classifier = DEFAULTS.classifier(name)._replace(search=SEARCH)
    clips = with_folds(voices(speakers=6), 2)
    rows = noisy_rows(clips)
    before = Bench(tmp_path, list(clips), rows)
    if change == "label":
        clips[0] = clips[0]._replace(abusive=not clips[0].abusive)
    else:
        rows[0] += 50
    after, changed = Bench(tmp_path, clips, rows), []
    for pair in zip(before.splits, after.splits, strict=True):
        if pair[0].condition not in ("all", "without-A"):
            continue
        sides = list(zip((before, after), pair, strict=True))
        picks = [bench.pick(split, classifier) for bench, split in sides]
        old, new = (
            bench.fit(split, classifier.at(pick.values)).score
            for (bench, split), pick in zip(sides, picks, strict=True)
        )
        if clips[0].id in pair[0].test:
            peers = [before.by_id[clip].fold == clips[0].fold for clip in pair[0].test]
            peers[0] = change == "label"
            assert picks[0] == picks[1] and (old == new)[peers].all()
        else:
            changed.append((old != new).all())
    assert changed == [True]


def test_labels_dealt_to_speakers_at_random_score_chance(tmp_path):
    """Speakers have voices of their own, which folds that cut through them would recognise."""
    nearest = Classifier("sklearn.neighbors.KNeighborsClassifier", {"n_neighbors": 1})
    uars = {"by speaker": [], "by clip": []}
    for deal in range(20):
        random = np.random.default_rng(deal)
        is_abusive = np.repeat(random.permutation(40) < 20, 4).tolist()
        clips = [c._replace(abusive=y) for c, y in zip(voices("A", 40, 4), is_abusive, strict=True)]
        rows = noisy_rows(clips, 0, seed=deal) + 5 * np.repeat(random.normal(size=(40, 6)), 4, 0)
        for how, own in zip(uars, (clips, [c._replace(speaker="") for c in clips]), strict=True):
            bench = Bench(tmp_path, with_folds(own, 5), rows)
            predicted = bench.predictions(nearest, bench.of("all"))["all"].predicted
            uars[how].append(balanced_accuracy_score(is_abusive, predicted))
    assert 0.45 < np.mean(uars["by speaker"]) < 0.55 and np.mean(uars["by clip"]) > 0.9


def test_the_cards_labels_come_from_exports_that_never_saw_their_fold(tmp_path):
    class Voiceless:
        is_voiced = staticmethod(lambda rows: None)

    def labelled(clips):
        bench, paths = Bench(tmp_path, clips, rows), []
        for split in bench.of("all"):
            paths.append(bench.folder / f"{split.fold}.npz")
            train, recipes = map(bench.by_id.get, split.train), {MODEL: Recipe("", LR, Voiceless)}
            label_fold(bench.features, [], recipes, split, list(train), 0, 0.05, paths[-1])
        return paths

    clips = with_folds(voices("A", 30, 10), 3)
    rows = noisy_rows(clips, effect=1.5)
    paths = labelled(clips)
    scores = pooled_scores(paths, clips, 200)
    # The estimator's own threshold would let about 0.23 through.
    assert scores.rows[-1]["clips"] == 300 and scores.rows[-1]["false_positive_rate"] < 0.1
    flipped = labelled([c._replace(abusive=c.abusive != (c.fold == 1)) for c in clips])
    same = [
        (np.load(a)["called"] == np.load(b)["called"]).all()
        for a, b in zip(paths, flipped, strict=True)
    ]
    assert same == [True, False, False]
