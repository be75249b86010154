import pytest
from playwright.sync_api import expect

from tests.browser.fingers import Fingers
from tests.browser.tabs import A_PLUS, WINNING_CELLS


@pytest.fixture
def phone(phone):
    """With the longest long press, so that a slow machine cannot turn a tap into one."""
    return phone.prefer(hold_ms=1000)


def test_a_game_is_won_by_touch(phone):
    phone.imported()
    for point in WINNING_CELLS:
        phone.cell(*point).tap()
    phone.has_status("won")
    expect(phone.page.get_by_role("button", name="New game", exact=True)).to_be_in_viewport()


@pytest.mark.parametrize("drag", [(0, 40), (40, 0), (0, -40)], ids=str)
def test_scrolling_plants_no_mark(phone, drag):
    phone.imported(moves=A_PLUS)
    Fingers(phone).touch(phone.centre(3, 3)).slide(drag).hold(1200).lift()
    assert phone.moves_made() == [A_PLUS]


def test_a_long_press_marks_with_a_buzz_and_reveals_nothing(phone):
    phone.prefer(hold_ms=150).imported(moves=A_PLUS)
    phone.page.evaluate("() => { navigator.vibrate = () => { self.buzzed = true } }")
    fingers = Fingers(phone).touch(phone.centre(3, 3))
    phone.shows(3, 3, "marked")
    fingers.hold(700).lift()
    assert phone.page.evaluate("self.buzzed")
    assert phone.moves_made() == [A_PLUS, "3 3 s"]


def test_a_press_shorter_than_the_chosen_delay_is_a_tap(phone):
    phone.imported(moves=A_PLUS)
    Fingers(phone).touch(phone.centre(3, 4)).hold(400).lift()
    assert phone.moves_made() == [A_PLUS, "3 4 r"]


def test_in_mark_mode_a_tap_marks_or_chords_and_the_mode_is_remembered(phone):
    phone.imported(moves=A_PLUS)
    with phone.page.expect_response("**/preferences/mode/"):
        phone.page.get_by_label("Mark", exact=True).tap()
    phone.cell(3, 3).tap()
    phone.cell(4, 4).tap()
    assert phone.moves_made() == [A_PLUS, "3 3 s", "4 4 c"]
    expect(phone.new().page.get_by_label("Mark", exact=True)).to_be_checked()


@pytest.mark.parametrize("mode", ["Reveal", "Mark"])
def test_with_click_to_chord_off_a_number_chords_only_when_it_is_held(phone, mode):
    phone.prefer(hold_ms=1000, click_chords=False).imported(moves=f"{A_PLUS}; 3 3 m")
    phone.page.get_by_label(mode, exact=True).tap()
    phone.cell(2, 2).tap()
    fingers = Fingers(phone).touch(phone.centre(4, 4))
    phone.shows(3, 4, "1")
    fingers.lift()
    assert phone.moves_made() == [A_PLUS, "3 3 m", "4 4 c"]


def test_a_tap_does_not_open_a_marked_cell(phone):
    phone.imported(moves=f"{A_PLUS}; 3 3 m").cell(3, 3).tap()
    assert phone.moves_made() == [A_PLUS, "3 3 m", "3 3 r"]  # the tap arrived, and did nothing
    phone.shows(3, 3, "marked")
    expect(phone.page.locator("#health")).to_have_accessible_name("Health: 3 of 3")


def test_an_expert_board_pans_and_zooms_with_its_counters_in_sight(phone):
    phone.new("expert")
    size = phone.cell(1, 1).bounding_box()["width"]
    assert size >= 32
    expect(phone.cell(16, 8)).not_to_be_in_viewport()
    Fingers(phone).touch(phone.centre(10, 8)).slide((-250, 0)).hold(200).lift()
    expect(phone.cell(16, 8)).to_be_in_viewport()

    Fingers(phone).touch((80, 400), (300, 400)).slide((60, 0), (-60, 0)).hold(1200).lift()
    assert phone.cell(1, 1).bounding_box()["width"] < size * 0.7
    assert phone.page.evaluate("[visualViewport.scale, scrollX, scrollY]") == [1, 0, 0]
    for part in (".counters", "#mode"):
        expect(phone.page.locator(part)).to_be_in_viewport(ratio=1)
    assert phone.moves_made() == []
