"""The game's screen fits phones, upright and on their side, and stays as the player left it."""

import re
from itertools import product

import pytest
from playwright.sync_api import expect

from tests.boards import A
from tests.browser.conftest import LOCALES
from tests.browser.fingers import Fingers
from tests.browser.inspection import fit_faults
from tests.browser.tabs import A_PLUS, DESKTOP, LANDSCAPE, NARROW_PHONE, SHORT_PHONE

PHONES = {"320": NARROW_PHONE, "390": SHORT_PHONE, "landscape": LANDSCAPE}

# Those of the elements whose four corners are not all on the screen, with nothing over them.
# Text that wraps has four corners on each line.
OUT_OF_SIGHT = """all => all.filter(element => {
    const corners = [...element.getClientRects()].flatMap(({left, top, right, bottom}) =>
        [left + 3, right - 3].flatMap(x => [[x, top + 3], [x, bottom - 3]]));
    const isSeen = corner => element.contains(document.elementFromPoint(...corner));
    return !corners.length || !corners.every(isSeen);
}).map(element => element.id || element.textContent)"""


def out_of_sight(tab, selector):
    found = tab.page.locator(selector)
    assert found.count(), selector
    return found.evaluate_all(OUT_OF_SIGHT)


def follow_hint_in_view(phone):
    expect(phone.page.locator("#hint")).to_be_visible()
    for stage in range(phone.page.locator("#hint li").count()):
        if stage:
            phone.button("Next step").tap()
        assert out_of_sight(phone, "#hint ol, #hint button:visible, #board [data-hint]") == []
        expect(phone.page.locator(".shown")).to_be_in_viewport(ratio=0.5)


def page_scrolls(tab):
    return tab.page.evaluate(
        """() => {
            scrollBy(50, 50);
            const {scrollWidth, scrollHeight} = document.documentElement;
            const moved = scrollX + scrollY + document.body.scrollTop;
            return moved > 0 || scrollWidth > innerWidth || scrollHeight > innerHeight;
        }"""
    )


def cell_size(tab):
    return tab.cell(1, 1).bounding_box()["width"]


def more_towards(tab, sides):
    expect(tab.page.locator(".edges")).to_have_attribute("data-more", sides)
    expect(tab.page.locator(".edges button").filter(visible=True)).to_have_count(len(sides.split()))


@pytest.mark.parametrize("screen", PHONES.values(), ids=PHONES)
def test_small_medium_and_the_daily_fit_whole_with_the_counters_and_the_bar(visit, screen):
    phone = visit(**screen)
    for begin in (phone.new, lambda: phone.new("medium"), lambda: phone.begin("/daily/")):
        begin()
        assert out_of_sight(phone, "#board button, .counter") == []
        for name in ("Hint", "Smaller cells", "Larger cells", "Menu"):
            expect(phone.button(name)).to_be_in_viewport(ratio=1)
        more_towards(phone, "")
        assert not page_scrolls(phone)


