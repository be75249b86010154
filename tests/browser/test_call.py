"""The call in Chromium: from every kind of page to the board, with nothing lost."""

import re
import time
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from games.rooms.models import COUNTDOWN
from tests.browser.inspection import axe_faults
from tests.browser.network import BROKEN_REQUESTS
from tests.browser.rooms import press, reach_boards
from tests.browser.tabs import A_PLUS, DESKTOP, PHONE, SHORT_PHONE, as_chosen
from tests.hosting.rooms import begin_round
from tests.servers import Caller
from tests.visitors import PASSWORD

SIDEWAYS = {**PHONE, "viewport": {"width": 664, "height": 390}}
NO_SOCKET = "window.WebSocket = class { static OPEN = 1; close() {} }"
SET_HIDDEN = """hidden => {
    Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
    document.dispatchEvent(new Event("visibilitychange"));
}"""
LONGER_THAN_LEAVING_MS = 1200  # a page that leaves has done so by then


class Room:
    """Its host is no browser, and does not play."""

    def __init__(self, site):
        self.host = Caller(site)
        self.url = self.host.begin("/rooms/new/", kind="race", size="medium")

    def joined_by(self, tab):
        tab.post(self.url + "join/", nickname="Bo")
        return self

    def do(self, route):
        self.host.begin(self.url + route)

    def board_of(self, tab):
        return tab.page.request.get(self.url + "state.json").json()["game"]


@pytest.fixture
def room(site):
    return Room(site)


def call(tab):
    return tab.page.locator("#call")


def sockets_of(tab):
    opened = []
    tab.page.on("websocket", lambda socket: opened.append(socket))
    return opened


@contextmanager
def comes_to_listen(tab):
    """Waits until a new socket of the tab's has been told what its player has joined."""
    heard = []
    tab.page.on(
        "websocket", lambda socket: socket.on("framereceived", lambda text: heard.append(text))
    )
    yield
    deadline = time.monotonic() + 20
    while not any('data-topics="room:' in each for each in heard):
        assert time.monotonic() < deadline
        tab.page.wait_for_timeout(20)


def listening_on(tab, path):
    with comes_to_listen(tab):
        tab.open(path)
    return tab


def is_taken_to_the_board(tab, room, number=1):
    with tab.page.expect_request(lambda request: request.is_navigation_request()):
        room.do("start/")
        began = time.monotonic()
    assert time.monotonic() - began < COUNTDOWN.total_seconds()
    reach_boards(tab, number=number)
    assert tab.url == room.board_of(tab)
    expect(call(tab)).to_have_count(0)


def is_called_and_stays(tab, room):
    before = tab.page.url
    expect(call(tab).get_by_role("link")).to_have_attribute("href", room.board_of(tab))
    tab.page.wait_for_timeout(LONGER_THAN_LEAVING_MS)
    expect(call(tab)).to_be_in_viewport(ratio=1)
    assert tab.page.url == before


def tap_opens_a_new_tab(tab, room):
    with tab.page.context.expect_page() as opened:
        press(tab, call(tab).get_by_role("link"))
    expect(opened.value).to_have_url(re.compile(room.board_of(tab)))
    opened.value.close()


def test_from_each_kind_of_page_a_player_reaches_the_board_and_loses_nothing(visit, room):
    tab = visit(**SHORT_PHONE)
    room.joined_by(tab)
    lost = tab.imported(moves=f"{A_PLUS}; 3 3 r", rules="classic").url

    # A replay, at another speed and move.
    listening_on(tab, lost + "replay/").page.select_option("#speed", "4")
    tab.page.locator("#scrubber").press("Home")
    is_taken_to_the_board(tab, room)
    earlier = tab.url

    # A review, the big screen, an earlier game, a round's replay, a solo result and the room.
    pages = [lost + "replay/?move=2", room.url + "screen/", earlier, room.url + "rounds/1/"]
    for number, path in enumerate([*pages, lost, room.url], 2):
        tab.open("about:blank"), room.do("end/")
        is_taken_to_the_board(listening_on(tab, path), room, number)

    # Sign-up, with half a name typed.
    tab.open("about:blank"), room.do("end/")
    listening_on(tab, "/accounts/signup/").page.locator("[name=username]").tap()
    tab.page.keyboard.type("Bob")
    room.do("start/")
    is_called_and_stays(tab, room)
    tab.page.keyboard.type("by")
    tap_opens_a_new_tab(tab, room)
    expect(tab.page.locator("[name=username]")).to_have_value("Bobby")

    # A solo game.
    room.do("end/")
    with comes_to_listen(tab):
        solo = tab.imported(moves=A_PLUS).url
    room.do("start/")
    is_called_and_stays(tab, room)
    tab.cell(3, 3).tap()
    call(tab).get_by_role("link").tap()
    reach_boards(tab, number=9)
    tab.open(solo).shows(3, 3, "hit")
    tab.has_status("playing")


