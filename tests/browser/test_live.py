"""Pages on the socket: tabs stay in step, and no break loses, doubles or reorders a move."""

from itertools import repeat
from random import Random

import pytest
from playwright.sync_api import expect

from tests.browser.clicking import click_fast, winning_moves_with_marks
from tests.browser.network import BROKEN_REQUESTS, DROP_REQUEST, BadNetwork
from tests.browser.tabs import A_PLUS, WINNING_MOVES
from tests.servers import SeededServer

MOVES = winning_moves_with_marks(Random(0))


def assert_both_tabs_end_equal_to_the_server(tab, other):
    for each in (tab, other):
        each.has_status("won")
        each.equals_server()
        expect(each.page.locator("#outcome")).to_contain_text("You won")
        expect(each.page.locator("#notice")).to_be_empty()
    assert tab.stored_moves == MOVES


def test_moves_travel_over_the_socket_alone(far_tab, network):
    network.latency, network.faults = 0.2, repeat(DROP_REQUEST)
    far_tab.imported().is_live()
    click_fast(far_tab, WINNING_MOVES)
    far_tab.has_status("won")
    assert far_tab.stored_moves == WINNING_MOVES
    assert (len(network.pipes), network.dealt.total()) == (1, 0)


@pytest.mark.parametrize("fault", ["cut", "silently dead", "refused"])
def test_nine_clicks_a_second_survive_a_socket_that_is(far_tab, network, fault):
    network.latency = 0.2
    other = far_tab.imported().is_live().beside().is_live()

    def strike():
        network.passes_sockets = fault != "refused"
        (network.silence_sockets if fault == "silently dead" else network.cut_sockets)()

    click_fast(far_tab, MOVES, dict.fromkeys([8, 23, 41], strike))
    far_tab.has_status("won")
    assert network.dealt.total() > 0  # it fell back to requests
    network.passes_sockets = True
    if fault == "silently dead":  # an idle tab finds out within 19 seconds, or when it is looked at
        other.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    assert_both_tabs_end_equal_to_the_server(far_tab, other)


def test_an_idle_tab_finds_out_by_itself_that_its_socket_is_dead(far_tab, network):
    far_tab.page.clock.install()
    far_tab.imported().is_live()
    network.silence_sockets()
    far_tab.post(far_tab.url + "moves/", moves="3 3 m")
    far_tab.page.clock.run_for(20_000)
    far_tab.shows(3, 3, "marked")


def test_nine_clicks_a_second_survive_a_killed_server(visit, tmp_path):
    with SeededServer(tmp_path, workers=2) as server, BadNetwork(server) as network:
        network.latency = 0.2
        tab = visit(network)
        tab.expected_failures = BROKEN_REQUESTS
        other = tab.imported().is_live().beside().is_live()
        click_fast(tab, MOVES, {14: server.kill, 20: server.launch})
        assert_both_tabs_end_equal_to_the_server(tab, other)
        tab.page.context.close()


def test_a_tab_follows_moves_a_name_a_pause_and_a_deletion(tab):
    other = tab.imported(moves=A_PLUS).beside().is_live()
    tab.cell(3, 3).click()
    other.shows(3, 3, "hit")
    expect(other.page.locator("#health")).to_have_accessible_name("Health: 2 of 3")
    tab.post(tab.url + "rename/", name="Evening game")
    expect(other.page.locator("h1")).to_have_text("Evening game")
    tab.choose("Pause")
    other.has_status("paused")
    other.choose("Play")
    tab.shows(3, 3, "hit")
    tab.expected_failures = other.expected_failures = ["404", "htmx:"]
    tab.post(tab.url + "delete/")
    expect(other.page.locator("#notice")).to_contain_text("no such game")


def test_quit_leads_away_although_the_socket_tells_of_its_pause_first(far_tab, network):
    far_tab.imported(moves=A_PLUS).is_live()

    def answer_late(route):
        response = route.fetch()
        far_tab.page.wait_for_timeout(400)
        route.fulfill(response=response)

    far_tab.page.route("**/quit/", answer_late)
    far_tab.choose("Quit")
    assert far_tab.page.url == f"{network.url}/"


def test_a_guests_tab_plays_on_after_signing_up_in_another_and_stops_after_signing_out(tab):
    tab.imported(moves=A_PLUS).is_live().expected_failures = ["404", "htmx:"]
    tab.sign_up("tabs").post(tab.url + "moves/", moves="3 3 m")
    tab.shows(3, 3, "marked")
    tab.is_live().cell(3, 4).click()
    tab.shows(3, 4, "1")
    expect(tab.page.locator("#notice")).to_be_empty()
    tab.post("/accounts/logout/")
    expect(tab.page.locator("#notice")).to_contain_text("Are you signed in?")


def test_other_pages_that_show_the_game_follow_it(tab):
    tab.imported(moves=A_PLUS)
    home, load, printed = (
        tab.beside().open(url).page for url in ("/", "/games/", tab.url + "print/")
    )
    expect(load.locator(".saves")).to_contain_text("69% cleared")
    tab.cell(3, 4).click()
    for page in (home, load):
        expect(page.locator("[data-follows]")).to_contain_text("71% cleared")
    expect(printed.locator(".printouts")).to_contain_text("38 of 53")
    tab.win()
    expect(load.locator(".saves li")).to_have_count(0)
    expect(printed.locator(".printouts")).to_contain_text("Solution")
