"""How pages look: access, contrast and fit."""

import re
from pathlib import Path
from urllib.parse import unquote

import pytest
from django.contrib.staticfiles import finders
from playwright.sync_api import expect

from tests.browser.inspection import THEMES, axe_faults
from tests.browser.tabs import (
    A_PLUS,
    DESKTOP,
    PHONE,
    SHORT_PHONE,
    WINNING_CELLS,
    WINNING_MOVES,
)
from tests.browser.tour import game_states

SKINS = ["modern", "classic"]


@pytest.mark.parametrize("screen", [DESKTOP, SHORT_PHONE], ids=["desktop", "phone"])
@pytest.mark.parametrize("skin", SKINS)
def test_every_state_of_a_game_passes_axe_in_every_skin_and_theme(visit, skin, screen):
    tab, faults = visit(reduced_motion="reduce", **screen), []
    tab.prefer(skin=skin, dim_numbers="on", focus_mode=skin == "classic" and "on")
    for state in game_states(tab):
        faults += [(state, fault) for fault in axe_faults(tab.page)]
    assert faults == []


def luminance(colour):
    channels = [int(value) / 255 for value in re.findall(r"\d+", colour)]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return sum(w * c for w, c in zip((0.2126, 0.7152, 0.0722), linear, strict=True))


def style(locator, name):
    return locator.evaluate("(element, name) => getComputedStyle(element)[name]", name)


@pytest.mark.parametrize("skin", SKINS)
@pytest.mark.parametrize("theme", THEMES)
def test_digits_are_distinct_and_readable_also_as_clues(tab, theme, skin):
    # Row 2 of this board holds each number in turn, in every third column.
    rings = [("*" * mines).ljust(8, ".") for mines in range(1, 9)]
    parts = [(ring[:3], f"{ring[3]}.{ring[4]}", ring[5:]) for ring in rings]
    drawing = " ".join("".join(row) for row in zip(*parts, strict=True))
    moves = ";".join(f"{3 * number - 1} 2 r" for number in range(1, 9))
    tab.prefer(theme=theme, skin=skin).imported(drawing, moves)
    digits = [tab.cell(3 * number - 1, 2) for number in range(1, 9)]
    assert [digit.inner_text() for digit in digits] == list("12345678")
    assert len({style(digit, "color") for digit in digits}) == 8
    is_dark = (theme, skin) == ("dark", "modern")
    assert (luminance(style(digits[0], "backgroundColor")) < 0.1) == is_dark
    for digit in digits:
        for _ in ("plain", "as a clue"):
            dark, light = sorted(luminance(style(digit, p)) for p in ("color", "backgroundColor"))
            assert (light + 0.05) / (dark + 0.05) >= 4.5
            digit.evaluate("cell => { cell.dataset.hint = 'clue' }")


def test_a_wrong_mark_is_a_crossed_mark_that_the_legend_explains(tab):
    tab.imported(moves=f"{A_PLUS}; 3 4 m", rules="classic").cell(3, 3).click()
    tab.shows(3, 4, "wrong")
    expect(tab.cell(3, 4)).to_have_accessible_name("Wrong mark, column 3, row 4")
    tab.page.click("#outcome summary")
    entry = tab.page.locator("#outcome .legend li", has_text="Wrong mark")
    expect(entry).to_be_visible()
    picture = style(tab.cell(3, 4), "backgroundImage")
    assert style(entry.locator("span"), "backgroundImage") == picture
    assert picture not in [style(tab.cell(*mine), "backgroundImage") for mine in [(3, 3), (1, 6)]]


def test_an_expert_game_fits_a_laptop_without_scrolling(tab):
    tab.new("expert")
    for part in (".counters", "#board", "#c-30-16", "#menu-button"):
        expect(tab.page.locator(part)).to_be_in_viewport(ratio=1)
    assert tab.page.evaluate("document.documentElement.scrollHeight") <= 800


@pytest.mark.parametrize("screen", [DESKTOP, PHONE], ids=["desktop", "phone"])
@pytest.mark.parametrize("size", ["small", "expert"])
def test_the_board_never_shifts(visit, screen, size):
    tab = visit(**screen).new(size, rules="classic", start="no-guess")
    tab.expected_failures = ["400", "htmx:"]
    place = (
        "() => { const b = board.getBoundingClientRect(); return [b.x, b.y + scrollY, b.width] }"
    )
    before = tab.page.evaluate(place)
    for move, sign in [("4 4 r", "#said"), ("a move far too long " * 9, "#notice")]:
        shown = tab.page.locator(sign).inner_text()
        tab.type_move(move)
        expect(tab.page.locator(sign)).not_to_have_text(shown)
        assert tab.page.evaluate(place) == before
    mine = tab.layout.grid.point(tab.layout.mines[0])
    tab.type_move(f"{mine} r")
    expect(tab.page.locator("#outcome")).to_be_visible()
    assert tab.page.evaluate(place) == before


@pytest.mark.parametrize(("motion", "animation"), [("no-preference", "rise"), ("reduce", "none")])
def test_animations_respect_reduced_motion(visit, motion, animation):
    tab = visit(reduced_motion=motion).imported(moves="3 3 r", rules="classic")
    assert style(tab.page.locator("#outcome"), "animationName") == animation


