import pytest

from tests.browser.driving import watched_page
from tools.site import SITE, chromium, serve


@pytest.fixture(scope="session")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def site():
    if not (SITE / "index.html").exists():
        pytest.fail("these tests read the built site: run `make book` first")
    with serve(SITE) as url:
        yield url


@pytest.fixture
def page(browser):
    with watched_page(browser) as opened:
        yield opened
