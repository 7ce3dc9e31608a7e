"""Open pages in the machine's own Chromium, from disk and without a network."""

import shutil
import subprocess
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

PHONE = {"width": 390, "height": 844}
# Elements that pass the page's edge, or whose own content is cut or spills out.
CUT_OFF = """() => [...document.body.querySelectorAll("*")].filter((one) => {
  const box = one.getBoundingClientRect();
  const spills = one.clientWidth && one.scrollWidth > one.clientWidth + 1 && !one.closest("form");
  return box.width && (box.left < 0 || box.right > innerWidth + 0.5 || spills);
}).map((one) => one.outerHTML.slice(0, 100))"""


@contextmanager
def chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=["--disable-quic"])


@contextmanager
def opened(browser, path, viewport=PHONE):
    """A page must neither fail nor ask the network for anything."""
    with browser.new_context(viewport=viewport, offline=True) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda one: one.url.startswith("http") and faults.append(one.url))
        page.goto(path.as_uri())
        yield page
    assert not faults


def play(page, row):
    """Press a row's button. Once it is playing, returns its seconds and its samples at 16 kHz."""
    row.get_by_role("button").click()
    player = row.locator("audio").element_handle()
    page.wait_for_function("(player) => player.currentTime > 0", arg=player)
    return player.evaluate(
        """async (player) => {
          const content = await (await fetch(player.src)).arrayBuffer();
          const sound = await new OfflineAudioContext(1, 1, 16000).decodeAudioData(content);
          return [player.duration, [...sound.getChannelData(0)].join(" ")];
        }"""
    )


def poppler(program, *arguments):
    if not shutil.which(program):
        pytest.skip("poppler-utils is not installed")
    return subprocess.check_output([program, *map(str, arguments)], text=True)
