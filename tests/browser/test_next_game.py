"""Next game happens in place: at once, with no page load, and with no click lost."""

from itertools import repeat

import pytest
from playwright.sync_api import expect

from tests.browser.network import DROP_REPLY, DROP_REQUEST
from tests.browser.tabs import A_PLUS
from tests.views.reading import game_ids

GAMES = 20


def listed(tab, path):
    return game_ids(tab.page.request.get(path).text())


def status_of(tab, url):
    return tab.page.request.get(url + "score.json").json()["status"]


@pytest.mark.parametrize("sockets", [True, False], ids=["socket", "requests"])
def test_twenty_games_by_f2_at_80_ms_lose_no_click_and_leave_load_clean(far_tab, network, sockets):
    network.latency, network.passes_sockets = 0.08, sockets
    page = far_tab.new("medium").page
    page.evaluate("self.neverLoadedAgain = history.length")
    cells = [(1 + turn % 16, 1 + turn // 16) for turn in range(GAMES)]
    places = [far_tab.centre(*cell) for cell in cells]
    for turn, place in enumerate(places):
        page.mouse.click(*place)
        if turn % 2:  # every other game is left before even its first click is answered
            far_tab.shows(*cells[turn], "0")
        page.keyboard.press("F2")
    page.mouse.click(*places[0], button="right")
    expect(page.locator("#session dd").first).to_have_text(str(GAMES))

    assert page.evaluate("self.neverLoadedAgain === history.length")
    history = listed(far_tab, "/games/history/?sort=ended")
    moves = [far_tab.stored_moves for far_tab.url in (f"/games/{game}/" for game in history)]
    assert moves == [[f"{x} {y} r"] for x, y in cells]
    far_tab.url = page.locator("#game").get_attribute("data-url")
    assert page.url.endswith(far_tab.url)
    expect(page.locator("#game")).to_have_attribute("data-version", "1")
    page.keyboard.press("F2")  # it has no reveal, so it is used again
    expect(page.locator("#game")).to_have_attribute("data-version", "2")
    assert listed(far_tab, "/games/") == []


def test_the_board_is_blank_in_the_same_frame(tab):
    tab.imported(moves=f"{A_PLUS}; 4 6 m; 3 3 r; 1 6 r; 7 6 r")
    seen = tab.page.evaluate(
        """() => {
            document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "F2", bubbles: true}));
            const [left, time] = ["mines-left", "clock"].map(id => document.getElementById(id));
            const count = (selector) => document.querySelectorAll(selector).length;
            const covered = count("#board [data-state=covered]");
            return [covered, count(".spent"), left.textContent, time.textContent, outcome.hidden];
        }"""
    )
    assert seen == [64, 0, "11", "0:00", True]


def test_every_control_serves_the_next_game(tab):
    old = tab.begin("/daily/").url
    tab.page.keyboard.press("F2")
    tab.goes_on_in_place().button("Hint").click()
    expect(tab.page.locator("#hint")).to_contain_text("first reveal is safe")
    expect(tab.page).to_have_title("Medium no-guess · Minesweeper")
    html = tab.page.content()
    assert (old in html, "Start Over" in html, status_of(tab, old)) == (False, True, "playing")
    tab.post(tab.url + "moves/", moves="3 3 m")
    tab.shows(3, 3, "marked")
    tab.post(old + "moves/", moves="1 1 q; 16 16 q")
    assert tab.moves_made() == ["3 3 m"]
    tab.equals_server()


def test_n_asks_first_when_a_game_is_under_way(tab):
    old, keys = tab.imported(moves=A_PLUS).url, tab.page.keyboard
    keys.press("n")
    expect(tab.page.get_by_role("dialog")).to_contain_text("counts as a loss")
    keys.press("Space")  # as whoever meant M would press next
    expect(tab.page.get_by_role("dialog")).to_be_hidden()
    assert tab.moves_made() == [A_PLUS]
    tab.cell(1, 1).press("n")
    tab.button("Next game").click()
    tab.goes_on_in_place()
    assert status_of(tab, old) == "given-up"


def test_in_mark_mode_the_next_games_first_tap_reveals_and_the_second_marks(phone):
    phone.new("medium", "8 8 r").page.get_by_label("Mark", exact=True).tap()
    phone.button("New game like this one").tap()
    phone.cell(1, 1).tap()
    phone.goes_on_in_place().shows(1, 1, "0")
    mine = phone.layout.grid.point(phone.layout.mines[-1])
    phone.cell(*mine).tap()
    phone.shows(*mine, "marked")


@pytest.mark.parametrize("fault", [DROP_REQUEST, DROP_REPLY, 503])
def test_a_next_game_that_meets_an_outage_keeps_its_first_click(far_tab, network, fault):
    old = far_tab.imported(moves=A_PLUS).is_live().url
    network.faults = repeat(fault)
    far_tab.page.keyboard.press("F2")
    far_tab.cell(3, 3).click()
    expect(far_tab.page.locator("#notice")).to_contain_text("Your moves are kept")
    far_tab.shows(8, 1, "covered")
    network.faults = iter(())
    far_tab.goes_on_in_place().shows(3, 3, "0")
    assert far_tab.stored_moves == ["3 3 r"]
    assert listed(far_tab, "/games/history/")[-1:] == [old.split("/")[2]]


def ask_for_a_next_game_that_does_not_come(tab, network):
    old = tab.imported(moves=A_PLUS).url
    network.faults = repeat(DROP_REQUEST)
    tab.page.keyboard.press("F2")
    tab.cell(3, 3).click()
    expect(tab.page.locator("#notice")).to_contain_text("Your moves are kept")
    return old


def test_clicks_for_a_next_game_that_has_not_come_outlast_a_reload(far_tab, network):
    old = ask_for_a_next_game_that_does_not_come(far_tab, network)
    far_tab.page.reload()
    far_tab.shows(8, 1, "covered")
    assert far_tab.stored_moves == [A_PLUS]
    network.faults = iter(())
    far_tab.goes_on_in_place().shows(3, 3, "0")
    assert (far_tab.stored_moves, status_of(far_tab, old)) == (["3 3 r"], "given-up")
    far_tab.page.wait_for_function("() => localStorage.length === 0")


def test_they_do_not_give_up_a_game_that_was_played_on_since(far_tab, network):
    old = ask_for_a_next_game_that_does_not_come(far_tab, network)
    far_tab.page.goto("/help/")
    network.faults = iter(())
    far_tab.post(old + "moves/", moves="4 6 m")
    assert far_tab.open(old).moves_made() == [A_PLUS, "4 6 m"]
    far_tab.has_status("playing")


def test_f2_on_a_game_that_was_deleted_gives_a_new_one(tab):
    tab.expected_failures = ["404", "htmx:", "Response Status Error"]
    tab.imported(moves=A_PLUS).is_live().post(tab.url + "delete/")
    expect(tab.page.locator("#notice")).to_contain_text("no such game")
    tab.page.keyboard.press("F2")
    tab.goes_on_in_place().cell(3, 3).click()
    tab.shows(3, 3, "0")
    expect(tab.page.locator("#notice")).to_be_empty()


def test_a_late_hint_is_not_drawn_on_the_next_game(tab):
    held = []
    tab.imported(moves=A_PLUS).page.route("**/hint/", lambda r: held.append((r, r.fetch())))
    tab.button("Hint").click()
    expect(tab.page.locator("#game")).to_have_attribute("data-version", "2")
    while not held:
        tab.page.wait_for_timeout(20)
    tab.page.keyboard.press("F2")
    tab.goes_on_in_place()
    with tab.page.expect_response("**/hint/"):
        held[0][0].fulfill(response=held[0][1])
    assert tab.moves_made() == []
    expect(tab.page.locator("#hint")).to_be_hidden()
    tab.equals_server()


def test_another_tab_sees_the_old_game_given_up_and_a_paused_page_goes_on_too(tab):
    other = tab.imported(moves=A_PLUS).beside().is_live()
    tab.page.keyboard.press("F2")
    other.has_status("given-up")
    tab.goes_on_in_place().cell(4, 4).click()
    tab.button("Pause").click()
    tab.has_status("paused")
    paused = tab.url
    tab.page.keyboard.press("F2")
    tab.goes_on_in_place().has_status("ready")
    expect(tab.button("Pause")).to_be_enabled()
    assert status_of(tab, paused) == "given-up"
