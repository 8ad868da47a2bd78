"""The pages in headless Chromium, opened from disk as a user opens them."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

pytestmark = pytest.mark.slow
WIDTHS = (320, 390, 1280)


@pytest.fixture
def page():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    assert chromium, "Install Chromium to run the browser tests."
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(offline=True)
        problems = []
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda sent: sent.url.startswith(("file:", "data:")) or problems.append(sent.url))
        yield page
    assert problems == []


def test_the_video_plays_and_a_click_on_the_timeline_seeks_it(page, run_page):
    page.goto(run_page.as_uri())
    video = page.locator("video")
    video.evaluate("video => video.play()")
    page.wait_for_function("document.querySelector('video').currentTime > 0.2")
    assert video.evaluate("video => (video.pause(), [video.videoWidth, video.duration])") == [162, 2]
    page.locator(".timeline .miss").click(position={"x": 8, "y": 5})
    assert video.evaluate("video => video.currentTime") == pytest.approx(3.5 / 5)


@pytest.mark.parametrize("width", WIDTHS)
def test_a_click_on_a_switch_pauses_on_its_frame_and_keys_step(page, run_page, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(run_page.as_uri())
    video, switch = page.locator("video"), page.locator(".timeline .switch")
    video.evaluate("video => video.play()")
    switch.click(position={"x": 2, "y": 5})
    assert "track 7 became 8" in switch.get_attribute("title")
    for key, frame in ((None, 5), ("ArrowRight", 6), ("ArrowLeft", 5), ("ArrowLeft", 4)):
        if key:
            page.keyboard.press(key)
        assert video.evaluate("video => [video.paused, Math.floor(video.currentTime * 5)]") == [True, frame]


@pytest.mark.parametrize("width", WIDTHS)
def test_a_long_name_leaves_the_figures_and_the_legend_in_sight(page, run_page, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(run_page.as_uri())
    for selector in (".figures tbody td", ".legend span:last-child", ".meanings dd"):
        box = page.locator(selector).first.bounding_box()
        assert 0 < box["x"] < box["x"] + box["width"] <= width
    assert "Identity switches (a count; lower is better)" in page.locator(".meanings").inner_text()


def test_a_click_on_a_heading_sorts_the_table(page, sweep_page):
    page.goto(sweep_page.as_uri())
    for expected in (["9", "9", "3", "3", "–"], ["3", "3", "9", "9", "–"]):
        page.get_by_role("button", name="IDs").click()
        assert page.locator("tbody td:last-child").all_inner_texts() == expected


def test_the_sweep_shows_its_plot_and_links_to_the_runs(page, sweep_page, run_page):
    page.goto(sweep_page.as_uri())
    assert page.locator(".plot").first.evaluate("image => image.naturalWidth") > 300
    page.locator("tr.best a").click()
    page.wait_for_url(run_page.as_uri())
    page.get_by_role("link", name="All runs of this sweep").click()
    page.wait_for_url(sweep_page.as_uri())


@pytest.mark.parametrize("width", WIDTHS)
@pytest.mark.parametrize("name", ["run_page", "sweep_page"])
def test_names_stay_text_and_the_page_fits_the_screen(page, name, width, markup, request):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(request.getfixturevalue(name).as_uri())
    assert page.locator("h1").inner_text() == markup
    assert page.title().startswith(markup)
    assert page.evaluate("document.documentElement.scrollWidth") == width
