import shutil

import pytest
from playwright.sync_api import expect

from tests.book.contents import LABS, ROOT, labs_of
from tests.browser.driving import press
from tools.jupyterlab import jupyterlab, run_all

pytestmark = pytest.mark.xdist_group("jupyterlab")


@pytest.fixture(scope="module")
def notebook_url(tmp_path_factory):
    folder = shutil.copytree(ROOT / "book", tmp_path_factory.mktemp("lab") / "book")
    with jupyterlab(folder) as url:
        yield url.format


@pytest.fixture
def page(browser):
    opened = browser.new_page(viewport={"width": 1400, "height": 1000})
    yield opened
    opened.close()


def test_a_widget_redraws(page, notebook_url):
    lab = LABS["learner-and-source"]
    run_all(page, notebook_url("intro.ipynb"))
    box = page.locator(".up-lab")
    image = box.locator("img").first
    expect(box).to_contain_text(lab().note)
    before = image.get_attribute("src")
    # The last cell has run since, and has its own `chain` and `x`.
    box.get_by_role("slider").first.press("ArrowRight")
    expect(box).to_contain_text(lab(p=0.11).note)
    expect(image).not_to_have_attribute("src", before)
    expect(image).not_to_have_js_property("naturalWidth", 0)
    press(box, "New sample")
    expect(box).to_contain_text(lab(p=0.11, seed=1).note)
    press(box, "Reset")
    expect(box).to_contain_text(lab().note)
    box.locator(".widget-play button").first.click()
    expect(box).to_contain_text(lab(n=lab.controls["n"].values[-1]).note)


def test_a_chapter_shows_its_labs_and_no_raw_markup(page, notebook_url):
    run_all(page, notebook_url("smb.ipynb"))
    expect(page.locator(".up-lab")).to_have_count(len(labs_of("smb")))
    text = page.locator(".jp-Notebook").inner_text()
    assert "Theorem" in text
    assert not [raw for raw in (":::", "{prf:", "Unknown Directive", "Traceback") if raw in text]
