"""Rooms in Chromium: whole evenings, and the ways in which real people use them."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.network import BROKEN_REQUESTS
from tests.browser.rooms import (
    join,
    join_by_code,
    mines,
    open_room,
    press,
    reach_boards,
    reveal,
    room_of,
    row,
    safe_cells,
    shows_results,
)
from tests.browser.tabs import PROJECTOR, SHORT_PHONE
from tests.servers import Caller, SeededServer

TIME = r"[\d.:]+(?:.s)?"
TOTALS = ("1 Cy 4", "2 Bo 3", "3 Ann 2")
INITIAL = "cell => getComputedStyle(cell, '::after').content"


@pytest.fixture
def own_site(browser, tmp_path):
    with SeededServer(tmp_path, workers=2) as server:
        yield server


def restart(server):
    server.kill()
    server.start()


def test_three_players_and_a_screen_play_two_races_and_co_op(own_site, visit):
    ann, bo, cy = visit(own_site), visit(own_site), visit(own_site, **SHORT_PHONE)
    screen = visit(own_site, **PROJECTOR)
    for tab in (ann, bo, cy, screen):
        tab.expected_failures = BROKEN_REQUESTS

    room = open_room(ann)
    ann.choose("Rules")
    ann.page.get_by_label("Custom").check()
    for field, value in {"Width": "12", "Height": "12", "Mines": "26"}.items():
        ann.page.get_by_label(field, exact=True).fill(value)
    ann.choose("Use from the next round")
    screen.open(room + "screen/")
    join(ann, "Ann"), join(bo.open(room), "Bo"), join_by_code(cy, room, "Cy")
    expect(ann.page.locator(".people bdi")).to_have_text(["Ann", "Bo", "Cy"])
    for tab in (bo, cy, screen):
        expect(tab.page.locator(".people bdi")).to_have_text(["Cy", "Bo", "Ann"])

    # The first round, with a reload.
    ann.choose("Start")
    reach_boards(ann, bo, cy)
    assert ann.layout == bo.layout == cy.layout
    reveal(ann, safe_cells(ann)[:1])  # or the race would wait only 30 seconds for her
    reveal(cy, safe_cells(cy)[:2])
    cy.page.reload()
    cy.is_live().equals_server()
    reveal(bo, mines(bo)[:3])
    expect(row(screen, "Bo")).to_have_class("lost")
    expect(bo.page.locator("[data-state=mine]")).to_have_count(0)
    reveal(cy, safe_cells(cy))
    expect(row(ann, "Cy")).to_have_class("won")
    reveal(ann, safe_cells(ann))
    for tab in (ann, bo, cy):
        shows_results(tab, f"1 Cy {TIME} 0 3", f"2 Ann {TIME} 0 2", r"3 Bo \d+% Lost 3 1")
    expect(screen.page.locator(".podium bdi")).to_have_text(["Cy", "Ann", "Bo"])
    expect(bo.page.locator("[data-state=mine]")).to_have_count(26 - 3)

    # The second, with a restart. A move that is made meanwhile is kept.
    ann.choose("Next round")
    reach_boards(ann, bo, cy, number=2)
    first, second, *_ = safe_cells(bo)
    reveal(bo, [first])
    own_site.kill()
    press(cy, cy.cell(*second))
    own_site.start()
    expect(cy.cell(*second)).not_to_have_attribute("data-state", "covered")
    reveal(bo, safe_cells(bo))
    expect(row(screen, "Bo")).to_have_class("won")
    ann.page.get_by_text("End the round").click()
    ann.choose("End it for everyone")
    totals = screen.page.locator(".ranking li")
    expect(totals).to_have_text([re.compile(each.replace(" ", r"\s*")) for each in TOTALS])
    expect(ann.page.locator("#own-result")).to_contain_text("You made no move")
    cy.choose("Replay")
    expect(cy.page.locator("figcaption bdi")).to_have_text(["Bo", "Cy"])
    expect(cy.page.locator("figcaption")).to_contain_text(["1 Bo", "2 Cy"])

    # Co-op, with both.
    room = open_room(ann, "Open co-op")
    ann.post(room + "terms/", size="square", side=12, mines=26)
    screen.open(room + "screen/")
    join(ann, "Ann"), join(bo.open(room), "Bo"), join_by_code(cy, room, "Cy")
    ann.choose("Start")
    reach_boards(ann, bo, cy)
    assert ann.url == bo.url == cy.url
    marked, hit, *_ = mines(ann)
    bo.cell(*marked).click(button="right")
    cy.shows(*marked, "marked")
    assert cy.cell(*marked).evaluate(INITIAL).startswith('"B"')
    reveal(cy, [hit])
    restart(own_site)
    ann.page.reload()
    expect(ann.page.locator("#game")).to_have_attribute("data-health", "2")
    assert ann.cell(*marked).evaluate(INITIAL).startswith('"B"')
    for tab in (ann, bo, cy):
        tab.is_live()
    for number, cell in enumerate(safe_cells(ann)):
        reveal((ann, bo, cy)[number % 3], [cell])
    for tab in (ann, bo, cy, screen):
        expect(tab.page.locator("#room-state")).to_contain_text("Cleared together")
        for line in (r"Bo\s*\d+\s*1\s*0", r"Cy\s*\d+\s*0\s*1"):
            expect(tab.page.locator(".results")).to_contain_text(re.compile(line))
    expect(screen.page.locator(".watched [data-state=marked]")).to_have_count(1)


def test_a_host_who_is_not_playing_can_show_the_boards(site, tab, visit):
    room, racer = tab.post("/rooms/new/", kind="race", size="medium"), visit()
    join(racer.open(room), "Bo")
    tab.open(room + "screen/").choose("Show the boards")
    tab.choose("Start")
    reach_boards(racer)
    reveal(racer, mines(racer)[:1])
    expect(tab.page.locator(".watched [data-state=hit]")).to_have_count(1)
    expect(tab.page.locator("figcaption")).to_have_text(["Bo"])


def test_a_nickname_that_is_being_typed_outlasts_arrivals(site, tab):
    room = Caller(site).begin("/rooms/new/", kind="race")
    expect(tab.open(room).page.locator("[name=nickname]")).to_be_focused()
    tab.page.keyboard.type("Da")
    Caller(site).begin(room + "join/", nickname="<b>Bo</b>")
    expect(tab.page.locator(".people bdi")).to_have_text(["<b>Bo</b>"])
    tab.page.keyboard.type("ve")
    tab.follow(lambda: tab.page.keyboard.press("Enter"))
    expect(tab.page.locator(".people .you bdi")).to_have_text("Dave")


def test_double_clicks_make_one_player_and_one_round(tab):
    room = open_room(tab)
    tab.page.get_by_text("Play too").click()
    expect(tab.page.get_by_label("nickname")).to_be_focused()
    tab.page.keyboard.type("Ann")
    tab.follow(tab.button("Join").dblclick)
    tab.follow(tab.button("Start").dblclick)
    reach_boards(tab)
    state = tab.page.request.get(room + "state.json").json()
    assert (state["round"], [each["name"] for each in state["players"]]) == (1, ["Ann"])
    assert len(tab.stored_moves) == 1


@pytest.mark.parametrize(
    ("path", "name"),
    [("/rooms/", "Open a race"), ("/rooms/", "Open co-op"), ("/rooms/new/", "Open the room")],
)
def test_a_second_tap_opens_no_room_while_the_first_is_on_its_way(visit, path, name):
    phone = visit(**SHORT_PHONE, service_workers="block").open(path)  # or the route is not used
    phone.page.route("/rooms/new/", lambda route: route.fulfill(status=204))  # so the page stays
    phone.page.evaluate("""() => {
        window.sent = 0;
        addEventListener("submit", (event) => event.defaultPrevented || sent++);
    }""")
    button = phone.page.get_by_role("button", name=name)
    for seconds, sent in [(0, 1), (1, 1), (6, 2)]:
        phone.page.clock.set_fixed_time(1e9 + seconds)
        button.tap()
        assert phone.page.evaluate("sent") == sent


@pytest.mark.parametrize(("kind", "own_keys"), [("race", []), ("co-op", ["O"])])
def test_the_list_of_keys_has_those_that_work_in_the_room(tab, kind, own_keys):
    tab.open(room_of(tab, kind=kind) + "board/").page.keyboard.press("?")
    keys = tab.page.locator("#keys[open] dt")
    expect(keys.last).to_be_visible()
    assert keys.all_inner_texts()[5:] == ["M F", "A", "T", *own_keys, "?"]


def test_a_slow_double_click_does_not_unlock_the_room_again(tab):
    room = room_of(tab)
    box = tab.button("Lock").bounding_box()
    spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    tab.page.clock.set_fixed_time(1e9)  # so that a slow machine's second click is still one
    tab.follow(lambda: tab.page.mouse.click(*spot))
    expect(tab.button("Lock")).to_have_attribute("aria-pressed", "true")
    tab.page.evaluate("addEventListener('submit', () => (window.wasSent = true))")
    tab.page.mouse.click(*spot)
    assert tab.page.evaluate("window.wasSent") is None
    assert tab.page.request.get(room + "state.json").json()["locked"]


def test_the_waiting_board_says_who_starts_also_after_a_hand_over(tab, visit):
    room = room_of(tab, guest := visit())
    own, others = "Start the round when everyone is in.", "You are in. The host starts the round."
    words = [each.page.locator(".countdown p:visible") for each in (tab, guest)]
    tab.open(room + "board/")
    expect(words[0]).to_have_text([own])
    expect(words[1]).to_have_text([others])
    tab.post(room + "players/2/host/")
    expect(words[0]).to_have_text([others])
    expect(words[1]).to_have_text([own])


def test_without_javascript_the_waiting_board_says_who_starts(visit):
    host, guest = (visit(java_script_enabled=False) for _ in range(2))
    room = host.post("/rooms/new/", kind="race", size="small")
    for tab, name, words in ((host, "Ann", "Start the round"), (guest, "Bo", "The host starts")):
        tab.post(room + "join/", nickname=name)
        expect(tab.open(room + "board/").page.locator(".countdown p:visible")).to_contain_text(
            words
        )


def test_nothing_is_played_before_the_opening_and_no_key_leaves_the_round(tab, visit):
    room_of(host := visit(), tab)
    tab.page.mouse.click(*tab.centre(1, 1))
    for key in ("ArrowRight", "Enter", "m"):
        tab.page.keyboard.press(key)
    tab.page.evaluate("""() => {
        window.counted = [];
        const count = document.querySelector("[data-count]");
        const note = () => count.checkVisibility() && counted.push(count.textContent);
        new MutationObserver(note).observe(count, {childList: true});
    }""")
    host.choose("Start")
    reach_boards(tab)
    assert tab.page.evaluate("counted") in (["3", "2", "1"], ["2", "1"], ["1"])
    # The time limit may come before the opening, while the count is still in view.
    expect(tab.page.locator("[data-time-left]")).to_be_visible()
    expect(tab.page.locator("[data-count]")).to_have_text("1")
    for key in ("F2", "n", "p", "Shift+R", "Shift+H"):
        tab.page.keyboard.press(key)
    tab.page.click("#face")
    x, y = mines(tab)[0]
    tab.type_move(f"{x} {y} q")
    tab.shows(x, y, "question")
    assert tab.stored_moves == ["8 8 r", f"{x} {y} q"]
    assert tab.page.url.endswith(tab.url)


def test_a_keyboard_alone_races_and_hears_little(tab, visit):
    rival = visit()
    room_of(rival, tab)
    rival.button("Start").focus()
    rival.follow(lambda: rival.page.keyboard.press("Enter"))
    reach_boards(rival, tab)
    said = tab.page.locator("#room-announcer")
    expect(said).to_have_text("Round 1 is under way")
    tab.page.evaluate("""() => {
        window.heard = [];
        const said = document.getElementById("room-announcer");
        new MutationObserver(() => heard.push(said.textContent)).observe(said, {childList: true});
    }""")

    def hit(cell):
        tab.cell(*cell).focus()
        tab.page.keyboard.press("Enter")
        tab.shows(*cell, "hit")

    first, second, third, *_ = mines(tab)
    hit(first)  # with no move, the race would wait only 30 seconds
    reveal(rival, safe_cells(rival))
    expect(said).to_have_text("Ann has cleared the board.")
    hit(second), hit(third)
    expect(said).to_have_text("Round 1 is over. Place 2 of 2 · 0% · Lost · 3 mines hit · 1 point")
    assert len(tab.page.evaluate("heard")) == 2


def test_two_tabs_go_on_together_and_a_sign_in_in_one_keeps_the_other_playing(tab, visit):
    host = visit()
    tab.expected_failures = ("404",)
    room_of(host, tab)
    other = tab.beside()
    host.choose("Start")
    reach_boards(host, tab, other)
    other.sign_up("racer-in-two-tabs")
    expect(row(host, "racer-in-two-tabs")).to_be_visible()
    expect(row(tab, "racer-in-two-tabs")).to_have_class("playing you")
    reveal(tab, safe_cells(tab)[:1])
    assert tab.page.url.endswith(other.url)


def test_new_terms_reach_those_who_wait_and_those_who_have_played(tab, visit):
    waiting = visit()
    room = room_of(tab, waiting)
    tab.post(room + "terms/", size="expert")
    expect(waiting.cell(30, 16)).to_be_attached()
    tab.choose("Start")
    reach_boards(tab, waiting)
    tab.post(room + "end/"), tab.post(room + "terms/", size="small", rules="classic")
    tab.choose("Next round")
    reach_boards(tab, waiting, number=2)
    expect(waiting.page.locator("#board button")).to_have_count(64)
    waiting.equals_server()


def test_a_player_who_was_offline_catches_up_with_the_next_round(tab, visit):
    host = visit()
    tab.expected_failures = (*BROKEN_REQUESTS, "ERR_INTERNET_DISCONNECTED")
    room = room_of(host, tab)
    tab.page.context.set_offline(True)
    expect(tab.page.locator("#room-error")).to_have_text("No connection. Retrying…")
    for route in ("start/", "end/", "start/"):
        host.post(room + route)
    tab.page.context.set_offline(False)
    reach_boards(tab, number=2)


def test_with_no_socket_a_round_still_begins_and_ends(tab, visit):
    host = visit()
    tab.page.add_init_script("window.WebSocket = class { static OPEN = 1; close() {} }")
    room = room_of(host, tab, kind="co-op")
    host.choose("Start")
    reach_boards(host)
    tab.has_status("playing")
    host.cell(*(mine := mines(host)[0])).click(button="right")
    tab.shows(*mine, "marked")
    host.post(room + "end/")
    expect(tab.page.locator("#room-state")).to_have_text("The board was not finished")


def test_a_removed_player_is_taken_out_of_the_game_and_told(tab, visit):
    host = visit()
    tab.expected_failures = ("404",)
    room = room_of(host, tab, kind="co-op")
    host.choose("Start")
    reach_boards(host, tab)
    host.open(room).choose("Bo")
    host.choose("Remove from the room")
    expect(tab.page.get_by_text("The host has removed you from this room.")).to_be_visible()


def test_the_replay_plays_the_boards_back_together(tab, visit):
    rival = visit()
    room = room_of(tab, rival)
    tab.choose("Start")
    reach_boards(tab, rival)
    reveal(tab, mines(tab)[:1]), reveal(rival, mines(rival)[:2])
    tab.post(room + "end/")
    hits = tab.open(room + "rounds/1/").page.locator(".watched [data-state=hit]")
    expect(hits).to_have_count(3)
    tab.page.locator("#scrubber").press("Home")
    expect(hits).to_have_count(0)
    tab.button("Play").click()
    expect(hits).to_have_count(3)


def test_without_javascript_one_can_join_play_and_reload(tab, visit):
    plain = visit(java_script_enabled=False)
    room = room_of(tab)
    join_by_code(plain, room, "Bo")
    tab.choose("Start")
    plain.choose("See whether it has begun")
    plain.has_status("playing")
    reach_boards(tab)
    plain.follow(plain.cell(*mines(plain)[0]).click)
    reveal(tab, safe_cells(tab))
    plain.page.reload()
    expect(plain.page.locator("#room-rows bdi")).to_have_text(["Ann", "Bo"])
    expect(row(plain, "Ann")).to_have_class("won")
    expect(row(plain, "Bo").locator(".hits b")).to_have_text("1")
