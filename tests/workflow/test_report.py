"""The report, as Chromium shows it."""

import json
import os
import shutil
import subprocess

import pandas as pd
import pytest
from bs4 import BeautifulSoup

from abuse_acoustics.bundled import read_yaml
from abuse_acoustics.common.tables import read_csv
from abuse_acoustics.corpus.clips import Clip
from abuse_acoustics.features.matrix import LanguageRows
from abuse_acoustics.report.comparison import comparison_tables, is_adima
from abuse_acoustics.report.results import Results

from recordings import adima_rows, write_table
from studies import Study

LANGUAGES = ["NA", "हिन्दी", "Swiss German", "=$x_{1}$ <b>/&'"]
MEASURE = """<script>onload = () => document.body.dataset.measured = JSON.stringify({
  findings_end: document.getElementById("findings").getBoundingClientRect().bottom,
  overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
  images: [...document.images].map(image => image.naturalWidth),
  fetched: performance.getEntriesByType("resource").map(entry => entry.name),
})</script>"""


@pytest.fixture(scope="module")
def odd(finished, tmp_path_factory):
    """A study whose every name could be taken for code."""
    root = tmp_path_factory.mktemp("odd") / "it's {a} $HOME é"
    study = Study(
        root / "study",
        corpus="my {corpus} $1/m.csv",
        results='the "results" {x} $y',
        classifiers=["lr"],
    )
    study.use_own_checkout(root / "checkout")
    shutil.copytree(finished.corpus, study.corpus.parent)
    rows = []
    for number, language in enumerate(LANGUAGES):
        for file, _, label, split, _ in adima_rows(finished.corpus)[number % 2 * 13 :][:13]:
            name = f"=<img src=x> {{{len(rows)}}} '$a'.wav"
            shutil.copy(finished.corpus / file, study.corpus.parent / name)
            rows.append([name, language, label, split, f"00{len(rows)}"])
    write_table(study.corpus, rows)
    study.run()
    return study


def chromium(tmp_path, *arguments):
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("Chromium is not installed")
    flags = [
        *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
        *("--disable-background-networking", "--disable-component-update"),
        f"--user-data-dir={tmp_path / 'profile'}",
        *["--no-sandbox"] * (os.geteuid() == 0),
    ]
    return subprocess.run(
        [program, *flags, *arguments], capture_output=True, timeout=120, check=True
    ).stdout


def test_the_page_stands_alone_fits_the_screen_and_prints(odd, tmp_path):
    page = tmp_path / "alone.html"
    page.write_text((odd.results / "report.html").read_text() + MEASURE)
    shown = BeautifulSoup(
        chromium(tmp_path, "--window-size=1280,800", "--dump-dom", page.as_uri()), "html.parser"
    )
    measured = json.loads(shown.body["data-measured"])
    assert measured["findings_end"] < 700 and measured["overflow"] == 0
    assert len(measured["images"]) == 4 and min(measured["images"]) > 100
    assert measured["fetched"] == [] and not shown.find("b")
    assert set(LANGUAGES) <= {cell.text for cell in shown.find_all("td")}
    chromium(tmp_path, f"--print-to-pdf={tmp_path / 'printed.pdf'}", page.as_uri())
    assert (tmp_path / "printed.pdf").read_bytes().count(b"/Subtype /Image") >= 4


def test_the_first_screen_comes_from_the_results(odd):
    page = BeautifulSoup((odd.results / "report.html").read_text(), "html.parser")
    best = odd.table("ranking").iloc[0]
    assert (
        f"LR on eGeMAPS is the only model, with a UAR of {best.uar:.2f} ({best.uar_low:.2f} to"
        in page.header.text
    )
    assert "Identical audio under several names: 52 clips" in page.header.text
    assert not page.find(id="paper")


def test_names_stay_text_in_tables(odd):
    clips = read_csv(odd.results / "tables/clips.csv")
    assert set(clips["language"]) == set(LANGUAGES) and "007" in set(clips["speaker"])
    assert odd.table("clips")["file"].str.startswith("'=").all()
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
    files = {"meaningful": "meaningful_features", "important": "important_features"}
    files |= {name: name for name in ("summary", "intervals", "mwu")}
    tables = {
        name: read_csv(finished.results / f"tables/{file}.csv") for name, file in files.items()
    }
    languages = [
        LanguageRows(
            name,
            [Clip(row.file, name, row.label == "Yes", row.split) for row in clips.itertuples()],
            {
                path.name.split(".")[0]: path
                for path in finished.results.glob(f".cache/blocks/*/{name}/*")
            },
        )
        for name, clips in finished.table("clips").groupby("language")
    ]
    one, ranges, _, important, two = comparison_tables(
        Results(tables, ("egemaps", "rf"), [], "abusive"), languages
    )
    uar = tables["summary"]["uar"].iloc[-1]
    difference = f"{uar - 0.79:+.2f}".replace("-", "−")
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
