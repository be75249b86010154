"""A move restyles its own cells. A `:has()` on an ancestor of the board restyles them all."""

import json
from contextlib import contextmanager

import pytest

from games.engine.grid import Point
from tests.browser.rooms import reach_boards, room_of, safe_cells
from tests.browser.tabs import DESKTOP, SHORT_PHONE
from tests.browser.test_front_page import at_front, begun

EXPERT_CELLS = 480


@contextmanager
def few_cells_restyled(tab):
    browser = tab.page.context.browser
    tab.page.evaluate("document.fonts.ready")
    tab.is_drawn()
    browser.start_tracing(page=tab.page, categories=["devtools.timeline"])
    try:
        yield
        tab.is_drawn()
    finally:
        events = json.loads(browser.stop_tracing())["traceEvents"]
    passes = [event["args"] for event in events if event["name"] == "UpdateLayoutTree"]
    assert 0 < max(each.get("elementCount", 0) for each in passes) < EXPERT_CELLS


def reveal_a_number(tab):
    layout = tab.layout
    numbers = {cell: layout.number(layout.grid.index(Point(*cell))) for cell in safe_cells(tab)}
    cell = max(numbers, key=numbers.get)
    tab.cell(*cell).hover()
    with few_cells_restyled(tab):
        tab.cell(*cell).click()
        tab.shows(*cell, str(numbers[cell]))


@pytest.fixture(params=[DESKTOP, SHORT_PHONE], ids=["desktop", "phone"])
def player(request, visit):
    return visit(**request.param)


@pytest.mark.parametrize("focus_mode", ["", "on"])
def test_in_a_game_that_began_on_the_front_page(player, focus_mode):
    player.prefer(focus_mode=focus_mode).post("/games/new/", size="expert")
    at_front(player).cell(3, 3).click()
    begun(player).is_live().shows(3, 3, "0")
    reveal_a_number(player)


@pytest.mark.parametrize("kind", ["race", "co-op"])
def test_in_a_round_that_was_waited_for_at_the_board(tab, player, kind):
    room_of(tab, player, kind=kind, size="expert")
    tab.choose("Start")
    reach_boards(tab, player)
    tab.page.close()  # a trace would hold its work too
    reveal_a_number(player)
