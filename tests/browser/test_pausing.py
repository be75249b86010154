"""A pause and its end happen in place."""

import pytest
from playwright.sync_api import expect

from tests.boards import T
from tests.browser.tabs import A_PLUS
from tests.visitors import cell_states


def paused_elsewhere(tab):
    tab.imported(moves=A_PLUS).is_live().post(tab.url + "pause/")
    tab.has_status("paused")


@pytest.mark.parametrize("sockets", [True, False], ids=["socket", "requests"])
def test_pausing_and_playing_on_load_no_page(far_tab, network, sockets):
    network.passes_sockets = sockets
    page = far_tab.imported(moves=f"{A_PLUS}; 3 3 m").page
    page.evaluate("self.neverLoadedAgain = true")
    before = cell_states(page.content())
    for _ in range(2):
        far_tab.button("Pause").click()
        expect(page.locator("#resume button")).to_be_focused()
        expect(far_tab.button("Hint")).to_be_disabled()
        assert set(cell_states(page.content()).values()) == {"covered"}
        page.locator("#resume button").click()
        expect(far_tab.button("Hint")).to_be_enabled()
        expect(page.locator("#board :focus")).to_have_count(1)
        assert cell_states(page.content()) == before
    assert far_tab.moves_made() == [A_PLUS, "3 3 m"]
    assert page.evaluate("self.neverLoadedAgain")


def test_a_page_that_opens_paused_plays_on_in_place(tab):
    paused_elsewhere(tab)
    tab.page.reload()
    tab.page.evaluate("self.neverLoadedAgain = true")
    tab.page.keyboard.press("p")
    tab.shows(4, 4, "1")
    tab.equals_server()
    assert tab.page.evaluate("self.neverLoadedAgain")


def test_a_hint_and_the_risks_go_with_the_board_and_the_risks_come_back(tab):
    tab.imported(T, "5 5 r").button("Risks").click()
    expect(tab.cell(3, 6)).to_have_attribute("data-risk", "0")
    tab.button("Hint").click()
    expect(tab.page.locator("#hint")).to_be_visible()
    tab.button("Pause").click()
    tab.has_status("paused")
    expect(tab.page.locator("#board :is([data-risk], [data-hint]), #hint:visible")).to_have_count(0)
    tab.page.reload()  # which must not ask for risks that a pause refuses
    tab.page.locator("#resume button").click()
    expect(tab.cell(3, 6)).to_have_attribute("data-risk", "0")


def test_a_paused_game_that_is_given_up_elsewhere_shows_its_end(tab):
    paused_elsewhere(tab)
    tab.post(tab.url + "next/")
    tab.has_status("given-up")
    expect(tab.page.locator("#resume")).to_have_count(0)
    tab.equals_server()
