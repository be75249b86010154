"""How pages look: access, contrast, fit and weight."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.conftest import NO_SPEED_LIMITS
from tests.browser.tabs import A_PLUS, DESKTOP, PHONE
from tests.browser.tour import TOURS
from tests.servers import Server

THEMES = ["light", "dark"]


@pytest.fixture(scope="module")
def fresh_site(browser, tmp_path_factory):
    """Its tables are empty until a tour fills them."""
    with Server(tmp_path_factory.mktemp("tour"), MINESWEEPER_SPEED_LIMITS=NO_SPEED_LIMITS) as site:
        yield site


@pytest.mark.parametrize("tour", TOURS)
def test_every_page_passes_axe_and_fits_the_window(visit, fresh_site, tour):
    tab, faults = visit(fresh_site, reduced_motion="reduce"), []
    page = tab.page
    for stop in tour(tab):
        page.evaluate(Axe().axe_script)
        for screen in (PHONE["viewport"], DESKTOP["viewport"]):
            page.set_viewport_size(screen)
            if page.evaluate("document.documentElement.scrollWidth") > screen["width"]:
                faults.append((stop, screen, "scrolls sideways"))
            for theme in THEMES:
                page.emulate_media(color_scheme=theme)
                found = page.evaluate("axe.run({resultTypes: []}).then(r => r.violations)")
                faults += [(stop, screen, theme, v["id"], v["nodes"][0]["html"]) for v in found]
    assert faults == []


def luminance(colour):
    channels = [int(value) / 255 for value in re.findall(r"\d+", colour)]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return sum(w * c for w, c in zip((0.2126, 0.7152, 0.0722), linear, strict=True))


def style(locator, name):
    return locator.evaluate("(element, name) => getComputedStyle(element)[name]", name)


@pytest.mark.parametrize("theme", THEMES)
def test_digits_are_distinct_and_readable_also_as_clues(tab, theme):
    # Row 2 of this board holds each number in turn, in every third column.
    rings = [("*" * mines).ljust(8, ".") for mines in range(1, 9)]
    parts = [(ring[:3], f"{ring[3]}.{ring[4]}", ring[5:]) for ring in rings]
    drawing = " ".join("".join(row) for row in zip(*parts, strict=True))
    moves = ";".join(f"{3 * number - 1} 2 r" for number in range(1, 9))
    tab.prefer(theme=theme).imported(drawing, moves)
    digits = [tab.cell(3 * number - 1, 2) for number in range(1, 9)]
    assert [digit.inner_text() for digit in digits] == list("12345678")
    assert len({style(digit, "color") for digit in digits}) == 8
    assert (luminance(style(digits[0], "backgroundColor")) < 0.1) == (theme == "dark")
    for digit in digits:
        for _ in ("plain", "as a clue"):
            dark, light = sorted(luminance(style(digit, p)) for p in ("color", "backgroundColor"))
            assert (light + 0.05) / (dark + 0.05) >= 4.5
            digit.evaluate("cell => { cell.dataset.hint = 'clue' }")


def test_a_wrong_mark_is_a_crossed_mark_that_the_legend_explains(tab):
    tab.imported(moves=f"{A_PLUS}; 3 4 m", rules="classic").cell(3, 3).click()
    tab.shows(3, 4, "wrong")
    expect(tab.cell(3, 4)).to_have_accessible_name("Wrong mark, column 3, row 4")
    entry = tab.page.locator("#outcome .legend li", has_text="Wrong mark")
    expect(entry).to_be_visible()
    picture = style(tab.cell(3, 4), "backgroundImage")
    assert style(entry.locator("span"), "backgroundImage") == picture
    assert picture not in [style(tab.cell(*mine), "backgroundImage") for mine in [(3, 3), (1, 6)]]


def test_an_expert_game_fits_a_laptop_without_scrolling(tab):
    tab.new("expert")
    for part in (".counters", "#board", "#c-30-16", "#typed"):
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


def test_the_game_page_weighs_under_60_kb_and_comes_from_one_host(tab, record_property):
    tab.imported(moves=f"{A_PLUS}; 3 4 m; 4 6 m", rules="classic")
    tab.page.get_by_role("button", name="Hint").click()
    expect(tab.page.locator("#hint")).to_be_visible()
    tab.cell(3, 3).click()
    expect(tab.page.locator(".loss")).to_contain_text("mine")
    tab.page.wait_for_load_state("networkidle")
    urls = tab.page.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)")
    assert all(url.startswith(tab.server.url) for url in urls)
    files = {url.split("#")[0] for url in urls if "/static/" in url}
    assert any("htmx" in url for url in files)
    weight = sum(int(tab.page.request.get(url).headers["content-length"]) for url in files)
    record_property("bytes", weight)
    assert weight < 60_000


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
        tab.page.get_by_label(label).click()
    tab.choose("Save preferences")
    assert tab.cell(1, 1).bounding_box()["width"] == 24
    assert style(tab.page.locator("html"), "colorScheme") == "dark"
    expect(tab.page.locator(".across i").first).to_be_hidden()
    tab.cell(3, 4).click()
    tab.shows(3, 4, "1")
    assert tab.page.evaluate("self.heard")
