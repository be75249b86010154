"""Presses and keys that the player did not mean as a move, or meant for another cell."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.fingers import Fingers
from tests.browser.tabs import A_PLUS, DESKTOP, LANDSCAPE, NARROW_PHONE, SHORT_PHONE
from tests.hosting.playing import eventually

SCREENS = {"320": NARROW_PHONE, "390": SHORT_PHONE, "1280": DESKTOP, "landscape": LANDSCAPE}
CONTROLS = "#game :is(button, a, summary, label, #backdrop):not([data-state]):not([hidden])"
NAME = "c => c.id || c.dataset.pan || c.ariaLabel || c.textContent.trim()"
# So wide that it pans on every phone, and with covered cells all over it.
WIDE = " ".join(["*." * 15, "." * 30] * 8)
BETWEEN_TAPS_MS = 150


def stop_the_date(tab):
    """So that a second press is soon after the first, however slow the machine is."""
    tab.page.add_init_script("Date.now = () => 2e12")


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def press_twice(tab, spot, is_touch):
    """The second press waits for any page that the first one loads, as on a fast connection."""
    page, loading = tab.page, set()
    press = page.touchscreen.tap if is_touch else page.mouse.click
    listeners = {
        "request": lambda request: request.is_navigation_request() and loading.add(request),
        "requestfinished": lambda request: loading.discard(request),
        "requestfailed": lambda request: loading.discard(request),
    }
    for event, listener in listeners.items():
        page.on(event, listener)
    for pause in (BETWEEN_TAPS_MS, BETWEEN_TAPS_MS / 2):
        press(*spot)
        page.wait_for_timeout(pause)
        # Playwright waits for ever for a tap that it sends while one page replaces another.
        eventually(lambda: not loading or page.wait_for_timeout(20))
        page.wait_for_load_state()
    for event, listener in listeners.items():
        page.remove_listener(event, listener)


def reachable(tab):
    """The places in `CONTROLS` of those that a finger can reach."""
    return tab.page.locator(CONTROLS).evaluate_all(
        """all => all.flatMap((control, place) => {
            const {x, y, width, height} = control.getBoundingClientRect();
            return control.contains(document.elementFromPoint(x + width / 2, y + height / 2))
                ? [place] : [];
        })"""
    )


def playing(tab):
    tab.imported(WIDE, "2 2 r")


def with_a_hint(tab):
    tab.imported(WIDE, "2 2 r").button("Hint").click()
    expect(tab.page.locator("#hint")).to_be_visible()


def in_the_menu(tab):
    playing(tab)
    tab.page.keyboard.press("t")


def saving(tab):
    in_the_menu(tab)
    tab.page.locator("#menu summary").press("Enter")


def paused(tab):
    playing(tab)
    tab.pause_from_elsewhere()


def asked(tab):
    playing(tab)
    tab.page.keyboard.press("n")


def lost(tab):
    tab.imported(WIDE, "2 2 r; 1 1 r", rules="classic")


@pytest.mark.parametrize("screen", SCREENS.values(), ids=SCREENS)
def test_no_control_pressed_twice_on_one_spot_plays_a_cell(visit, screen):
    tab, tried = visit(reduced_motion="reduce", **screen), set()
    tab.expected_failures = ["409", "htmx:"]
    stop_the_date(tab)
    for set_up in (playing, with_a_hint, in_the_menu, saving, paused, asked, lost):
        set_up(tab)
        controls = tab.is_drawn().page.locator(CONTROLS)
        named = {controls.nth(place).evaluate(NAME): place for place in reachable(tab)}
        for name in sorted(named.keys() - tried):
            set_up(tab)
            before = tab.is_drawn().moves_in_all_games
            press_twice(tab, middle(controls.nth(named[name])), "has_touch" in screen)
            expect(tab.page.locator("[data-pending]")).to_have_count(0)
            assert tab.moves_in_all_games == before, name
        tried |= named.keys()
    wanted = {"face", "hint-button", "close-hint", "zoom-in", "Play", "Save game", "Next game"}
    assert wanted | {"New game", "to-board"} <= tried
    assert len(tried) >= 20


@pytest.mark.parametrize("size", ["small", "medium", "expert"])
@pytest.mark.parametrize("screen", SCREENS.values(), ids=SCREENS)
def test_the_bar_and_the_face_never_move(visit, screen, size):
    tab = visit(**screen).new(size, rules="classic", start="no-guess")

    tab.expected_failures = ["409", "htmx:"]  # the win can overtake a request for the risks

    def places():
        return tab.page.evaluate(
            """[...document.querySelectorAll(".bar button, .bar label, #face")]
                .map(control => JSON.stringify(control.getBoundingClientRect()))"""
        )

    before = places()
    for name in [*["Smaller cells"] * 2, *["Larger cells"] * 6, "Hint", "Risks"]:
        tab.button(name).click()
        assert places() == before, name
    expect(tab.page.locator("#risks")).to_be_visible()
    assert places() == before
    tab.post(tab.url + "moves/", moves="4 4 r")
    tab.win()
    assert places() == before


@pytest.mark.parametrize("page", ["paused", "Load", "front", "replay"])
def test_the_second_click_on_a_button_that_leads_to_a_board_reveals_nothing(visit, page):
    tab = visit(**SHORT_PHONE)
    stop_the_date(tab)
    (lost if page == "replay" else paused)(tab)
    path = {"paused": tab.url, "Load": "/games/", "front": "/", "replay": tab.url + "replay/"}
    tab.page.goto(path[page])
    button = tab.page.locator("main button").filter(has_text=re.compile("Play$|Continue|Try again"))
    button = button.filter(visible=True).last
    button.evaluate("button => button.scrollIntoView({block: 'center'})")
    spot = middle(button)
    tab.page.touchscreen.tap(*spot)
    expect(tab.page.locator("[data-ready][data-status=playing] #board")).to_be_visible()
    tab.url = urlsplit(tab.page.url).path
    assert tab.page.evaluate("([x, y]) => document.elementFromPoint(x, y).role", spot) == "gridcell"
    tab.page.touchscreen.tap(*spot)
    assert tab.moves_made() == ["2 2 r"]


@pytest.mark.parametrize("key", ["Enter", "Space"])
@pytest.mark.parametrize(("set_up", "name"), [(paused, "Play"), (playing, "Hint")])
def test_a_key_pressed_twice_on_a_button_reveals_nothing(tab, set_up, name, key):
    stop_the_date(tab)
    set_up(tab)
    tab.button(name).press(key)
    expect(tab.page.locator("[data-ready] #board :focus")).to_have_count(1)
    tab.page.keyboard.press(key)
    assert tab.moves_made() == ["2 2 r"]
    for meant in ("Home", key):
        tab.page.keyboard.press(meant)
    assert len(tab.moves_made()) == 2


def test_a_tap_made_before_the_board_was_first_drawn_reveals_nothing(phone):
    """A phone reports such a tap at the wrong place, as the new page has no scale yet."""
    stop_the_date(phone)
    paused(phone)
    phone.page.add_init_script(
        """const finger = {pointerType: "touch", isPrimary: true, bubbles: true};
        Object.assign(finger, {clientX: 25, clientY: 75});
        const tap = ["pointerdown", "pointerup"].map(type => new PointerEvent(type, finger));
        onload = () => tap.forEach(event => document.getElementById("c-1-1")?.dispatchEvent(event));
        """
    )
    phone.page.goto("/games/")
    phone.follow(phone.button("Continue").tap)
    assert phone.moves_made() == ["2 2 r"]


@pytest.mark.parametrize("gap_ms", [0, 60, 250])
def test_a_double_click_on_start_over_makes_one_game(tab, gap_ms):
    tab.imported(moves=A_PLUS).open_menu()
    spot, board = middle(tab.page.locator("#start-over button")), tab.url
    tab.follow(lambda: tab.page.mouse.dblclick(*spot, delay=gap_ms / 2))
    tab.page.wait_for_load_state()
    assert (tab.url != board, tab.games_on_this_board) == (True, 2)


def test_a_touch_that_stops_a_sliding_board_makes_no_move(phone):
    phone.imported(WIDE, "2 2 r")
    spot = phone.centre(5, 8)
    phone.page.evaluate("() => { self.slide = setInterval(() => { play.scrollLeft += 1 }, 5) }")
    phone.page.wait_for_function("() => play.scrollLeft > 5")
    Fingers(phone).touch(spot).hold(100).lift()
    phone.page.evaluate("clearInterval(slide)")
    assert phone.moves_made() == ["2 2 r"]


def test_a_touch_that_stops_a_sliding_page_makes_no_move(phone):
    """The page cannot be scrolled, but a browser can still slide it, as under a keyboard."""
    phone.imported(moves=A_PLUS)
    slide = "document.dispatchEvent(new Event('scroll'))"
    phone.page.evaluate(f"() => addEventListener('pointerdown', () => {slide}, true)")
    phone.cell(3, 3).tap()
    assert phone.moves_made() == [A_PLUS]


def test_keys_act_on_the_cell_under_the_pointer(tab):
    tab.imported().cell(8, 1).click()
    tab.cell(3, 3).click(button="right")
    for cell, key in [((1, 6), "f"), ((3, 4), "Space")]:
        tab.cell(*cell).hover()
        tab.page.keyboard.press(key)
    assert tab.moves_made() == [A_PLUS, "3 3 s", "1 6 s", "3 4 r"]


def test_keys_act_on_the_ring_if_that_moved_last_and_on_nothing_that_is_not_shown(tab):
    keys = tab.imported(moves=A_PLUS).page.keyboard
    tab.cell(3, 3).click(button="right")
    tab.cell(1, 6).hover()
    keys.press("ArrowDown")
    keys.press("Enter")
    tab.cell(7, 7).hover()
    expect(tab.cell(3, 4)).to_have_css("outline-style", "none")
    tab.page.mouse.move(5, 400)
    keys.press("Space")  # it only brings the ring back
    expect(tab.cell(3, 4)).to_have_css("outline-style", "solid")
    assert tab.moves_made() == [A_PLUS, "3 3 s", "3 4 r"]


def test_space_over_a_cell_does_not_press_the_button_that_was_clicked_last(tab):
    tab.imported(moves=A_PLUS).button("Smaller cells").click()
    size = tab.cell(1, 1).bounding_box()["width"]
    tab.cell(3, 4).hover()
    tab.page.keyboard.press("Space")
    assert tab.moves_made() == [A_PLUS, "3 4 r"]
    assert tab.cell(1, 1).bounding_box()["width"] == size


def pen_with_its_barrel_button(tab):
    x, y = tab.centre(3, 3)
    pen = {"x": x, "y": y, "pointerType": "pen", "button": "right", "clickCount": 1}
    screen = tab.page.context.new_cdp_session(tab.page)
    screen.send("Input.dispatchMouseEvent", {"type": "mousePressed", "buttons": 2, **pen})
    screen.send("Input.dispatchMouseEvent", {"type": "mouseReleased", "buttons": 0, **pen})


def command_click(tab):
    tab.cell(3, 3).click(modifiers=["Meta"])


def f_on_a_russian_layout(tab):
    tab.cell(3, 3).hover()
    key = {"type": "keyDown", "key": "а", "code": "KeyF"}
    tab.page.context.new_cdp_session(tab.page).send("Input.dispatchKeyEvent", key)


@pytest.mark.parametrize("mark", [pen_with_its_barrel_button, command_click, f_on_a_russian_layout])
def test_the_other_ways_to_mark(tab, mark):
    mark(tab.imported(moves=A_PLUS))
    assert tab.moves_made() == [A_PLUS, "3 3 s"]


def test_a_board_that_is_scrolled_under_a_held_button_is_not_played(tab):
    tab.prefer(cell_size="large").imported(WIDE, "2 2 r").cell(4, 4).hover()
    tab.page.mouse.down()
    tab.page.mouse.wheel(44, 44)
    tab.page.wait_for_function("() => play.scrollLeft > 0")
    tab.page.mouse.up()
    assert tab.moves_made() == ["2 2 r"]
