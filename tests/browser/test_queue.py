"""A page with no socket loses, doubles and reorders no move, whatever its requests meet."""

from itertools import cycle, repeat
from random import Random

import pytest
from playwright.sync_api import expect

from tests.browser.clicking import click_fast, winning_moves_with_marks
from tests.browser.network import BROKEN_REQUESTS, DROP_REPLY, DROP_REQUEST
from tests.browser.tabs import A_PLUS, WINNING_CELLS, WINNING_MOVES


@pytest.fixture(autouse=True)
def no_sockets(network):
    network.passes_sockets = False


def test_lag_swallows_none_of_the_17_winning_clicks(far_tab, network):
    network.latency = 0.2
    click_fast(far_tab.imported(), WINNING_MOVES)
    far_tab.has_status("won")
    assert far_tab.stored_moves == WINNING_MOVES
    assert len(WINNING_MOVES) == 17


@pytest.mark.parametrize("seed", range(3))
def test_every_move_lands_once_and_in_order_over_a_broken_network(far_tab, network, seed):
    random = Random(seed)
    moves = winning_moves_with_marks(random)
    faults = [DROP_REQUEST, DROP_REPLY, 500]
    random.shuffle(faults)
    network.latency = 0.2
    network.faults = cycle([faults[0], None, faults[1], faults[2], None, DROP_REPLY, None])
    click_fast(far_tab.imported(), moves)
    far_tab.has_status("won")
    assert far_tab.stored_moves == moves
    assert all(network.dealt[fault] for fault in faults)
    far_tab.equals_server()
    expect(far_tab.page.locator("#notice")).to_be_empty()


@pytest.mark.parametrize(
    ("fault", "notice"), [(DROP_REQUEST, "No connection"), (503, "cannot take moves")]
)
def test_an_outage_is_shown_and_the_queue_goes_on_by_itself(far_tab, network, fault, notice):
    far_tab.imported(moves=A_PLUS)
    network.faults = repeat(fault)
    far_tab.cell(3, 3).click(button="right")
    far_tab.cell(3, 4).click()
    expect(far_tab.page.locator("#notice")).to_contain_text(notice)
    far_tab.shows(3, 3, "marked")
    expect(far_tab.page.locator("#mines-left")).to_have_text("10")
    expect(far_tab.cell(3, 4)).to_have_attribute("data-pending", "")

    network.faults = iter(())
    far_tab.shows(3, 4, "1")
    expect(far_tab.page.locator("#notice")).to_be_empty()
    assert far_tab.stored_moves == [A_PLUS, "3 3 s", "3 4 r"]


@pytest.mark.parametrize("fault", [DROP_REQUEST, DROP_REPLY])
def test_a_reload_neither_loses_nor_doubles_waiting_moves(far_tab, network, fault):
    far_tab.imported(moves=A_PLUS)
    network.faults = repeat(fault)
    far_tab.cell(3, 3).click(button="right")
    far_tab.type_move("4 6 m")
    far_tab.cell(3, 4).click()
    far_tab.page.reload()
    network.faults = iter(())
    assert far_tab.moves_made() == [A_PLUS, "3 3 s", "4 6 m", "3 4 r"]
    far_tab.equals_server()


def test_a_refused_typed_move_spares_the_clicks_around_it(far_tab, network):
    far_tab.imported(moves=A_PLUS).expected_failures = ["400", *BROKEN_REQUESTS]
    network.latency = 0.4
    far_tab.cell(3, 3).click(button="right")
    far_tab.type_move("3 99 r")
    far_tab.cell(3, 4).click()
    far_tab.shows(3, 4, "1")
    expect(far_tab.page.locator("#notice")).to_contain_text("off the board")
    expect(far_tab.page.locator("#typed")).to_have_value("3 99 r")
    assert far_tab.moves_made() == [A_PLUS, "3 3 s", "3 4 r"]
    expect(far_tab.page.locator("#notice")).to_be_empty()


def test_a_menu_action_waits_for_the_moves_before_it(far_tab, network):
    far_tab.imported(moves=A_PLUS)
    network.faults = iter([500, 500])
    far_tab.cell(3, 4).click()
    far_tab.choose("Pause")
    far_tab.has_status("paused")
    assert far_tab.stored_moves == [A_PLUS, "3 4 r"]


def test_two_tabs_play_one_game(far_tab):
    other = far_tab.imported().beside()
    for turn, point in enumerate(WINNING_CELLS):
        player = (far_tab, other)[turn % 2]
        player.cell(*point).click()
        expect(player.cell(*point)).not_to_have_attribute("data-state", "covered")
        player.equals_server()
    assert far_tab.stored_moves == WINNING_MOVES
    far_tab.has_status("won")


def test_a_move_on_a_game_that_was_paused_elsewhere_is_made_when_it_resumes(far_tab):
    far_tab.imported(moves=A_PLUS).expected_failures = ["409", *BROKEN_REQUESTS]
    far_tab.post(far_tab.url + "pause/")
    far_tab.cell(3, 4).click()
    far_tab.has_status("paused")
    assert far_tab.stored_moves == [A_PLUS]
    far_tab.choose("Play")
    assert far_tab.moves_made() == [A_PLUS, "3 4 r"]


def test_the_back_button_shows_the_game_as_it_is_now(tab):
    tab.imported().cell(8, 1).click()
    tab.choose("Help")
    tab.post(tab.url + "moves/", moves="3 3 m")
    tab.page.go_back()
    tab.shows(4, 4, "1")
    tab.shows(3, 3, "marked")
