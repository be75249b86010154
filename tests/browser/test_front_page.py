"""The front page becomes the first game's page, with no page load and no cell moved."""

import time

import pytest
from playwright.sync_api import expect

from tests.browser.fingers import Fingers
from tests.browser.network import BROKEN_REQUESTS
from tests.browser.tabs import DESKTOP, LANDSCAPE, NARROW_PHONE, SHORT_PHONE
from tests.views.reading import game_ids

WIDE = {"viewport": {"width": 1920, "height": 1080}}


def at_front(tab):
    tab.page.goto("/")
    expect(tab.page.locator("#game")).to_have_attribute("data-ready", "")
    tab.page.evaluate("self.neverLoadedAgain = true")
    return tab


def begun(tab):
    tab.page.wait_for_url("**/games/*/")
    tab.url = tab.page.locator("#game").get_attribute("data-url")
    assert tab.page.evaluate("self.neverLoadedAgain")
    return tab


def games_of(tab):
    return game_ids(tab.page.request.get("/games/").text())


def a_mine(tab):
    return tab.layout.grid.point(tab.layout.mines[0])


@pytest.mark.parametrize("size", ["small", "expert"])
@pytest.mark.parametrize("screen", [DESKTOP, WIDE, SHORT_PHONE, NARROW_PHONE, LANDSCAPE])
def test_the_first_reveal_moves_no_cell_and_leaves_the_games_own_page(visit, screen, size):
    tab = visit(**screen)
    tab.post("/games/new/", size=size)
    before = at_front(tab).cell(3, 3).bounding_box()
    tab.cell(3, 3).click()
    begun(tab).shows(3, 3, "0")
    assert tab.cell(3, 3).bounding_box() == before
    expect(tab.button("Hint")).to_be_in_viewport(ratio=1)
    tab.page.reload()
    assert tab.cell(3, 3).bounding_box() == before


def test_nor_does_it_on_a_page_that_was_scrolled(visit):
    phone = at_front(visit(**SHORT_PHONE))
    phone.page.evaluate("scrollTo(0, 90)")
    phone.page.wait_for_timeout(300)  # a touch during a scroll only stops it
    before = phone.cell(4, 6).bounding_box()
    phone.page.touchscreen.tap(*phone.centre(4, 6))
    begun(phone).shows(4, 6, "0")
    assert (phone.page.evaluate("scrollY"), phone.cell(4, 6).bounding_box()) == (90, before)
    Fingers(phone).touch(phone.centre(4, 4)).slide((0, 200)).lift()
    expect(phone.page.locator("#clock")).to_be_in_viewport(ratio=1)


def choice(tab, name):
    return tab.page.get_by_role("radio", name=name, exact=True)


@pytest.mark.parametrize(
    ("kind", "title", "line"),
    [
        ("Ordinary", "Medium", "you may have to guess"),
        ("Fair", "Medium fair", "you are always right"),
        ("No-guess", "Medium no-guess", "Logic alone clears it"),
    ],
)
def test_a_first_board_is_no_guess_and_one_tap_chooses_a_kind_that_is_remembered(
    visit, kind, title, line
):
    phone = at_front(visit(**SHORT_PHONE))
    expect(choice(phone, "No-guess")).to_be_checked()
    choice(phone, kind).tap()
    expect(phone.page.get_by_text(line)).to_be_visible()
    expect(choice(phone, "Deep")).to_be_visible(visible=kind == "No-guess")
    phone.page.reload()
    phone.choose("Medium")
    expect(choice(phone, kind)).to_be_checked()
    phone.cell(4, 4).click()
    expect(phone.page).to_have_title(f"{title} · Minesweeper")
    expect(choice(at_front(phone), kind)).to_be_checked()


@pytest.mark.parametrize("has_scripts", [True, False])
def test_one_tap_chooses_a_level_that_is_remembered(visit, has_scripts):
    tab = visit(java_script_enabled=has_scripts).open("/?size=medium")
    choice(tab, "Patterns").click()
    expect(tab.page.get_by_text("compare two numbers")).to_be_visible()
    tab.cell(4, 4).click()
    expect(tab.page.locator("#heading")).to_contain_text("Logic: Patterns")
    expect(choice(tab.open("/"), "Patterns")).to_be_checked()


def test_clicks_made_before_the_opening_arrives_reach_the_one_new_game(far_tab, network):
    far_tab.post("/games/new/", size="expert")
    before = games_of(far_tab)
    network.latency, network.delays_forms = 0.6, True
    at_front(far_tab).cell(4, 4).dblclick()
    far_tab.cell(30, 16).click(button="right")
    begun(far_tab).shows(4, 4, "0")
    expect(far_tab.page.locator("#game")).to_have_attribute("data-version", "2")
    assert far_tab.stored_moves == ["4 4 r", "30 16 s"]
    assert set(games_of(far_tab)) - set(before) == {far_tab.url.split("/")[2]}


