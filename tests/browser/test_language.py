"""In the pseudo-language, the scripts write no English either."""

import pytest
from playwright.sync_api import expect

from tests.browser.network import BROKEN_REQUESTS
from tests.browser.tabs import A_PLUS
from tests.language.pseudo import english_on_page, translated
from tests.servers import ROOT, SeededServer


@pytest.fixture
def tab(visit, tmp_path, pseudo_catalogue):
    settings = {
        "DJANGO_SETTINGS_MODULE": "tests.language.settings",
        "PYTHONPATH": str(ROOT),
        "PSEUDO_CATALOGUE": str(pseudo_catalogue),
    }
    with SeededServer(tmp_path, **settings) as server:
        yield (tab := visit(server))
        tab.page.close()  # before its server goes


def test_a_game_and_its_replay(tab):
    page = tab.imported(moves=A_PLUS, health=2).page

    def shows(selector, text):
        expect(page.locator(selector)).to_contain_text(translated(text))
        assert english_on_page(page.content()) == []

    tab.cell(3, 3).click()
    shows("#said", "Mine hit")
    tab.cell(4, 4).press("a")
    expect(page.locator("#said")).to_contain_text(translated("up left"))
    page.click("#overlay-button")
    expect(tab.cell(3, 4)).to_have_attribute("data-risk", "0")
    page.click("#ask button")
    shows("#hint", "safe")

    tab.expected_failures = [*BROKEN_REQUESTS]
    page.context.set_offline(True)
    page.click("#close-hint")
    page.click("#ask button")
    shows("#notice", "did not reach the server")
    tab.cell(1, 6).click()
    shows("#notice", "Your moves are kept")
    page.context.set_offline(False)
    shows(".loss", "needless guess")

    page.goto(tab.url + "replay/")
    page.locator("[data-seek]").first.click()
    shows("#caption", "Next")
    page.select_option("#speed", "0.25")
    page.click("#toggle")
    shows("#toggle", "Pause")

    page.goto(tab.post(tab.url + "challenge/"))
    page.click("[data-copy]")
    expect(page.locator("[data-copy]")).not_to_have_text(translated("Copy"))
    assert english_on_page(page.content()) == []