def test_back_does_not_bounce_and_a_page_loaded_in_mid_round_only_shows_the_call(tab, room, visit):
    room.joined_by(tab)
    is_taken_to_the_board(listening_on(tab, "/help/"), room)
    tab.page.go_back()
    is_called_and_stays(tab, room)

    elsewhere = visit()
    elsewhere.page.context.add_cookies(tab.page.context.cookies())
    is_called_and_stays(elsewhere.open("/leaderboard/"), room)
    expect(call(elsewhere)).to_contain_text("It has begun")


def change_a_form(tab):
    tab.open("/preferences/").page.locator("[name=sound]").click()


def send_a_wrong_form(tab):
    tab.open("/games/import/").page.fill("[name=text]", "no board")
    tab.follow(tab.page.locator("main form .primary").click)


def begin_an_upload(tab):
    tab.sign_up("called-uploader").open("/replays/").page.route("/replays/", lambda _route: None)
    tab.page.set_input_files("[name=file]", as_chosen(b"slow"))


def mark_the_page(tab):
    tab.open("/help/").page.evaluate("document.querySelector('h1').dataset.stays = ''")


@pytest.mark.parametrize(
    "get_busy",
    [
        change_a_form,
        send_a_wrong_form,
        begin_an_upload,
        mark_the_page,
        pytest.param(lambda tab: tab.open("/learn/numbers/"), id="lesson"),
        pytest.param(lambda tab: tab.open("/analyse/"), id="analysis"),
    ],
)
def test_a_page_with_work_on_it_stays_and_opens_the_board_beside_it(visit, room, get_busy):
    tab = visit(service_workers="block")  # or no route is used
    tab.expected_failures = ("400",)
    room.joined_by(tab)
    with comes_to_listen(tab):
        get_busy(tab)
    room.do("start/")
    is_called_and_stays(tab, room)
    tap_opens_a_new_tab(tab, room)


def test_a_game_that_ends_after_the_call_came_keeps_its_result_in_view(tab, room):
    room.joined_by(tab)
    with comes_to_listen(tab):
        tab.imported(moves=A_PLUS, rules="classic")
    room.do("start/")
    expect(call(tab)).to_be_visible()
    tab.cell(3, 3).click()
    tab.has_status("lost")
    is_called_and_stays(tab, room)


def test_someone_who_has_joined_nothing_gets_no_socket_script_or_poll(tab):
    sockets, requests = sockets_of(tab), []
    tab.page.on("request", lambda request: requests.append(request.url))
    tab.open("/").open("/help/").page.wait_for_timeout(LONGER_THAN_LEAVING_MS)
    assert (sockets, [url for url in requests if "/call" in url]) == ([], [])


def test_each_page_has_one_socket(tab, room):
    room.joined_by(tab)
    game, sockets = tab.imported(moves=A_PLUS).is_live().url, sockets_of(tab)
    for count, path in enumerate(["/", "/help/", game, room.url, room.url + "board/"], 1):
        listening_on(tab, path)
        assert len(sockets) == count, path


def test_with_no_socket_the_page_polls(tab, room):
    tab.page.add_init_script(NO_SOCKET)
    room.joined_by(tab)
    with tab.page.expect_response("**/call/"):
        tab.open("/help/")
    room.do("start/")
    tab.has_status("playing")
    assert tab.page.url.endswith(room.board_of(tab))


def test_a_hidden_tab_goes_when_it_is_looked_at(tab, room):
    room.joined_by(tab)
    listening_on(tab, "/help/").page.evaluate(SET_HIDDEN, True)
    room.do("start/")
    is_called_and_stays(tab, room)
    tab.page.evaluate(SET_HIDDEN, False)
    reach_boards(tab)


