import os

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.chromium import FOR_SHORT_VISITS, HOW_TO_GET_ONE, find_chromium, launch
from tests.browser.network import BROKEN_REQUESTS, BadNetwork
from tests.browser.tabs import DESKTOP, PHONE, Tab
from tests.servers import SeededServer

expect.set_options(timeout=20_000)

LOCALES = {"en": "en-US", "es": "es-ES", "zh-hans": "zh-CN"}
# Tests win far faster than people do, and their wins must reach the tables.
NO_SPEED_LIMITS = "small=1000000,medium=1000000,expert=1000000"


# Not for the whole run: Playwright keeps an event loop going, in which Django's ORM will not work.
@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        if find_chromium(playwright) is None:
            (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(HOW_TO_GET_ONE)
        yield launch(playwright, *FOR_SHORT_VISITS)


@pytest.fixture(scope="package")
def site(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    with SeededServer(folder, MINESWEEPER_SPEED_LIMITS=NO_SPEED_LIMITS) as server:
        yield server


@pytest.fixture
def visit(browser, site):
    """Opens a tab in a browser profile of its own. An error in its console fails the test."""
    tabs = []

    def open_tab(server=site, language="en", **options):
        options = {"base_url": server.url, "locale": LOCALES[language], **DESKTOP, **options}
        tabs.append(Tab(browser.new_context(**options).new_page(), server, language))
        return tabs[-1]

    yield open_tab
    for tab in tabs:
        tab.page.context.close()
    assert [error for tab in tabs for error in tab.errors] == []


@pytest.fixture
def tab(visit):
    return visit()


@pytest.fixture
def phone(visit):
    return visit(**PHONE)


@pytest.fixture
def network(site):
    with BadNetwork(site) as proxy:
        yield proxy


@pytest.fixture
def far_tab(network, visit):
    """A tab that reaches the site through `network`."""
    tab = visit(network)
    tab.expected_failures = BROKEN_REQUESTS
    return tab
