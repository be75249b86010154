"""A backup is restored while a game's tab is open."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.browser.network import BROKEN_REQUESTS
from tests.browser.rooms import mines, reach_boards, room_of, safe_cells
from tests.browser.tabs import A_PLUS
from tests.servers import SeededServer


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    """One of its own, because these tests stop it."""
    with SeededServer(tmp_path_factory.mktemp("restored")) as server:
        yield server


@pytest.fixture
def tab(far_tab):
    far_tab.expected_failures = ["409", *BROKEN_REQUESTS]
    return far_tab


@contextmanager
def lost_to_a_restore(site):
    site.command("backup", "backup.sqlite3", check=True)
    yield
    site.stop()
    site.command("restore", "backup.sqlite3", check=True)
    site.start()


def reveal_3_4(tab):
    tab.cell(3, 4).click()
    tab.shows(3, 4, "1")


def is_told(tab):
    expect(tab.page.locator("#notice")).to_contain_text("restored an earlier copy")
    tab.equals_server()


def test_a_live_page_shows_the_restored_board_by_itself_and_plays_on(tab, site):
    tab.imported(moves=A_PLUS).is_live()
    with lost_to_a_restore(site):
        reveal_3_4(tab)
    is_told(tab)
    tab.shows(3, 4, "covered")
    tab.cell(3, 5).click()
    assert tab.moves_made() == [A_PLUS, "3 5 r"]


@pytest.mark.parametrize("elsewhere", [[], ["1 1 m"]], ids=["behind", "level"])
def test_with_no_socket_a_click_brings_the_restored_board(tab, site, network, elsewhere):
    network.passes_sockets = False
    tab.imported(moves=A_PLUS)
    with lost_to_a_restore(site):
        reveal_3_4(tab)
    for move in elsewhere:
        tab.post(tab.url + "moves/", moves=move)
    tab.cell(3, 3).click()
    is_told(tab)
    assert tab.stored_moves == [A_PLUS, *elsewhere]


@pytest.mark.parametrize("is_lost", [True, False], ids=["lost board", "kept board"])
def test_waiting_moves_are_made_only_on_the_board_that_they_were_meant_for(
    tab, site, network, is_lost
):
    tab.imported(moves=A_PLUS).is_live()
    with lost_to_a_restore(site):
        if is_lost:
            reveal_3_4(tab)
        network.required_header = "X-Never-Sent"
        network.cut_sockets()
        tab.cell(3, 3).click()
        expect(tab.page.locator("#notice")).to_contain_text("Your moves are kept")
        tab.page.goto("about:blank")
    network.required_header = None
    tab.post(tab.url + "moves/", moves="1 1 m")
    tab.page.goto(tab.url, wait_until="commit")
    if is_lost:
        is_told(tab)
    else:
        tab.shows(3, 3, "hit")
    assert tab.moves_made() == [A_PLUS, "1 1 m", *["3 3 r"] * (not is_lost)]


def test_next_game_does_not_give_up_a_game_that_is_back_in_play(tab, site, network):
    network.passes_sockets = False
    tab.imported(moves=A_PLUS)
    with lost_to_a_restore(site):
        tab.win().has_status("won")
    tab.page.keyboard.press("F2")
    is_told(tab)
    tab.has_status("playing")


def test_a_co_op_crew_all_see_the_restored_board(tab, visit, site, network):
    other = visit(network)
    other.expected_failures = tab.expected_failures
    room = room_of(tab, other, kind="co-op")
    tab.post(room + "start/")
    reach_boards(tab, other)
    mine, safe = mines(tab)[0], safe_cells(tab)[0]
    with lost_to_a_restore(site):
        tab.cell(*mine).click(button="right")
        other.shows(*mine, "marked")
    for each in (tab, other):
        is_told(each)
        each.shows(*mine, "covered")
    other.cell(*safe).click()
    expect(tab.cell(*safe)).not_to_have_attribute("data-state", "covered")