def test_an_older_tab_starts_listening_and_stays_while_another_waits_at_the_board(tab, room):
    other = tab.open("/help/").beside()
    with comes_to_listen(tab):
        room.joined_by(other)
        other.open(room.url + "board/")
    room.do("start/")
    reach_boards(other)
    is_called_and_stays(tab, room)
    expect(call(tab)).to_have_css("position", "fixed")
    expect(call(other)).to_have_count(0)


def test_a_page_from_before_joining_listens_when_the_back_button_brings_it(tab, room):
    room.joined_by(tab.open("/help/"))
    listening_on(tab, room.url)
    with comes_to_listen(tab):
        tab.page.go_back()
    is_taken_to_the_board(tab, room)


def test_of_two_watching_tabs_one_goes(tab, room):
    room.joined_by(tab)
    other = listening_on(listening_on(tab, "/help/").beside(), "/leaderboard/")
    with tab.page.context.expect_event(
        "request", lambda each: each.is_navigation_request()
    ) as sent:
        room.do("start/")
    gone, stayed = (tab, other) if sent.value.frame.page == tab.page else (other, tab)
    reach_boards(gone)
    is_called_and_stays(stayed, room)


def test_a_sign_in_in_another_tab_keeps_this_one_listening(tab, room):
    room.joined_by(tab)
    listening_on(tab, "/help/")
    with comes_to_listen(tab):
        tab.sign_up("called-after-sign-up")
    is_taken_to_the_board(tab, room)


@pytest.mark.parametrize("how", ["leaving", "deletion"])
def test_the_call_and_its_socket_go_with_the_player(tab, room, how):
    room.joined_by(tab.sign_up(f"called-until-{how}")).do("start/")
    sockets = sockets_of(tab)
    listening_on(tab.open("/analyse/"), "/analyse/")
    expect(call(tab)).to_be_visible()
    if how == "leaving":
        tab.post(room.url + "leave/")
    else:
        tab.post("/accounts/delete/", password=PASSWORD)
    expect(call(tab)).to_have_count(0)
    deadline = time.monotonic() + 20
    while not sockets[-1].is_closed():
        assert time.monotonic() < deadline
        tab.page.wait_for_timeout(20)


def test_a_page_that_was_offline_at_the_start_goes_once_it_is_back(tab, room):
    tab.expected_failures = BROKEN_REQUESTS
    room.joined_by(tab)
    listening_on(tab, "/help/").page.context.set_offline(True)
    room.do("start/")
    tab.page.wait_for_timeout(1000 * COUNTDOWN.total_seconds())
    expect(call(tab)).to_have_count(0)
    tab.page.context.set_offline(False)
    reach_boards(tab)


def test_without_javascript_a_page_shows_it_and_can_close_it(visit, room):
    plain = visit(java_script_enabled=False)
    room.joined_by(plain).do("start/")
    call(plain.open("/help/")).get_by_role("button", name="Close").click()
    expect(call(plain)).to_be_hidden()
    plain.follow(call(plain.open("/daily/")).get_by_role("link").click)
    assert plain.url == room.board_of(plain)


def test_it_counts_down_is_announced_and_is_put_away_by_keys(tab, room):
    room.joined_by(tab)
    with comes_to_listen(tab):
        mark_the_page(tab)
    room.do("start/")
    expect(tab.page.locator("#call-said[aria-live]")).to_contain_text("Go to the board")
    expect(call(tab).locator("[data-before-start] b")).to_have_text("1")
    expect(call(tab).get_by_text("It has begun")).to_be_visible()
    assert axe_faults(tab.page) == []
    tab.page.keyboard.press("Tab"), tab.page.keyboard.press("Tab")
    expect(call(tab).get_by_role("link")).to_be_focused()
    tab.page.keyboard.press("End")
    expect(tab.page.locator("h1")).not_to_be_in_viewport()
    expect(call(tab)).to_be_in_viewport(ratio=1)
    tab.page.keyboard.press("Escape")
    expect(call(tab)).to_have_count(0)
    expect(call(listening_on(tab, "/leaderboard/"))).to_have_count(0)
    room.do("end/")
    is_taken_to_the_board(tab, room, 2)


