"""Revealing on the press, marking by a click on a number, and numbers that count down."""

import pytest
from playwright.sync_api import expect

from games.engine.grid import Point
from tests.boards import TWO_GUESSES
from tests.browser.fingers import Fingers
from tests.browser.rooms import mines, reach_boards, room_of
from tests.browser.tabs import A_PLUS, SHORT_PHONE
from tests.browser.test_front_page import at_front, begun
from tests.browser.test_mouse import Mouse
from tests.browser.test_restyling import few_cells_restyled


@pytest.fixture
def mouse(tab):
    return Mouse(tab.prefer(reveal_on_press="on").imported(moves=A_PLUS))


def test_the_press_reveals_and_the_release_does_nothing(tab, mouse):
    mouse.at(3, 4).down()
    tab.shows(3, 4, "1")
    mouse.up().at(3, 5).down().at(3, 3).up()
    assert tab.moves_made() == [A_PLUS, "3 4 r", "3 5 r"]


def test_a_second_button_does_not_chord_on_what_the_press_revealed(tab, mouse):
    mouse.at(3, 4).down()
    tab.shows(3, 4, "1")
    mouse.down("right").up().up("right")
    assert tab.moves_made() == [A_PLUS, "3 4 r"]


def test_marks_and_chords_are_as_they_were(tab, mouse):
    tab.cell(3, 3).click(modifiers=["Control"])
    tab.cell(1, 6).click(modifiers=["Shift"])
    mouse.at(4, 4).down().down("right").up().up("right")
    assert tab.moves_made() == [A_PLUS, "3 3 s", "4 4 c"]


def test_a_press_begins_a_game_on_the_front_page(tab):
    Mouse(at_front(tab.prefer(reveal_on_press="on"))).at(3, 3).down()
    begun(tab).shows(3, 3, "0")
    tab.page.mouse.up()
    assert tab.stored_moves == ["3 3 r"]


def test_a_finger_still_holds_and_slides(visit):
    phone = visit(**SHORT_PHONE).prefer(reveal_on_press="on").imported(moves=A_PLUS)
    fingers = Fingers(phone).touch(phone.centre(3, 3))
    phone.shows(3, 3, "marked")
    fingers.lift().touch(phone.centre(1, 6)).slide((60, 0)).lift()
    assert phone.moves_made() == [A_PLUS, "3 3 s"]


@pytest.mark.parametrize(
    "gesture",
    [lambda cell: cell.click(), lambda cell: cell.tap(), lambda cell: cell.press("Enter")],
    ids=["click", "tap", "key"],
)
def test_a_number_marks_its_mines_when_they_are_certain_and_otherwise_chords(visit, gesture):
    tab = visit(**SHORT_PHONE).prefer(click_marks="on").imported(moves=A_PLUS)
    for point in [(4, 4), (2, 2), (2, 2)]:
        gesture(tab.cell(*point))
    assert tab.moves_made() == [A_PLUS, "4 4 c", "2 2 a", "2 2 c"]
    tab.shows(3, 3, "marked")


def test_a_double_click_on_a_covered_cell_marks_nothing(tab):
    tab.prefer(click_marks="on").imported(TWO_GUESSES, "1 8 r")
    tab.page.clock.set_fixed_time(1_900_000_000)
    tab.cell(8, 1).click()
    tab.shows(8, 1, "1")
    tab.cell(8, 1).click()
    tab.page.clock.set_fixed_time(1_900_000_001)
    tab.cell(8, 1).click()
    tab.shows(7, 1, "marked")
    expect(tab.page.locator("[data-pending]")).to_have_count(0)
    assert tab.stored_moves == ["1 8 r", "8 1 r", "8 1 c", "8 1 a"]


def test_a_chord_with_both_buttons_never_marks(tab):
    Mouse(tab.prefer(click_marks="on").imported(moves=A_PLUS)).at(2, 2).down().down("right").up()
    tab.page.mouse.up(button="right")
    assert tab.moves_made() == [A_PLUS, "2 2 c"]


def test_marks_and_counts_are_drawn_with_no_connection(far_tab):
    tab = far_tab.prefer(click_marks="on", count_down="on").imported(moves=A_PLUS).is_live()
    tab.page.context.set_offline(True)
    tab.expected_failures = [*tab.expected_failures, "ERR_INTERNET_DISCONNECTED"]
    tab.cell(2, 2).click()
    tab.shows(3, 3, "marked")
    expect(tab.page.locator("#mines-left")).to_have_text("10")
    expect(tab.cell(4, 4)).to_have_text("0")
    tab.page.context.set_offline(False)
    assert tab.moves_made() == [A_PLUS, "2 2 a"]
    tab.equals_server()


