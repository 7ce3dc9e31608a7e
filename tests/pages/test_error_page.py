"""Filtering and sorting on errors.html. Playing is in tests/workflow/test_report.py."""

import pytest

from abuse_acoustics.evaluation.errors import error_table
from abuse_acoustics.report.error_page import errors_html

from browsing import CUT_OFF, chromium, opened
from evaluations import corpus, right_in
from reports import LANGUAGES, outcomes, predictions

CODE = "</script><img src=x onerror=fail()><!--" + "x" * 60


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


def written(folder, clips, is_right):
    found = outcomes(clips, is_right)
    table = error_table(
        found, [predictions(found), predictions(outcomes(clips, right_in(0.5, "b")))]
    )
    drivers = {file: [{"name": CODE, "shap": -0.25, "detail": "7"}] for file in table["file"][:1]}
    words = dict.fromkeys(("corpus_name", "class_name", "notice"), CODE)
    (path := folder / "errors.html").write_text(
        errors_html(found, table, drivers, ["a/0.js"], **words)
    )
    return path, table


def shown(page):
    return page.locator("#errors .clip").all_text_contents()


def test_three_thousand_errors_are_filtered_and_sorted_fifty_at_a_time(browser, tmp_path):
    path, table = written(tmp_path, corpus(64, LANGUAGES), right_in(0.5))
    assert len(table) > 3_000
    with opened(browser, path) as page:
        assert shown(page) == list(table["file"][:50])
        assert page.text_content("#count") == f"Showing 50 of {len(table):,}."
        page.click("#more")
        assert shown(page) == list(table["file"][:100])
        page.select_option("[name=language]", "Odia")
        page.select_option("[name=error]", "false negative")
        table = table.query("language == 'Odia' and label == 'Yes'")
        assert shown(page) == list(table["file"][:50])
        page.select_option("[name=order]", "mostModels")
        by_models = table.sort_values(["models_wrong", "margin"], ascending=False)
        assert shown(page) == list(by_models["file"][:50])
        page.select_option("[name=speaker]", speaker := table["speaker"].iloc[0])
        assert shown(page) == list(by_models["file"][by_models["speaker"] == speaker])
        assert not page.is_visible("#more")
        page.fill("[name=search]", "no such file")
        assert shown(page) == [] and page.text_content("#count") == "No such clip."


def test_names_stay_text_on_a_phone_and_missing_audio_is_named(browser, tmp_path):
    clips = [
        clip._replace(speaker=CODE, other_columns=((CODE, CODE),)) for clip in corpus(1, [CODE])
    ]
    with opened(browser, written(tmp_path, clips, right_in(0.5))[0]) as page:
        row = page.locator("#errors > li").first
        row.locator("summary").click()
        assert f"{CODE}: towards not {CODE} by 0.25" in row.inner_text()
        assert f"speaker {CODE} · 1.0 s · {CODE}: {CODE}" in row.inner_text()
        assert page.locator("img").count() == 0 and page.evaluate(CUT_OFF) == []
        assert "licence forbids" in page.inner_text("#sharing")
        row.get_by_role("button").click()
        assert row.locator(".notice").inner_text() == "No audio: it belongs in a/0.js."


def test_a_model_without_errors_has_a_page(browser, tmp_path):
    with opened(browser, written(tmp_path, corpus(1), right_in(1))[0]) as page:
        assert "gets 0 of 20 test clips wrong" in page.inner_text("body") and shown(page) == []