@pytest.mark.parametrize("screen", [SHORT_PHONE, SIDEWAYS, DESKTOP], ids=["up", "side", "desk"])
@pytest.mark.parametrize("size", ["small", "expert"])
def test_it_neither_moves_nor_covers_a_board_or_its_bar(visit, room, screen, size):
    tab = visit(language="es", **screen)
    room.joined_by(tab)
    with comes_to_listen(tab):
        tab.new(size)
    parts = [tab.page.locator(each) for each in ("#play", ".bar", ".counters")]
    before = [each.bounding_box() for each in parts]
    room.do("start/")
    expect(call(tab)).to_be_in_viewport(ratio=1)
    assert [each.bounding_box() for each in parts] == before
    ours = call(tab).bounding_box()
    for box in before:
        assert any(
            ours[at] >= box[at] + box[span] or box[at] >= ours[at] + ours[span]
            for at, span in (("x", "width"), ("y", "height"))
        )


def test_it_keeps_off_the_headline_and_the_clock_of_a_hosts_big_screen(tab):
    room = tab.post("/rooms/new/", kind="race", size="medium")
    tab.post(room + "join/", nickname="Ann")
    listening_on(tab, room + "screen/").post(room + "start/")
    expect(call(tab)).to_be_in_viewport(ratio=1)
    state = tab.page.locator("#room .state").bounding_box()
    assert call(tab).bounding_box()["y"] > state["y"] + state["height"]


def test_it_stands_at_the_foot_of_a_phones_front_page(visit, room):
    tab = visit(**SHORT_PHONE)
    room.joined_by(tab)
    is_taken_to_the_board(listening_on(tab, "/help/"), room)
    is_called_and_stays(tab.open("/"), room)
    box = call(tab).bounding_box()
    assert box["y"] + box["height"] == pytest.approx(SHORT_PHONE["viewport"]["height"] - 6, abs=1)


def test_it_keeps_off_a_board_that_is_scrolled_to_the_top(visit, room):
    tab = visit(**SHORT_PHONE)
    room.joined_by(tab)
    board = listening_on(tab, "/").page.locator("#board")
    board.evaluate("board => { board.dataset.stays = ''; board.scrollIntoView(); }")
    room.do("start/")
    expect(call(tab)).to_be_in_viewport(ratio=1)
    box = board.bounding_box()
    assert box["y"] < 10
    assert call(tab).bounding_box()["y"] > box["y"] + box["height"]


def test_a_player_who_is_removed_and_let_back_is_called(tab, room):
    room.joined_by(tab).do("players/2/remove/")
    listening_on(tab, "/help/")
    room.do("players/2/readmit/")
    is_taken_to_the_board(tab, room)


def test_choosing_a_board_in_a_rounds_replay_keeps_nobody_there(site, visit, room):
    tab, rival = visit(**SHORT_PHONE), Caller(site)
    rival.begin(room.joined_by(tab).url + "join/", nickname="Cy")
    rival.begin(begin_round(room.host, rival, room.url) + "moves/", moves="1 1 s")
    tab.post(room.board_of(tab) + "moves/", moves="1 1 s")
    room.do("end/")
    listening_on(tab, room.url + "rounds/1/").page.get_by_role("radio", name="Cy").tap()
    is_taken_to_the_board(tab, room, number=2)


def test_waiting_at_one_rooms_blank_board_is_no_reason_to_miss_anothers_round(site, tab, room):
    other = Room(site).joined_by(tab)
    room.joined_by(tab)
    listening_on(tab, other.url + "board/")
    is_taken_to_the_board(tab, room)


def test_a_double_tap_on_the_call_opens_one_tab(tab, room):
    room.joined_by(tab)
    listening_on(tab, "/accounts/signup/").page.locator("[name=username]").fill("Half")
    room.do("start/")
    call(tab).get_by_role("link").dblclick(delay=50)
    tab.page.wait_for_timeout(LONGER_THAN_LEAVING_MS)
    assert len(tab.page.context.pages) == 2


def test_a_tab_does_not_follow_the_call_of_an_account_that_has_just_signed_out(tab, room):
    room.joined_by(tab.sign_up("signs-out-elsewhere"))
    listening_on(tab, "/help/")
    tab.page.context.clear_cookies(name="sessionid")  # which the open socket cannot know
    with tab.page.expect_response("**/call/"):
        room.do("start/")
    tab.page.wait_for_timeout(LONGER_THAN_LEAVING_MS)
    assert tab.page.url.endswith("/help/")
