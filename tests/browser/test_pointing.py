"""In co-op, pointing shows a cell to the others and never plays it."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.rooms import mines, reach_boards, room_of
from tests.browser.tabs import PROJECTOR, SHORT_PHONE


def start_co_op(host, guest, **terms):
    room_of(host, guest, kind="co-op", **terms)
    host.choose("Start")
    reach_boards(host, guest)


def test_pointing_shows_a_cell_to_the_others_and_plays_nothing(tab, visit):
    phone, screen = visit(**SHORT_PHONE), visit(**PROJECTOR)
    screen.open(room_of(tab, phone, kind="co-op") + "screen/")
    tab.choose("Start")
    reach_boards(tab, phone)
    first, second, third, fourth, *_ = mines(tab)
    phone.button("Point").tap()
    phone.cell(*first).tap()
    expect(tab.cell(*first).locator(".pointed")).to_be_visible()
    expect(screen.page.locator(".pointed")).to_be_visible()
    expect(tab.page.locator("#room-announcer")).to_have_text(
        "Bo points at column {}, row {}.".format(*first)
    )
    tab.button("Point").click()
    expect(tab.cell(*second)).to_have_css("cursor", "crosshair")
    tab.cell(*second).dblclick()
    expect(tab.cell(*second)).not_to_have_css("cursor", "crosshair")
    expect(phone.cell(*second).locator(".pointed")).to_be_visible()
    tab.cell(*third).click(modifiers=["Alt"])
    expect(phone.cell(*third).locator(".pointed")).to_be_visible()
    tab.cell(*fourth).hover()
    tab.page.keyboard.press("o")
    expect(phone.cell(*fourth).locator(".pointed")).to_be_visible()
    expect(phone.page.locator(".pointed")).to_have_count(0)
    assert len(tab.stored_moves) == 1


def test_a_cell_that_is_pointed_at_out_of_sight_is_one_tap_away(tab, visit):
    phone = visit(**SHORT_PHONE)
    start_co_op(tab, phone, size="expert")
    expect(phone.cell(15, 8)).to_be_in_viewport(ratio=1)
    tab.cell(30, 2).click(modifiers=["Alt"])
    offer = phone.button("Ann points at column 30, row 2.")
    expect(offer).to_be_in_viewport(ratio=1)
    expect(phone.cell(30, 2)).not_to_be_in_viewport()
    offer.tap()
    expect(phone.cell(30, 2)).to_be_in_viewport()


@pytest.mark.parametrize("gesture", ["Alt and a click", "O"])
def test_pointing_works_from_the_opening_while_the_panel_is_still_behind(tab, visit, gesture):
    def lose_the_panel(socket):
        def pass_on(message):
            if not re.match(r'<[^>]* data-room=[^>]* data-status="playing"', message):
                socket.send(message)

        socket.connect_to_server().on_message(pass_on)

    host = visit()
    tab.page.route_web_socket("**", lose_the_panel)
    start_co_op(host, tab)
    mine = mines(tab)[0]
    if gesture == "O":
        tab.cell(*mine).hover()
        tab.page.keyboard.press("o")
    else:
        tab.cell(*mine).click(modifiers=["Alt"])
    expect(host.cell(*mine).locator(".pointed")).to_be_visible()
    expect(tab.button("Point")).to_have_count(0)
    assert len(tab.stored_moves) == 1


def test_a_reloaded_board_can_point_as_soon_as_it_can_play(tab, visit):
    host = visit()
    start_co_op(host, tab)
    x, y = mines(tab)[0]
    tab.page.add_init_script(f"""new MutationObserver(() => {{
        const cell = document.getElementById("c-{x}-{y}");
        for (const type of ["mousedown", "mouseup", "click"]) {{
            const press = {{altKey: true, detail: 1, bubbles: true, cancelable: true}};
            cell.dispatchEvent(new MouseEvent(type, press));
        }}
    }}).observe(document, {{subtree: true, attributeFilter: ["data-ready"]}})""")
    tab.page.reload()
    expect(host.cell(x, y).locator(".pointed")).to_be_visible()
    assert len(tab.stored_moves) == 1


def test_a_point_that_is_refused_gives_the_reason(tab, visit):
    start_co_op(tab, visit())
    mine, *_ = mines(tab)
    tab.expected_failures = ["403"]
    tab.page.route("**/point/", lambda route: route.continue_(headers={"X-CSRFToken": "stale"}))
    tab.cell(*mine).click(modifiers=["Alt"])
    expect(tab.page.locator("#notice")).to_contain_text("reload the page and try again")