def test_a_medium_no_guess_game_is_won_by_hints_with_words_and_cells_in_view(visit):
    phone = visit(**SHORT_PHONE).prefer(hold_ms=1000).new("medium", start="no-guess")
    game, target = phone.page.locator("#game"), phone.page.locator("[data-hint=safe]")
    while game.get_attribute("data-status") != "won":
        phone.button("Hint").tap()
        follow_hint_in_view(phone)
        expect(target).to_be_visible()
        assert not page_scrolls(phone)
        phone.page.touchscreen.tap(*phone.centre(*map(int, target.get_attribute("value").split())))
        expect(target).to_have_count(0)
    expect(phone.page.locator("#health")).to_have_accessible_name("Health: 3 of 3")
    expect(phone.button("New game")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("screen", [SHORT_PHONE, LANDSCAPE], ids=["390", "landscape"])
def test_a_hint_far_off_on_a_large_board_is_brought_into_view(visit, screen):
    drawing = " ".join(["*" * 30] * 13 + ["*" * 27 + ".*."] + ["*" * 27 + "..."] * 2)
    phone = visit(**screen).imported(drawing.replace("*", ".", 1), "30 16 r", rules="classic")
    phone.page.evaluate("play.scrollTo(0, 0)")
    phone.button("Hint").tap()
    follow_hint_in_view(phone)
    phone.post(phone.url + "moves/", moves="27 16 r")
    phone.has_status("lost")
    assert out_of_sight(phone, "#c-27-16, #outcome .actions > *") == []


def test_an_expert_board_has_a_cue_for_what_is_off_screen_and_turns_to_portrait(visit):
    phone = visit(**SHORT_PHONE).new("expert")
    more_towards(phone, "right")
    Fingers(phone).touch(phone.centre(10, 8)).slide((-150, 0)).hold(200).lift()
    more_towards(phone, "left right")
    phone.button("Turn").tap()
    more_towards(phone, "up down")
    assert out_of_sight(phone, "#c-8-1, #c-8-16, #c-22-16") == []
    phone.cell(12, 14).tap()
    phone.page.keyboard.press("ArrowDown")  # as the screen shows it
    expect(phone.cell(13, 14)).to_be_focused()
    assert phone.moves_made() == ["12 14 r"]
    expect(phone.new("expert").button("Turn")).to_have_attribute("aria-pressed", "true")


def test_an_expert_board_on_its_side_shows_every_row_and_no_words_over_cells(visit):
    phone = visit(**LANDSCAPE).new("expert")
    phone.expected_failures = ["400", "htmx:"]
    phone.type_move("99 1 r")
    expect(phone.page.locator("#notice")).to_contain_text("off the board")
    assert out_of_sight(phone, "#board button[id^=c-1-], #board button[id^=c-22-], #notice") == []
    more_towards(phone, "right")


@pytest.mark.parametrize("screen", [DESKTOP, NARROW_PHONE, LANDSCAPE], ids=["1280", "320", "side"])
@pytest.mark.parametrize(("side", "health"), [(8, 3), (2, 9), (100, 3)])
def test_the_counters_are_always_whole(visit, screen, side, health):
    tab = visit(**screen).prefer(cell_size="small")
    tab.new("square", side=side, mines=side * side // 2, health=health)
    tab.page.evaluate("() => { clock.textContent = '59:59'; wins.textContent = '999' }")
    assert out_of_sight(tab, ".counter b, .hearts i") == []
    assert tab.page.locator(".hearts i").count() == health


def test_zoom_and_pan_outlast_a_pause_and_fit_ends_the_zoom(visit):
    phone = visit(**SHORT_PHONE).new("expert", "1 1 r")
    fitted = cell_size(phone)
    for _ in range(2):
        phone.button("Larger cells").tap()
    phone.page.evaluate("play.scrollTo(333, 111)")
    left = cell_size(phone), phone.centre(1, 1)
    assert left[0] > fitted
    phone.choose("Pause")
    phone.choose("Play")
    assert (cell_size(phone), phone.centre(1, 1)) == left

    phone.button("Menu").tap()
    phone.follow(phone.page.get_by_role("link", name="Preferences").tap)
    phone.page.get_by_label("Fit").tap()
    phone.choose("Save preferences")
    assert cell_size(phone) == fitted


def test_the_zoom_buttons_lead_back_to_the_fitted_size(visit):
    phone = visit(**SHORT_PHONE).new("medium")
    fitted = cell_size(phone)
    for name in [*["Smaller cells"] * 3, *["Larger cells"] * 3]:
        phone.button(name).tap()
    assert cell_size(phone) == fitted
    more_towards(phone, "")


def test_the_session_stays_in_sight_beside_a_result(tab):
    for _ in range(2):
        tab.new("medium", "8 8 r").win()
    assert out_of_sight(tab, "#session dd, #outcome-title") == []
    tab.page.click("#outcome summary")
    assert out_of_sight(tab, "#outcome dd, #standing") == []
    assert not page_scrolls(tab)


@pytest.mark.parametrize("size", ["small", "expert"])
@pytest.mark.parametrize("width", [1280, 1920])
def test_the_board_and_the_side_are_one_centred_group(visit, width, size):
    tab = visit(viewport={"width": width, "height": width * 5 // 8}).new(size)
    board, side = (tab.page.locator(part).bounding_box() for part in (".console", ".side"))
    assert side["x"] - board["x"] - board["width"] == pytest.approx(24, abs=1)
    assert board["x"] == pytest.approx(width - side["x"] - side["width"], abs=1)
    assert board["y"] == side["y"]
    expect(tab.page.locator("#menu")).to_be_hidden()
    assert out_of_sight(tab.open_menu(), "#menu li, #typed, #board button") == []


@pytest.mark.parametrize("screen", [DESKTOP, SHORT_PHONE], ids=["1280", "390"])
def test_a_newcomer_meets_nothing_of_ranking_but_the_cost_of_the_aids(visit, screen):
    tab = visit(**screen).new("medium", "8 8 r")
    side, cost = tab.page.locator(".side"), tab.page.locator("#help-warning")
    expect(cost).to_be_visible(visible=screen is SHORT_PHONE)
    tab.button("Pause").hover()
    expect(cost).to_be_visible()
    for figure in ("#standing", "#session"):
        expect(side.locator(figure)).to_be_hidden()
    tab.win()
    assert re.search(r"Your first win!\s+You won in", side.inner_text())
    assert not re.search("listed|3BV|Mean", side.inner_text())
    assert out_of_sight(tab, "#outcome :is(.meaning p, .actions > *)") == []
    tab.new("medium", "8 8 r").page.mouse.move(0, 0)
    for told in (cost, side.locator("#standing")):
        expect(told).to_be_visible()


@pytest.mark.parametrize("screen", [DESKTOP, *PHONES.values()], ids=["1280", *PHONES])
def test_nothing_collides_in_a_result_with_long_figures(visit, screen):
    tab = visit(reduced_motion="reduce", **screen).imported(moves=f"{A_PLUS}; 3 3 r", health=1)
    if screen is DESKTOP:
        assert out_of_sight(tab, "#outcome :is(figure, .actions, summary)") == []
    tab.page.click("#outcome summary")
    tab.page.locator("#outcome dd").evaluate_all("all => all.forEach(dd => dd.append('00:00.00'))")
    assert fit_faults(tab.page) == []


@pytest.mark.parametrize("language", LOCALES)
@pytest.mark.parametrize("screen", [NARROW_PHONE, SHORT_PHONE], ids=["320", "390"])
def test_the_verdict_and_all_the_buttons_of_a_loss_are_in_sight_on_a_phone(visit, screen, language):
    phone = visit(language=language, reduced_motion="reduce", **screen)
    # A wall of mines makes the board expert's size, which leaves the result least room.
    wide = [f"{row}*{'.' * 21}" for row in A.split()] + ["*" * 9 + "." * 21] + ["." * 30] * 7
    blunder, needless_guess = "3 3 r", "1 8 r"
    for drawing, move in product((A, " ".join(wide)), (blunder, needless_guess)):
        phone.imported(drawing, f"6 1 r; {move}", health=1)
        expect(phone.button("Train my mistakes")).to_be_visible()
        assert out_of_sight(phone, "#outcome :is(button, .button, .why > p)") == []


def test_why_on_expert_has_large_cells_and_is_turned_with_the_board(visit):
    drawing = " ".join(["." * 30] * 15 + ["." * 27 + "*.*"])
    phone = visit(**SHORT_PHONE).imported(drawing, "1 1 r; 28 16 r")
    size = cell_size(phone)
    phone.button("Why?").tap()
    cells = phone.page.locator("#hint figure [data-state]")
    expect(phone.page.locator("#hint figure [data-letter=A]")).to_be_in_viewport(ratio=1)
    assert cell_size(phone) == size
    for along, level in ("xy", "yx"):
        first, second = (cells.nth(place).bounding_box() for place in (0, 1))
        assert second[along] - first[along] >= 26
        assert second[level] == first[level]
        phone.button("Turn").tap()


def test_turn_is_in_reach_in_focus_mode_and_beside_the_risks_a_hint_and_a_result(visit):
    phone = visit(**SHORT_PHONE).prefer(focus_mode="on").new("expert", "1 1 r")
    phone.button("Turn").tap()
    for name, panel in (("Risks", "#risks"), ("Hint", "#hint")):
        phone.button(name).tap()
        expect(phone.page.locator(panel)).not_to_have_attribute("hidden", "")
        phone.button("Turn").tap()
    phone.win().button("Turn").tap()
    expect(phone.button("Turn")).to_have_attribute("aria-pressed", "false")


def test_a_window_too_small_for_the_screen_scrolls_rather_than_crush_it(visit):
    """As on a desktop that is magnified four times."""
    tab = visit(viewport={"width": 320, "height": 256}).new("medium")
    assert cell_size(tab) == 18
    tab.cell(16, 16).click()
    tab.button("Hint").click()
    expect(tab.page.locator("#hint")).to_be_visible()


def test_a_newcomer_is_told_how_to_mark_except_during_a_pause(tab):
    prompt = tab.imported(moves=A_PLUS).page.get_by_text("Right-click a mine to mark it.")
    expect(prompt).to_be_visible()
    tab.choose("Pause")
    expect(prompt).to_be_hidden()
    tab.choose("Play")
    expect(prompt).to_be_visible()