def test_nothing_but_a_reveal_makes_a_game(tab):
    at_front(tab).cell(2, 2).click(button="right")
    for key in ("F2", "n", "p", "t", "m"):
        tab.page.keyboard.press(key)
    expect(tab.page.locator("#welcome")).to_be_attached()
    tab.shows(2, 2, "covered")
    assert games_of(tab) == []


def test_the_game_then_has_its_socket_its_controls_and_a_way_back(tab):
    tab.post("/games/new/", size="expert")
    at_front(tab).cell(4, 4).click()
    begun(tab).is_live()
    x, y = a_mine(tab)
    tab.post(tab.url + "moves/", moves=f"{x} {y} m")
    tab.shows(x, y, "marked")
    tab.page.keyboard.press("p")
    tab.has_status("paused")
    expect(tab.page.locator(".who")).to_have_attribute("href", f"/accounts/login/?next={tab.url}")
    tab.page.go_back()
    expect(tab.page.get_by_role("button", name="Continue")).to_be_visible()
    tab.page.go_forward()
    tab.has_status("paused")


def test_a_first_reveal_offline_waits_for_the_network(tab):
    tab.expected_failures = BROKEN_REQUESTS
    at_front(tab).page.context.set_offline(True)
    tab.cell(4, 4).click()
    expect(tab.page.locator("#notice")).to_contain_text("No connection")
    tab.page.context.set_offline(False)
    begun(tab).shows(4, 4, "0")


def test_a_first_reveal_whose_answer_is_lost_makes_one_game(tab):
    def lose_answer(route):
        route.fetch()
        route.abort()

    tab.expected_failures = BROKEN_REQUESTS
    tab.page.goto("/?size=expert")
    tab.page.route("**/games/new/", lose_answer, times=2)
    expect(tab.page.locator("#game")).to_have_attribute("data-ready", "")
    tab.cell(4, 4).click()
    tab.shows(4, 4, "0")
    assert len(games_of(tab)) == 1


def test_keys_are_the_pages_until_a_cell_has_the_focus(tab):
    page = at_front(tab).page
    page.keyboard.press("Tab")
    expect(page.locator(".skip")).to_be_focused()
    page.locator(".ways a").first.focus()
    tab.cell(3, 3).hover()
    tab.follow(lambda: page.keyboard.press("Enter"))
    assert (page.url.endswith("/daily/"), games_of(tab)) == (True, [])


def test_focus_mode_leaves_the_front_page_its_header(tab):
    at_front(tab.prefer(focus_mode="on"))
    expect(tab.page.locator(".masthead")).to_have_css("opacity", "1")


def test_a_run_of_taps_on_an_arrow_plays_no_cell_when_the_arrow_has_gone(visit):
    phone = visit(**SHORT_PHONE).new("expert")
    box = phone.page.locator("[data-pan=right]").bounding_box()
    phone.page.clock.install()
    phone.page.clock.pause_at(phone.page.evaluate("Date.now()") / 1000 + 5)
    for _ in range(8):
        phone.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        time.sleep(0.3)  # the board slides in real time
        phone.page.clock.run_for(400)
    expect(phone.page.locator("[data-pan=right]")).to_be_hidden()
    assert phone.moves_made() == []


def test_a_first_reveal_that_is_refused_leads_back_with_the_reason(tab):
    tab.expected_failures = ["409"]
    at_front(tab).page.route(
        "**/games/new/",
        lambda route: route.fulfill(status=409, content_type="text/plain", body="No."),
    )
    tab.cell(4, 4).click()
    expect(tab.page.locator("#front-notice")).to_have_text("No.")


def test_the_main_menu_closes_without_playing_the_cell_under_the_press(visit):
    phone = at_front(visit(**SHORT_PHONE))
    phone.page.get_by_title("Main menu").tap()
    expect(phone.page.get_by_role("link", name="Lessons").first).to_be_visible()
    phone.page.touchscreen.tap(4, 300)
    expect(phone.page.locator("#main-menu")).not_to_have_attribute("open", "")
    assert games_of(phone) == []


@pytest.mark.parametrize("page", ["front", "game"])
def test_the_main_menu_signs_out_from_a_page_with_a_board(tab, page):
    tab.sign_up(f"leaves-the-{page}")
    at_front(tab) if page == "front" else tab.new()
    tab.page.get_by_title("Main menu").click()
    tab.follow(tab.page.locator("#main-menu").get_by_role("button", name="Quit").click)
    expect(tab.page.locator(".who")).to_have_text("Sign in")


def test_a_message_is_not_shown_again_in_the_game(tab):
    message = at_front(tab.prefer()).page.get_by_text("Your preferences are saved.")
    expect(message).to_be_visible()
    tab.cell(4, 4).click()
    begun(tab)
    expect(message).to_have_count(0)