def number_with_certain_mines(tab):
    """Reveals all that is safe around some number, and returns the number's place."""
    layout = tab.layout
    grid, mine = layout.grid, layout.grid.index(Point(*mines(tab)[0]))
    number = next(cell for cell in grid.neighbours(mine) if cell not in layout.mines)
    safe = [cell for cell in (number, *grid.neighbours(number)) if cell not in layout.mines]
    tab.post(tab.url + "moves/", moves=";".join(f"{grid.point(cell)} r" for cell in safe))
    for cell in safe:
        tab.shows(*grid.point(cell), str(layout.number(cell)))
    return grid.point(number)


def last_move_after_clicking(tab, point):
    count = len(tab.stored_moves)
    version = tab.page.locator("#game").get_attribute("data-version")
    tab.cell(*point).click()
    expect(tab.page.locator("#game")).not_to_have_attribute("data-version", version)
    (move,) = tab.stored_moves[count:]
    return move[-1]


def test_a_number_only_chords_in_the_daily_and_marks_in_the_next_game(tab):
    tab.prefer(click_marks="on").begin("/daily/").is_live()
    tab.has_status("playing")
    assert last_move_after_clicking(tab, number_with_certain_mines(tab)) == "c"
    tab.page.keyboard.press("F2")
    tab.goes_on_in_place().cell(8, 8).press("Enter")
    tab.has_status("playing")
    assert last_move_after_clicking(tab, number_with_certain_mines(tab)) == "a"


def test_a_number_only_chords_in_a_round_that_was_waited_for_at_the_board(tab, visit):
    player = visit().prefer(click_marks="on")
    room_of(tab, player)
    tab.choose("Start")
    reach_boards(player)
    assert last_move_after_clicking(player, number_with_certain_mines(player)) == "c"


def test_a_number_only_chords_in_a_lesson(tab):
    tab.prefer(click_marks="on").open("/learn/numbers/")
    numbers = tab.page.locator("#board button", has_text="1").all()
    assert numbers
    for number in numbers:
        with tab.page.expect_response("**/learn/**") as reply:
            number.click()
        assert reply.value.request.post_data_json["moves"].endswith(" c")


def test_a_number_counts_down_and_up_in_every_tab(tab):
    other = tab.prefer(count_down="on").imported(moves=A_PLUS).beside().is_live()
    for point, text, name in [
        ((3, 3), "0", "1 (0 to mark)"),
        ((3, 4), "-1", "1 (too many marks)"),
        ((3, 3), "0", "1 (0 to mark)"),
        ((3, 4), "1", "1"),
    ]:
        tab.cell(*point).click(button="right")
        for each in (tab, other):
            expect(each.cell(4, 4)).to_have_text(text)
            expect(each.cell(4, 4)).to_have_accessible_name(f"{name}, column 4, row 4")


def test_a_hit_counts_and_the_true_numbers_show_for_why_and_at_the_end(tab):
    number = tab.prefer(count_down="on").imported(moves=f"{A_PLUS}; 3 3 r", health=2).cell(4, 4)
    expect(number).to_have_text("0")
    for name in ("Why?", "Hint"):
        tab.button(name).click()
        expect(number).to_have_text("1")
        tab.page.keyboard.press("Escape")
        expect(number).to_have_text("0")
    tab.cell(1, 6).click()
    tab.has_status("lost")
    expect(number).to_have_text("1")
    expect(tab.page.locator("[data-unmarked]")).to_have_count(0)


def test_no_count_shows_through_a_pause_or_into_the_next_game(tab):
    number = tab.prefer(count_down="on").imported(moves=f"{A_PLUS}; 3 3 m").cell(4, 4)
    tab.choose("Pause")
    expect(number).to_have_text("")
    expect(tab.page.locator("[data-unmarked]")).to_have_count(0)
    tab.choose("Play")
    expect(number).to_have_text("0")
    tab.page.keyboard.press("F2")
    expect(number).to_have_accessible_name("Covered, column 4, row 4")
    expect(tab.page.locator("[data-unmarked]")).to_have_count(0)


def test_counting_down_restyles_few_cells(tab):
    tab.prefer(count_down="on").new("expert", "15 8 r").is_live()
    layout = tab.layout
    number = layout.grid.index(number_with_certain_mines(tab))
    mine = next(cell for cell in layout.grid.neighbours(number) if cell in layout.mines)
    tab.cell(*layout.grid.point(mine)).hover()
    with few_cells_restyled(tab):
        tab.cell(*layout.grid.point(mine)).click(button="right")
        expect(tab.cell(*layout.grid.point(number))).to_have_text(str(layout.number(number) - 1))


def test_help_that_is_typed_where_it_is_forbidden_holds_up_no_later_move(tab):
    tab.begin("/daily/").is_live().expected_failures = ["403"]
    x, y = number_with_certain_mines(tab)
    tab.type_move(f"{x} {y} a")
    expect(tab.page.locator("#notice")).to_have_text("There are no hints on today's board.")
    assert last_move_after_clicking(tab, (x, y)) == "c"
