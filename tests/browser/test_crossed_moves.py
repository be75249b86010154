"""A move that crosses with someone else's mark, or with its own first half, does no harm."""

from itertools import repeat

import pytest

from tests.browser.fingers import Fingers
from tests.browser.network import BROKEN_REQUESTS, DROP_REQUEST
from tests.browser.rooms import mines, reach_boards, room_of
from tests.browser.tabs import A_PLUS, PHONE


def right_click(tab, cell):
    tab.cell(*cell).click(button="right")


def long_press(tab, cell):
    fingers = Fingers(tab).touch(tab.centre(*cell))
    tab.page.clock.run_for(1000)
    fingers.lift()


def in_mark_mode(tab, cell):
    tab.page.locator("#mode [value=mark]").evaluate("radio => radio.click()")
    tab.cell(*cell).tap()


def m_key(tab, cell):
    tab.cell(*cell).focus()
    tab.page.keyboard.press("ArrowRight")
    tab.page.keyboard.press("ArrowLeft")
    tab.page.keyboard.press("m")


WAYS_TO_MARK = [(right_click, {}), (long_press, PHONE), (in_mark_mode, PHONE), (m_key, {})]


def stop_time(tab):
    """From here on the page's time passes only when the test says so."""
    tab.page.clock.pause_at(tab.page.evaluate("Date.now()") / 1000 + 5)
    return tab


def timed_game(tab):
    tab.page.clock.install()
    return stop_time(tab.imported(moves=A_PLUS).is_live())


def from_elsewhere(tab, move, state):
    tab.post(tab.url + "moves/", moves=move)
    tab.shows(*move.split()[:2], state)


@pytest.mark.parametrize(("mark", "device"), WAYS_TO_MARK)
def test_a_mark_that_has_just_arrived_stays_but_can_be_removed_a_moment_later(visit, mark, device):
    tab = timed_game(visit(**device))
    from_elsewhere(tab, "3 3 s", "marked")
    tab.page.clock.run_for(200)
    mark(tab, (3, 3))
    tab.shows(3, 3, "marked")
    tab.page.clock.run_for(500)
    mark(tab, (3, 3))
    tab.shows(3, 3, "covered")
    assert tab.moves_made() == [A_PLUS, "3 3 s", "3 3 u"]


def test_a_mark_that_arrives_under_a_held_button_stays(tab):
    timed_game(tab).page.locator("#mode [value=mark]").evaluate("radio => radio.click()")
    tab.page.mouse.move(*tab.centre(3, 3))
    tab.page.mouse.down()
    from_elsewhere(tab, "3 3 s", "marked")
    tab.page.clock.run_for(1000)
    tab.page.mouse.up()
    assert tab.moves_made() == [A_PLUS, "3 3 s"]


def test_a_mark_that_has_just_been_removed_is_not_put_back(tab):
    from_elsewhere(timed_game(tab), "3 3 s", "marked")
    tab.page.clock.run_for(1000)
    from_elsewhere(tab, "3 3 u", "covered")
    right_click(tab, (3, 3))
    assert tab.moves_made() == [A_PLUS, "3 3 s", "3 3 u"]


def test_a_partners_mark_stays(tab, visit):
    partner = visit()
    tab.page.clock.install()
    room_of(partner, tab, kind="co-op")
    partner.choose("Start")
    reach_boards(partner, tab)
    first, second, *_ = mines(stop_time(tab))
    right_click(partner, first)
    tab.shows(*first, "marked")
    right_click(tab, first), right_click(tab, second)
    partner.shows(*second, "marked")
    partner.shows(*first, "marked")


@pytest.mark.parametrize("latency", [0, 0.3])
def test_ones_own_marks_come_and_go_at_any_speed(far_tab, network, latency):
    network.latency = latency
    timed_game(far_tab)
    for state in ["marked", "covered"] * 4:
        right_click(far_tab, (3, 3))
        far_tab.shows(3, 3, state)
    assert far_tab.moves_made() == [A_PLUS, *["3 3 s", "3 3 u"] * 4]


def test_a_mark_that_one_has_typed_can_be_removed_at_once(tab):
    timed_game(tab).type_move("3 3 m")
    tab.shows(3, 3, "marked")
    right_click(tab, (3, 3))
    assert tab.moves_made() == [A_PLUS, "3 3 m", "3 3 u"]


def tap(tab, cell):
    tab.cell(*cell).tap()


def click(tab, cell):
    tab.cell(*cell).click()


def enter(tab, cell):
    tab.cell(*cell).focus()
    tab.page.keyboard.press("ArrowRight")
    tab.page.keyboard.press("ArrowLeft")
    tab.page.keyboard.press("Enter")


def cut_off(visit, network, moves=A_PLUS, **device):
    tab = visit(network, **device)
    tab.expected_failures = BROKEN_REQUESTS
    network.passes_sockets, network.faults = False, repeat(DROP_REQUEST)
    return tab.imported(moves=moves)


@pytest.mark.parametrize(("play", "device"), [(tap, PHONE), (click, {}), (enter, {})])
def test_a_reveal_or_a_chord_that_is_waiting_is_not_made_again(visit, network, play, device):
    tab = cut_off(visit, network, **device)
    for cell in [(3, 4), (3, 4), (4, 4), (4, 4), (3, 4)]:
        play(tab, cell)
    network.faults = iter(())
    assert tab.moves_made() == [A_PLUS, "3 4 r", "4 4 c"]


def test_a_double_click_on_a_slow_socket_reveals_once(far_tab, network):
    far_tab.imported(moves=A_PLUS).is_live()
    network.silence_sockets()
    far_tab.cell(3, 4).dblclick()
    network.pipes[0].flowing.set()
    assert far_tab.moves_made() == [A_PLUS, "3 4 r"]


def test_a_move_is_made_again_once_a_mark_has_changed_what_it_does(visit, network):
    tab = cut_off(visit, network, f"{A_PLUS}; 1 6 s")
    click(tab, (4, 4)), right_click(tab, (3, 3)), click(tab, (4, 4))
    click(tab, (1, 6)), right_click(tab, (1, 6)), click(tab, (1, 6))
    network.faults = iter(())
    assert tab.moves_made()[2:] == ["4 4 c", "3 3 s", "4 4 c", "1 6 r", "1 6 u", "1 6 r"]
