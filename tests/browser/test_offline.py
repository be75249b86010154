"""A tab that is offline keeps the game, its moves and what the player meant."""

import pytest
from playwright.sync_api import expect

from tests.boards import T
from tests.browser.network import BROKEN_REQUESTS
from tests.browser.tabs import A_PLUS, Tab


@pytest.fixture
def opened(tab):
    tab.expected_failures = ["409", *BROKEN_REQUESTS]
    return tab.imported(moves=A_PLUS).is_live()


def go_offline(tab):
    """This tab alone, unlike Playwright's own switch."""
    session = tab.page.context.new_cdp_session(tab.page)
    session.send("Network.enable")

    def switch(offline):
        speeds = {"latency": 0, "downloadThroughput": -1, "uploadThroughput": -1}
        session.send("Network.emulateNetworkConditions", {"offline": offline, **speeds})

    switch(True)
    expect(tab.page.locator("#game")).not_to_have_attribute("data-live", "")
    return lambda: switch(False)


def make_three_moves(tab):
    tab.cell(3, 3).click(button="right")
    tab.cell(3, 4).click()
    tab.cell(3, 5).click()
    expect(tab.page.locator("#notice")).to_contain_text("Your moves are kept")
    return ["3 3 s", "3 4 r", "3 5 r"]


def test_moves_that_wait_while_another_tab_pauses_are_made_on_resuming(opened):
    other = opened.beside()
    go_online = go_offline(opened)
    moves = make_three_moves(opened)
    other.button("Pause").click()
    other.has_status("paused")
    go_online()
    opened.has_status("paused")
    expect(opened.page.locator("#notice")).to_contain_text("will be made when you play on")
    assert opened.stored_moves == [A_PLUS]
    other.page.click("#resume button")
    for each in (opened, other):
        each.shows(3, 5, "1")
    assert opened.moves_made() == [A_PLUS, *moves]


def test_moves_that_wait_while_another_tab_gives_up_are_dropped_with_a_notice(opened):
    go_online = go_offline(opened)
    make_three_moves(opened)
    opened.post(opened.url + "next/")
    go_online()
    opened.has_status("given-up")
    expect(opened.page.locator("#notice")).to_contain_text("has ended")
    assert opened.stored_moves == [A_PLUS]


@pytest.mark.parametrize(("before", "after"), [("", "marked"), ("3 3 m", "covered")])
def test_marking_one_cell_in_two_tabs_gives_what_both_meant(opened, before, after):
    if before:
        opened.type_move(before)
        expect(opened.page.locator("#game")).to_have_attribute("data-version", "2")
    other = opened.beside()
    go_online = go_offline(opened)
    for each in (opened, other):
        each.cell(3, 3).click(button="right")
    go_online()
    assert len(opened.moves_made()) == 3 + bool(before)
    other.shows(1, 8, "question")
    for each in (opened, other):
        each.shows(3, 3, after)
        each.equals_server()


@pytest.mark.parametrize("name", ["Pause", "Save game", "Quit", "Start Over", "New game like"])
def test_a_menu_action_offline_leaves_the_game_with_a_notice(opened, name):
    opened.open_menu().page.locator("#menu summary").click()
    go_online = go_offline(opened)
    opened.page.get_by_role("button", name=name).first.click()
    expect(opened.page.locator("#notice")).to_contain_text("did not reach the server")
    go_online()
    assert opened.moves_made() == [A_PLUS]
    opened.has_status("playing")


def test_start_over_behind_waiting_moves_shows_as_waiting_and_a_move_calls_it_off(opened):
    go_online = go_offline(opened)
    opened.cell(3, 4).click()
    opened.open_menu().page.get_by_role("button", name="Start Over").click()
    expect(opened.page.locator("#notice")).to_contain_text("waiting for the server")
    opened.cell(3, 5).click()
    expect(opened.page.locator("#notice")).not_to_contain_text("waiting for the server")
    go_online()
    assert opened.moves_made() == [A_PLUS, "3 4 r", "3 5 r"]
    assert opened.page.request.get(opened.url + "score.json").json()["status"] == "playing"


def test_the_moves_of_a_tab_closed_offline_are_sent_when_the_game_is_next_opened(far_tab, network):
    opened = far_tab.imported(moves=A_PLUS).is_live()
    later = Tab(opened.page.context.new_page(), network)
    network.cut_off_all_but(later.page)
    moves = make_three_moves(opened)
    opened.page.close()
    assert opened.stored_moves == [A_PLUS]
    later.open(opened.url).shows(3, 5, "1")
    assert later.moves_made() == [A_PLUS, *moves]
    assert later.page.evaluate("localStorage.length") == 0


def test_risks_that_cannot_be_fetched_are_hidden_and_fetched_again(tab):
    tab.expected_failures = BROKEN_REQUESTS
    tab.imported(T, "5 5 r").page.get_by_role("button", name="Risks").click()
    expect(tab.cell(3, 6)).to_have_attribute("data-risk", "0")
    tab.page.route("**/risks/", lambda route: route.abort())
    tab.cell(3, 6).click()
    expect(tab.page.locator("[data-risk]")).to_have_count(0)
    expect(tab.page.locator("#notice")).to_contain_text("risks are hidden")
    tab.page.unroute("**/risks/")
    expect(tab.page.locator("[data-risk]").first).to_be_visible()
    expect(tab.page.locator("#notice")).to_be_empty()