def test_preferences_change_the_game_and_lead_back_to_it(tab):
    tab.page.add_init_script("OscillatorNode.prototype.start = () => { self.heard = true }")
    tab.page.add_init_script("OscillatorNode.prototype.stop = () => {}")
    tab.imported().cell(8, 1).click()
    tab.shows(8, 1, "0")
    assert tab.page.evaluate("self.heard") is None
    tab.follow(tab.page.get_by_role("link", name="Preferences").click)
    for label in ("Dark", "Small", "Sound", "Coordinates"):
        tab.page.get_by_label(label, exact=True).click()
    tab.choose("Save preferences")
    assert tab.cell(1, 1).bounding_box()["width"] == 24
    assert style(tab.page.locator("html"), "colorScheme") == "dark"
    expect(tab.page.locator(".across i").first).to_be_hidden()
    tab.cell(3, 4).click()
    tab.shows(3, 4, "1")
    tab.page.wait_for_function("() => self.heard")


def test_a_browser_without_light_dark_has_the_whole_palette(tab):
    def as_if_unknown(route):
        css = route.fetch().text()
        route.fulfill(body=css.replace("light-dark(", "unknown("), content_type="text/css")

    tab.page.route("**/*.css", as_if_unknown)
    tab.imported(moves=A_PLUS)
    colours = {style(tab.cell(*cell), "backgroundColor") for cell in [(8, 1), (3, 3)]}
    assert colours == {"rgb(251, 246, 234)", "rgb(56, 114, 137)"}


@pytest.mark.parametrize(("motion", "pieces"), [("no-preference", 48), ("reduce", 0)])
def test_a_win_with_no_marks_shows_flags_a_counter_at_0_and_confetti(visit, motion, pieces):
    tab = visit(reduced_motion=motion).imported(moves=";".join(WINNING_MOVES[:-1]))
    tab.page.evaluate(
        "const piece = '.confetti i';"
        "new MutationObserver(() => { self.pieces ||= pane.querySelectorAll(piece).length })"
        ".observe(pane, {childList: true, subtree: true})"
    )
    tab.cell(*WINNING_CELLS[-1]).click()
    tab.has_status("won")
    assert tab.page.evaluate("self.pieces ?? 0") == pieces
    expect(tab.page.locator(".confetti")).to_have_count(0)
    for _ in ("as it was won", "after a reload"):
        tab.shows(3, 3, "mine")
        assert "<title>Mark" in style(tab.cell(3, 3), "backgroundImage")
        expect(tab.page.locator("#mines-left")).to_have_text("0")
        tab.page.reload()


@pytest.mark.parametrize("skin", SKINS)
def test_each_skins_flag_is_a_picture_that_the_browser_can_draw(tab, skin):
    tab.prefer(skin=skin).imported(moves="3 3 m")
    address = style(tab.cell(3, 3), "backgroundImage").split('"')[1]
    drawing = Path(finders.find(f"img/{'classic-' * (skin == 'classic')}flag.svg"))
    assert unquote(address).endswith(drawing.read_text().strip())
    tab.page.evaluate("src => Object.assign(new Image(), {src}).decode()", address)


def test_a_won_daily_has_flags_although_its_mines_are_sealed(tab):
    tab.begin("/daily/").win()
    mine = tab.layout.grid.point(tab.layout.mines[0])
    tab.shows(*mine, "covered")
    assert "<title>Mark" in style(tab.cell(*mine), "backgroundImage")


def test_an_exact_cell_size_focus_mode_and_dimmed_numbers(tab):
    tab.prefer(cell_size="exact", cell_px=27, focus_mode="on", dim_numbers="on")
    tab.imported(moves=f"{A_PLUS}; 3 3 m")
    assert tab.cell(1, 1).bounding_box()["width"] == 27
    assert style(tab.page.locator(".masthead"), "opacity") == "0"
    expect(tab.page.locator("#menu")).to_be_hidden()

    def is_dimmed(x, y):
        return style(tab.cell(x, y), "fontWeight") == "400"

    assert (is_dimmed(2, 2), is_dimmed(4, 5)) == (True, False)
    tab.cell(3, 3).click(button="right")
    assert not is_dimmed(2, 2)
    tab.cell(4, 6).click()  # a mine that was hit counts as a mark
    tab.shows(4, 6, "hit")
    assert is_dimmed(4, 5)
    tab.choose("Help")


def test_the_table_by_size_fits_a_phone(visit):
    phone = visit(**SHORT_PHONE).sign_up("table-reader")
    phone.new("medium", "8 8 r").win().page.goto("/players/table-reader/")
    phone.page.get_by_role("heading", name="By size").tap()
    table = phone.page.get_by_role("group", name="By size")
    assert table.evaluate("table => table.scrollWidth - table.clientWidth") == 0


def test_a_form_error_on_a_phone_is_summed_up_focused_and_in_view(visit):
    phone = visit(**SHORT_PHONE)
    phone.expected_failures = ["400"]
    phone.page.goto("/games/new/")
    phone.page.fill("#id_health", "99")
    phone.choose("Start the game")
    summary = phone.page.get_by_role("alert")
    expect(summary).to_be_focused()
    expect(summary).to_be_in_viewport(ratio=1)
    summary.get_by_role("link", name="Health: Enter a whole number from 1 to 9.").tap()
    expect(phone.page.locator("#id_health")).to_be_in_viewport()


def test_the_largest_map_prints_whole_black_and_explained_from_the_dark_theme(tab):
    tab.prefer(theme="dark").new("square", side=100, mines=900).choose("Print")
    tab.page.emulate_media(media="print")
    tab.page.set_viewport_size({"width": 700, "height": 1030})  # A4 within its margins
    drawn = tab.page.locator("pre.map").first
    assert drawn.evaluate("map => map.scrollWidth <= map.clientWidth")
    box = drawn.bounding_box()
    assert box["x"] + box["width"] <= 700
    assert box["height"] < 950
    assert (
        style(drawn, "color"),
        luminance(style(tab.page.locator("body"), "backgroundColor")),
    ) == ("rgb(0, 0, 0)", 1)
    expect(tab.page.get_by_text("is covered")).to_be_visible()
