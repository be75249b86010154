"""Using rooms through their pages, as people do."""

import re
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.boards import winning_moves
from tests.browser.tabs import points

_STATES = (
    "(board, cells) => cells.map(([x, y]) => board.querySelector(`#c-${x}-${y}`).dataset.state)"
)


def press(tab, locator):
    (locator.tap if tab.has_touch else locator.click)()


def pan_to(tab, cell):
    """As a finger does. After a bare scroll, a tap on the same spot would pass for a double tap."""
    if tab.has_touch:
        cell.evaluate("""cell => {
            cell.scrollIntoView({block: "center", inline: "center"});
            dispatchEvent(new PointerEvent("pointercancel"));
        }""")


def open_room(tab, button="Open a race"):
    """Returns its path."""
    tab.open("/rooms/").choose(button)
    return urlsplit(tab.page.url).path


def join(tab, name):
    """From the room's page."""
    if (play_too := tab.page.locator("#play-too summary")).count():
        press(tab, play_too)
    tab.page.get_by_label("nickname").fill(name)
    tab.follow(lambda: press(tab, tab.button("Join")))
    return tab


def join_by_code(tab, room, name):
    tab.open("/rooms/").page.get_by_label("room code").fill(room.split("/")[2].lower())
    tab.follow(lambda: press(tab, tab.button("Join")))
    return join(tab, name)


def room_of(host, *guests, **terms):
    """A room that all have joined, and wait in as they would. They are named Ann, Bo and Cy."""
    room = host.post("/rooms/new/", **{"kind": "race", "size": "medium", **terms})
    for tab, name in zip([host, *guests], ["Ann", "Bo", "Cy"], strict=False):
        tab.post(room + "join/", nickname=name)
        tab.open(room if tab is host else room + "board/")
    return room


def reach_boards(*tabs, number=1):
    """Wait until each has been taken to its game of that round, and has its opening."""
    for tab in tabs:
        expect(tab.page.locator(f"#game #room[data-round='{number}']")).to_be_attached()
        tab.has_status("playing")
        tab.url = urlsplit(tab.page.url).path
        tab.is_live()


def covered(tab, cells):
    states = tab.page.locator("#board").evaluate(_STATES, [list(cell) for cell in cells])
    return [cell for cell, state in zip(cells, states, strict=True) if state == "covered"]


def safe_cells(tab):
    return covered(tab, points(winning_moves(tab.layout)))


def mines(tab):
    layout = tab.layout
    return covered(tab, [tuple(layout.grid.point(index)) for index in layout.mines])


def reveal(tab, cells):
    for cell in cells:
        if covered(tab, [cell]):
            pan_to(tab, tab.cell(*cell))
            press(tab, tab.cell(*cell))
            expect(tab.cell(*cell)).not_to_have_attribute("data-state", "covered")


def row(tab, name):
    return tab.page.locator("#room-rows li", has_text=name)


def shows_results(tab, *lines, table=0):
    """Each line holds a row's cells, as patterns."""
    rows = tab.page.locator("table.results").nth(table).locator("tbody tr")
    patterns = [re.compile(r"^\s*" + r"\s*".join(line.split()) + r"\s*$") for line in lines]
    expect(rows).to_have_text(patterns)
