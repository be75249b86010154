import pytest
from playwright.sync_api import expect

from tests.browser.tabs import A_PLUS, WINNING_CELLS


class Mouse:
    """Reads as a player would say it: `mouse.at(4, 4).down("left").up("left")`."""

    def __init__(self, tab):
        self.tab, self.device = tab, tab.page.mouse

    def at(self, x, y):
        self.device.move(*self.tab.centre(x, y))
        return self

    def down(self, button="left"):
        self.device.down(button=button)
        return self

    def up(self, button="left"):
        self.device.up(button=button)
        return self

    @property
    def pressed(self):
        return self.tab.page.locator(".pressed").evaluate_all("all => all.map(cell => cell.value)")


@pytest.fixture
def mouse(tab):
    return Mouse(tab.imported(moves=A_PLUS))


def test_a_game_is_won_by_mouse(tab):
    tab.imported()
    for point in WINNING_CELLS:
        tab.cell(*point).click()
    expect(tab.page.locator("#outcome")).to_contain_text("You won")
    expect(tab.page.locator("#wins")).to_have_text("1")
    tab.equals_server()


@pytest.mark.parametrize("pressed_first", ["left", "right"])
@pytest.mark.parametrize("released", [("left", "right"), ("right", "left")])
def test_both_buttons_chord_once_in_any_order(tab, mouse, pressed_first, released):
    tab.cell(3, 3).click(button="right")
    mouse.at(4, 4).down(pressed_first).down("right" if pressed_first == "left" else "left")
    assert mouse.pressed == ["3 4", "3 5"]
    mouse.up(released[0])
    tab.shows(3, 4, "1")
    tab.shows(3, 5, "1")
    mouse.up(released[1])
    assert tab.moves_made() == [A_PLUS, "3 3 s", "4 4 c"]
    tab.equals_server()


@pytest.mark.parametrize("click", [{}, {"button": "middle"}, {"modifiers": ["Shift"]}], ids=str)
def test_the_other_ways_to_chord(tab, click):
    tab.imported(moves=f"{A_PLUS}; 3 3 m").cell(4, 4).click(**click)
    assert tab.moves_made() == [A_PLUS, "3 3 m", "4 4 c"]


def test_click_to_chord_can_be_turned_off(tab):
    tab.prefer(click_chords=False).imported(moves=f"{A_PLUS}; 3 3 m")
    tab.cell(4, 4).click()
    tab.cell(2, 4).click(button="middle")
    assert tab.moves_made() == [A_PLUS, "3 3 m", "2 4 c"]


def test_the_one_and_a_half_click(tab, mouse):
    mouse.at(3, 3).down("right")
    tab.shows(3, 3, "marked")
    mouse.at(4, 4).down().up().up("right")
    assert tab.moves_made() == [A_PLUS, "3 3 s", "4 4 c"]


def test_the_press_follows_the_pointer_and_reveals_where_it_is_released(tab, mouse):
    assert mouse.at(3, 3).down().pressed == ["3 3"]
    assert mouse.at(3, 4).pressed == ["3 4"]
    assert tab.stored_moves == [A_PLUS]
    mouse.up()
    assert tab.moves_made() == [A_PLUS, "3 4 r"]


def test_releasing_off_the_board_cancels(tab, mouse):
    mouse.at(3, 3).down().device.move(5, 400)
    assert mouse.pressed == []
    mouse.up()
    assert tab.moves_made() == [A_PLUS]


def test_a_press_that_began_on_a_number_never_reveals_a_covered_cell(tab, mouse):
    mouse.at(4, 4).down().at(3, 3).up()
    assert tab.moves_made() == [A_PLUS]


def test_a_double_click_reveals_and_then_chords(tab, mouse):
    tab.cell(3, 4).dblclick()
    assert tab.moves_made() in ([A_PLUS, "3 4 r"], [A_PLUS, "3 4 r", "3 4 c"])
    tab.shows(3, 3, "covered")


def test_a_marked_cell_does_not_open(tab, mouse):
    tab.cell(3, 3).click(button="right")
    tab.cell(3, 3).click()
    tab.cell(3, 3).press("Enter")
    tab.type_move("3 3 r")
    assert tab.moves_made() == [A_PLUS, "3 3 s", *["3 3 r"] * 3]  # each arrived, and did nothing
    tab.shows(3, 3, "marked")
    expect(tab.page.locator("#health")).to_have_accessible_name("Health: 3 of 3")


def test_the_board_has_no_context_menu_or_selection(tab, mouse):
    tab.page.evaluate("addEventListener('contextmenu', e => { self.shown = !e.defaultPrevented })")
    tab.cell(3, 3).click(button="right")
    mouse.at(1, 5).down().at(8, 5).up()
    assert tab.page.evaluate("[self.shown, getSelection().toString()]") == [False, ""]


@pytest.mark.parametrize(
    ("question_marks", "states"),
    [(False, ["marked", "covered"]), ("on", ["marked", "question", "covered"])],
)
def test_the_mark_gesture_goes_round(tab, question_marks, states):
    tab.prefer(question_marks=question_marks).imported(moves=A_PLUS)
    for state in states:
        tab.cell(3, 3).click(button="right")
        tab.shows(3, 3, state)
    assert len(tab.moves_made()) == 1 + len(states)
    tab.equals_server()
