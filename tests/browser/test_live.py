"""Pages on the socket: tabs stay in step, and no break loses, doubles or reorders a move."""

import json
from itertools import repeat
from random import Random

import pytest
from playwright.sync_api import expect

from tests.browser.clicking import click_fast, winning_moves_with_marks
from tests.browser.network import BROKEN_REQUESTS, DROP_REQUEST, BadNetwork
from tests.browser.tabs import A_PLUS, WINNING_MOVES
from tests.servers import SeededServer

MOVES = winning_moves_with_marks(Random(0))
LATENCY = 0.4  # at nine clicks a second, three or four moves are always in flight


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
    network.latency = LATENCY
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


def frames_sent(tab):
    """Fills with the messages that carry moves."""
    sent = []

    def note(text):
        if "moves" in (message := json.loads(text)):
            sent.append(message)

    tab.page.on("websocket", lambda socket: socket.on("framesent", note))
    return sent


def test_each_move_is_sent_at_once_and_names_the_one_before(far_tab, network):
    sent = frames_sent(far_tab)
    far_tab.imported(moves=A_PLUS).is_live()
    network.silence_sockets()
    for cell in [(3, 3), (1, 6), (4, 6)]:
        far_tab.cell(*cell).click(button="right")
    far_tab.shows(4, 6, "marked")
    assert [(each["number"], each.get("after")) for each in sent] == [(1, None), (2, 1), (3, 2)]
    network.pipes[0].flowing.set()
    assert far_tab.moves_made() == [A_PLUS, "3 3 s", "1 6 s", "4 6 s"]


def test_a_refused_move_loses_none_of_those_in_flight_around_it(far_tab, network):
    sent = frames_sent(far_tab)
    far_tab.imported(moves=A_PLUS).is_live()
    network.silence_sockets()
    far_tab.cell(3, 3).click(button="right")
    far_tab.type_move("3 99 r")
    far_tab.cell(3, 4).click()
    far_tab.cell(1, 6).click(button="right")
    far_tab.shows(1, 6, "marked")
    assert len(sent) == 4
    network.pipes[0].flowing.set()
    far_tab.shows(3, 4, "1")
    expect(far_tab.page.locator("#notice")).to_contain_text("off the board")
    assert far_tab.moves_made() == [A_PLUS, "3 3 s", "3 4 r", "1 6 s"]
    far_tab.equals_server()


def test_moves_in_flight_when_another_tab_pauses_are_made_in_order_later(far_tab, network):
    far_tab.imported(moves=A_PLUS).is_live()
    network.silence_sockets()
    for cell in [(3, 3), (1, 6), (3, 3)]:
        far_tab.cell(*cell).click(button="right")
    far_tab.post(far_tab.url + "pause/")
    network.pipes[0].flowing.set()
    far_tab.has_status("paused")
    far_tab.choose("Play")
    assert far_tab.moves_made() == [A_PLUS, "3 3 s", "1 6 s", "3 3 u"]


def test_clicks_in_flight_behind_a_loss_are_dropped_at_once_and_silently(far_tab, network):
    sent, asked = frames_sent(far_tab), []
    far_tab.imported(moves=A_PLUS, rules="classic").is_live()
    far_tab.page.clock.set_fixed_time(far_tab.page.evaluate("Date.now()") / 1000)
    far_tab.page.on("request", lambda request: asked.append(request.url))
    network.silence_sockets()
    for cell in [(3, 3), (3, 4), (3, 5), (2, 6)]:
        far_tab.cell(*cell).click()
    network.pipes[0].flowing.set()
    far_tab.has_status("lost")
    expect(far_tab.page.locator("[data-pending]")).to_have_count(0)
    expect(far_tab.page.locator("#notice")).to_be_empty()
    assert (len(sent), [url for url in asked if "?stamp" in url]) == (4, [])


def test_an_idle_tab_finds_out_by_itself_that_its_socket_is_dead(far_tab, network):
    far_tab.page.clock.install()
    far_tab.imported().is_live()
    network.silence_sockets()
    far_tab.post(far_tab.url + "moves/", moves="3 3 m")
    far_tab.page.clock.run_for(20_000)
    far_tab.shows(3, 3, "marked")


def test_nine_clicks_a_second_survive_a_killed_server(visit, tmp_path):
    with SeededServer(tmp_path, workers=2) as server, BadNetwork(server) as network:
        network.latency = LATENCY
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
