"""The report on a phone and on A4, and its figures in a paper's column."""

import re
from itertools import combinations

import pytest
from bs4 import BeautifulSoup
from drawings import draw_all, few_shot_table

from browsing import CUT_OFF, PHONE, chromium, opened, poppler
from evaluations import corpus, right_in
from reports import LANGUAGES, report

CODE = "<b>=$x_{1}$</b><script>fail()</script>"
LONG = "Unbroken" * 7
STUDIES = {
    "one language": ([LONG], 0.8, CODE),
    "ten languages": (LANGUAGES, 0.8, "abusive"),
    "at chance": (["NA", "हिन्दी", CODE], 0.5, "abusive"),
}
UNFOLD = "document.querySelectorAll('details').forEach((one) => (one.open = true))"
A4, MARGIN, COLUMN = (595, 842), 42, 227  # in points


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture(scope="module", params=STUDIES)
def folder(request, tmp_path_factory):
    languages, share, class_name = STUDIES[request.param]
    clips = [
        clip._replace(other_columns=((CODE, [CODE, LONG][n // 10 % 2]),))
        for n, clip in enumerate(corpus(8 if len(languages) > 1 else 14, languages))
    ]
    models = {name: right_in(share, name) for name in ("rf", "lr", "whisper/rf", "whisper/lr")}
    folder = tmp_path_factory.mktemp("report")
    curves, settings = few_shot_table(languages), {"class_name": class_name, "report_by": [CODE]}
    draw_all(folder, clips, models["rf"], class_name, curves)
    report(folder, clips, models, settings=settings, few_shot=curves)
    return folder


def test_on_a_phone_the_verdict_comes_first_and_nothing_is_cut_off(browser, folder):
    with opened(browser, folder / "report.html") as page:
        box = page.locator("#verdict").bounding_box()
        assert box["y"] + box["height"] < PHONE["height"] - 150  # A browser's bars take that.
        by_speaker = page.locator("details", has_text="Scores by speaker")
        assert not by_speaker.locator("td").first.is_visible()
        page.evaluate(UNFOLD)
        assert page.evaluate(CUT_OFF) == []
        # Type of 7 pt in a column is then over 10 pixels high.
        widths = page.evaluate("[...document.images].map((one) => one.width)")
        assert len(widths) == 11 and min(widths) * 7 / COLUMN > 10
        page.set_viewport_size({"width": 768, "height": 1024})
        assert page.evaluate(CUT_OFF) == []


def test_names_stay_text_and_there_is_no_audio(browser, folder):
    with opened(browser, folder / "report.html") as page:
        assert page.locator("b, audio").count() == 0 and page.locator("script").count() == 1
        assert page.locator("td", has_text=CODE).count() > 0
        assert page.locator("a[href='errors.html']").count() == 1


def test_in_print_all_is_open_within_the_margins_and_beside_its_heading(browser, folder):
    with opened(browser, folder / "report.html") as page:
        page.pdf(path=(pdf := folder / "report.pdf"), prefer_css_page_size=True)
        # Each heading or caption, with the start of its first row, or None for a figure.
        firsts = page.evaluate(
            """[...document.querySelectorAll(".together > h2, caption")].map((one) => [
              one.textContent, one.parentNode.querySelector("td")?.textContent ?? null])"""
        )
        page.emulate_media(media="print")
        page.set_viewport_size({"width": 680, "height": 1000})  # 180 mm
        assert page.evaluate(CUT_OFF) == []
    printed = pages_of(pdf)
    for page in printed:
        assert (round(float(page["width"])), round(float(page["height"]))) == A4
        assert all(float(word["xmax"]) < A4[0] - MARGIN + 2 for word in page("word"))
    texts = [squeezed(page.text) for page in printed]
    pictured = re.findall(r"^ +(\d+) +\d+ image", poppler("pdfimages", "-list", pdf), re.MULTILINE)
    assert len(pictured) == 11 and "bootstrap_draws" in "".join(texts)
    assert len(firsts) > 15
    for heading, cell in firsts:
        holders = [n for n, text in enumerate(texts) if squeezed(heading) in text]
        if cell is None:
            assert any(str(n + 1) in pictured for n in holders), heading
        else:
            after = (texts[n].partition(squeezed(heading))[2] for n in holders)
            assert any(squeezed(cell)[:4] in text for text in after), heading


def test_figures_fit_a_column_in_embedded_type_of_seven_points(folder):
    figures = [path.with_suffix(".pdf") for path in folder.glob("*.png")]
    assert len(figures) == 8
    for pdf in figures:
        fonts = poppler("pdffonts", pdf).splitlines()[2:]
        assert fonts and all("TrueType" in font and font.split()[-5] == "yes" for font in fonts)
        [page] = pages_of(pdf)
        assert round(float(page["width"])) == COLUMN and float(page["height"]) < 620
        runs = poppler("pdftohtml", "-xml", "-zoom", 3, "-stdout", "-i", "-q", pdf)
        assert min(map(int, re.findall(r'<fontspec.* size="(\d+)"', runs))) >= 3 * 7
        for word in page("word"):
            assert 0 <= float(word["xmin"]) < float(word["xmax"]) <= COLUMN, (pdf.name, word)


def test_each_cell_of_the_heatmap_shows_its_interval_clear_of_its_neighbours(folder):
    [page] = pages_of(folder / "heatmap.pdf")
    words = [word for word in page("word") if re.fullmatch(r"\.\d\d(–\.\d\d)?\*?", word.text)]
    intervals = BeautifulSoup((folder / "report.html").read_text(), "html.parser")
    languages = int(re.search(r"in (\d+) language", intervals.text)[1])
    cells = 1 if languages == 1 else (languages + 1) ** 2
    assert sum(word.text.count(".") for word in words) == 3 * cells
    boxes = [[float(word[end]) for end in ("xmin", "xmax", "ymin")] for word in words]
    for (left, right, top), (other_left, other_right, other_top) in combinations(boxes, 2):
        assert abs(top - other_top) > 6 or right <= other_left or other_right <= left


def pages_of(pdf):
    return BeautifulSoup(poppler("pdftotext", "-bbox", "-raw", pdf, "-"), "html.parser")("page")


def squeezed(text):
    """Its ASCII letters and digits, which any font has and no line's end changes."""
    return re.sub(r"\W", "", text.replace("ﬁ", "fi").replace("ﬀ", "ff"), flags=re.ASCII)
