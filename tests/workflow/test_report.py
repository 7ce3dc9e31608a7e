"""The report and the page of errors that a whole study writes."""

import shutil

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from abuse_acoustics.bundled import read_yaml
from abuse_acoustics.common.tables import read_csv
from abuse_acoustics.common.text import number
from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.features.matrix import Matrices
from abuse_acoustics.report.comparison import comparison_tables, is_adima
from abuse_acoustics.report.results import Results

from browsing import chromium, opened, play
from recordings import COLUMNS, RATE, encode, voice, write_table
from studies import Study

LANGUAGES = ["NA", "हिन्दी", "Swiss German", "=$x_{1}$ <b>/&'"]
# Few of these can a browser play.
FORMATS = {"wv": "wavpack", "au": "pcm_s16be", "mkv": "flac", "ac3": "ac3", "aiff": "pcm_s16be"}
SECONDS = 0.7


def pitch_of(n):
    return 100 + 4 * n


@pytest.fixture(scope="module")
def odd(tmp_path_factory):
    """A study whose every name could be taken for code, and whose labels are beyond any model."""
    root = tmp_path_factory.mktemp("odd") / "it's {a} $HOME é"
    study = Study(
        root / "study",
        corpus="my {corpus} $1/m.csv",
        results='the "results" {x} $y',
        classifiers=["lr"],
        report_by=["<i>room"],
    )
    study.use_own_checkout(root / "checkout")
    study.corpus.parent.mkdir()
    rows, long = [], []
    for n in range(48):
        signal, span = voice(SECONDS, 48_000, pitch_of(n)), ["", ""]
        if n % 12 > 9:
            name, span = "long.m4a", [SECONDS * len(long), SECONDS * (len(long) + 1)]
            long.append(signal)
        else:
            suffix, codec = list(FORMATS.items())[n % 5]
            name = f"=<img src=x> {{{n}}} '$a'.{suffix}"
            encode(study.corpus.parent / name, signal, codec, 48_000)
        label, split = ["No", "Yes"][n % 2], ["train", "test"][n % 12 > 5]
        described = [LANGUAGES[n // 12], label, split, f"00{n}"]
        rows.append([name, *described, *span, f"=<b>{n % 3}"])
    encode(study.corpus.parent / "long.m4a", np.concatenate(long), "aac", 48_000)
    write_table(study.corpus, rows, [*COLUMNS, "start", "end", "<i>room"])
    study.run()
    return study


def test_each_wrong_clip_plays_from_a_copy_of_the_results(odd, tmp_path):
    results = shutil.copytree(odd.results, tmp_path / "moved #1")
    errors = read_csv(results / "tables/errors.csv")
    assert errors["start"].notna().any() and errors["file"].str[-2:].nunique() > 3
    with chromium() as browser, opened(browser, results / "report.html") as page:
        assert page.locator("b, i, img[src=x]").count() == 0
        assert page.evaluate("Math.min(...[...document.images].map((one) => one.naturalWidth))") > 0
        page.click("a[href='errors.html']")
        page.wait_for_selector("#errors > li")
        rows = page.locator("#errors > li").all()
        for row, speaker in zip(rows, errors["speaker"], strict=True):
            seconds, samples = play(page, row)
            spectrum = np.abs(np.fft.rfft(np.array(samples.split(), float), RATE))
            smoothed = np.convolve(spectrum**2, np.ones(31), "same")  # over the vibrato
            near = np.arange(RATE // 2 + 1) - smoothed.argmax()
            pitch = smoothed.argmax() + np.average(near, weights=spectrum**2 * (abs(near) < 45))
            assert pitch == pytest.approx(pitch_of(int(speaker)), abs=2)
            assert seconds == pytest.approx(SECONDS, abs=0.1)
            assert "towards" in row.locator(".drivers").text_content()


def test_the_errors_are_those_of_the_predictions(odd):
    rows = pd.read_parquet(odd.results / "predictions/egemaps/lr.parquet")
    wrong = rows.query("condition == 'all' and seed == 0 and label != prediction")
    expected = wrong.sort_values("score", key=abs, ascending=False)
    errors = read_csv(odd.results / "tables/errors.csv")
    assert list(errors["file"]) == list(expected["file"])
    assert list(errors["score"]) == pytest.approx(list(expected["score"]))
    assert "| =\\<b\\>0 (too small" in (odd.results / "model/MODEL_CARD.md").read_text()
    groups = read_csv(odd.results / "tables/subgroups.csv").query("column == '<i>room'")
    assert dict(zip(groups["value"], groups["n"], strict=True)) == {f"=<b>{n}": 8 for n in range(3)}


def test_an_unknown_column_stops_the_run_before_extraction(finished, tmp_path):
    study = Study(tmp_path, corpus=str(finished.corpus), report_by=["gender"])
    assert "the corpus has no column 'gender'" in study.run(succeeds=False)
    assert not study.results.exists()


def test_the_first_screen_comes_from_the_results(odd):
    page = BeautifulSoup((odd.results / "report.html").read_text(), "html.parser")
    best = odd.table("ranking").iloc[0]
    assert (
        f"LR on eGeMAPS is the only model, with a UAR of {best.uar:.2f} ({best.uar_low:.2f} to"
        in page.header.text
    )
    assert not page.find(id="paper")


def test_names_stay_text_in_tables(odd):
    clips = read_csv(odd.results / "tables/clips.csv")
    assert set(clips["language"]) == set(LANGUAGES) and "007" in set(clips["speaker"])
    assert odd.table("clips")["file"].str.match("'=|long").all()
    for name in ("clips", "errors"):
        assert odd.table(name)["<i>room"].str.startswith("'=").all()
    tables = [pd.read_parquet(path) for path in odd.results.glob("features/egemaps/*")]
    assert {table["language"][0] for table in tables} == set(LANGUAGES)


def test_snakemakes_own_report_has_captions(study):
    study.run("--report", "own.html")
    assert "heatmap.egemaps.rf.png" in (study.folder / "own.html").read_text()


def test_only_adimas_counts_are_compared_with_the_paper():
    parts = [("train", True), ("train", False), ("test", True), ("test", False)]
    clips = [
        Clip("", language, abusive, split)
        for language, counts in read_yaml("resources/paper.yaml")["counts"].items()
        for (split, abusive), count in zip(parts, counts, strict=True)
        for _ in range(count)
    ]
    assert is_adima(clips) and is_adima(clips[5:])
    assert not is_adima(clips[::2])
    assert not is_adima([clip for clip in clips if clip.language != "Tamil"])


def test_the_comparison_gives_each_difference(finished):
    tables = {path.stem: read_csv(path) for path in finished.results.glob("tables/*.csv")}
    clips = [
        Clip(row.file, row.language, row.label == "Yes", row.split)
        for row in finished.table("clips").itertuples()
    ]
    languages = Matrices(finished.results.glob(".cache/matrices/egemaps/*/*")).languages(clips)
    one, ranges, _, important, two = comparison_tables(
        Results(tables, ("egemaps", "rf"), [], "abusive"), languages
    )
    uar = tables["summary"]["uar"].iloc[-1]
    difference = number(uar - 0.79, "+.2f")
    assert one.rows[-1][:5] == [
        "RF on eGeMAPS, with your settings",
        "all",
        f"{uar:.2f}",
        "0.79",
        difference,
    ]
    assert [row[2] for row in ranges.rows] == ["0.70", "0.84", "0.66", "0.84"]
    assert sum(row[2] == "yes" for row in important.rows) == 18
    features = pd.read_parquet(finished.results / "features/egemaps")
    loudness = features[features["label"] == "Yes"]["loudness_sma3_amean"].mean()
    assert ["Loudness (mean)", "abusive mean", f"{loudness:.2f}", "1.37"] in [
        row[:4] for row in two.rows
    ]
