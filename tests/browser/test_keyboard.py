"""Playing by keys alone, and what a screen reader is told."""

from itertools import product

import pytest
from playwright.sync_api import expect

from tests.browser.tabs import A_PLUS, WINNING_CELLS, WINNING_MOVES
from tests.visitors import cell_states


def test_a_game_is_won_by_keyboard(tab):
    tab.imported()
    keys = tab.page.keyboard
    for turn, (x, y) in enumerate(WINNING_CELLS):
        for key in ["Control+Home", *["ArrowRight"] * (x - 1), *["ArrowDown"] * (y - 1)]:
            keys.press(key)
        keys.press("Enter" if turn % 2 else "Space")
    expect(tab.page.locator("#said")).to_contain_text("You won")
    assert tab.stored_moves == WINNING_MOVES


def test_a_game_is_won_by_typed_moves(tab):
    tab.imported().page.keyboard.press("t")
    for move in WINNING_MOVES:
        tab.page.keyboard.type(move + "\n")
    tab.has_status("won")
    assert tab.stored_moves == WINNING_MOVES


def test_the_board_is_one_tab_stop_that_remembers_its_cell(tab):
    tab.imported()
    for key in ("ArrowRight", "ArrowDown", "Tab"):
        tab.page.keyboard.press(key)
    expect(tab.page.locator("#board :focus")).to_have_count(0)
    tab.page.keyboard.press("Shift+Tab")
    expect(tab.cell(2, 2)).to_be_focused()


def test_keys_move_around_the_grid_and_stop_at_its_edges(tab):
    tab.imported()
    for key, point in [
        ("ArrowLeft", (1, 1)),
        ("End", (8, 1)),
        ("PageDown", (8, 6)),
        ("PageDown", (8, 8)),
        ("ArrowUp", (8, 7)),
        ("Home", (1, 7)),
        ("PageUp", (1, 2)),
        ("Control+End", (8, 8)),
    ]:
        tab.page.keyboard.press(key)
        expect(tab.cell(*point)).to_be_focused()


def test_each_move_is_announced_and_focus_survives_it(tab):
    grid = tab.imported().page.get_by_role("grid")
    expect(grid.get_by_role("row")).to_have_count(8)
    expect(grid.get_by_role("gridcell")).to_have_count(64)
    expect(tab.cell(8, 1)).to_have_accessible_name("Covered, column 8, row 1")
    for point, key, said, name in [
        ((8, 1), "Enter", "37 cells revealed", "Blank, column 8, row 1"),
        ((4, 6), "f", "Marked at 4 6, 10 mines left", "Marked, column 4, row 6"),
        ((3, 3), "Space", "Mine hit, 2 health left", "Mine that was hit, column 3, row 3"),
        ((4, 4), "Enter", "2 cells revealed", "1, column 4, row 4"),
        ((1, 1), "a", "right blank, down blank, down right 1", "Blank, column 1, row 1"),
    ]:
        tab.cell(*point).press(key)
        expect(tab.page.get_by_role("status")).to_have_text(said)
        expect(tab.cell(*point)).to_be_focused()
        expect(tab.cell(*point)).to_have_accessible_name(name)


def test_a_screen_reader_can_click_a_cell(tab):
    tab.imported().cell(8, 1).evaluate("cell => cell.click()")
    assert tab.moves_made() == [A_PLUS]


def test_keys_pause_resume_start_over_and_start_anew(tab):
    press = tab.page.keyboard.press
    first = tab.imported(moves=A_PLUS).url
    press("p")
    tab.has_status("paused")
    expect(tab.page.locator("#board button:not([data-state=covered])")).to_have_count(0)
    press("p")
    tab.shows(4, 4, "1")
    tab.follow(lambda: press("Shift+R"))
    expect(tab.cell(8, 1)).to_have_attribute("data-start", "")
    second = tab.url
    tab.page.keyboard.press("n")
    assert len({first, second, tab.goes_on_in_place().url}) == 3
    expect(tab.page.locator("[data-start]")).to_have_count(0)


def test_the_question_mark_lists_the_keys(tab):
    tab.imported().cell(2, 2).press("?")
    expect(tab.page.get_by_role("dialog")).to_contain_text("Start over")
    tab.page.keyboard.press("Escape")
    expect(tab.cell(2, 2)).to_be_focused()


def test_the_board_has_the_focus_where_it_was_in_a_resumed_or_a_new_game(tab):
    keys = tab.imported(moves=A_PLUS).page.keyboard
    expect(tab.cell(8, 1)).to_be_focused()
    for key in ("ArrowDown", "ArrowDown", "ArrowLeft"):
        keys.press(key)
    keys.press("p")
    expect(tab.page.locator("#resume button")).to_be_focused()
    keys.press("Enter")
    expect(tab.cell(7, 3)).to_be_focused()
    expect(tab.cell(7, 3)).to_have_css("outline-style", "solid")
    keys.press("F2")
    keys.press("Enter")
    tab.goes_on_in_place().has_status("playing")
    assert tab.stored_moves == ["7 3 r"]


def test_the_commentary_is_for_screen_readers_only(tab):
    tab.imported().cell(8, 1).click()
    expect(tab.page.get_by_role("status")).to_have_text("37 cells revealed")
    assert tab.page.get_by_role("status").bounding_box()["width"] == 1


def test_typing_is_one_key_away_also_where_the_menu_is_closed(visit):
    tab = visit(viewport={"width": 800, "height": 600}).imported()
    expect(tab.page.locator("#typed")).to_be_hidden()
    tab.page.keyboard.type("t8 1 r\n")
    tab.shows(8, 1, "0")
    tab.page.keyboard.press("Escape")
    expect(tab.page.locator("#board :focus")).to_have_count(1)


def test_enter_follows_a_link_that_got_the_focus_after_the_mouse_came_to_a_cell(tab):
    game = tab.imported(moves=A_PLUS).url
    tab.cell(3, 3).hover()
    tab.page.locator(".brand").focus()
    tab.follow(lambda: tab.page.keyboard.press("Enter"))
    assert tab.open(game).stored_moves == [A_PLUS]


@pytest.mark.parametrize(
    ("where", "with_scripts"),
    [*product(["game", "front page", "lesson"], [True, False]), ("puzzle", True)],
)
def test_enter_on_a_switch_plays_no_cell(visit, where, with_scripts):
    tab = visit(java_script_enabled=with_scripts)
    if where == "game":
        tab.imported()
    else:
        tab.open({"front page": "/", "lesson": "/learn/numbers/", "puzzle": "/puzzles/"}[where])
    page, sent = tab.page, []
    page.on("request", lambda each: each.method == "POST" and sent.append(each.post_data))
    before = cell_states(page.content())
    switch = page.locator("input[form=play]:checked:visible").first
    switch.press("Enter")
    expect(switch).to_be_focused()
    page.wait_for_timeout(400)
    assert (sent, cell_states(page.content())) == ([], before)
