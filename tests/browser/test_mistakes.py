"""Puzzles from one's own mistakes, as people reach and answer them."""

from playwright.sync_api import expect

from tests.boards import A
from tests.browser.tabs import SHORT_PHONE

# On an expert board, the only safe cells are in one corner, and 29 15 is a mine in the other.
FAR_APART = " ".join(
    [*(row.ljust(30, "*") for row in A.split()), "*" * 30, *["*.*" * 10] * 5, "*" * 30, "." * 30]
)


def test_a_puzzle_shows_the_move_on_a_phone_and_takes_a_double_tap(visit):
    phone = visit(**SHORT_PHONE).imported(A, "8 1 r; 3 3 r", rules="classic")
    phone.choose("Train my mistakes")
    expect(phone.cell(3, 3)).to_have_attribute("data-letter", "A")
    phone.shows(3, 3, "covered")
    expect(phone.page.locator("#move-made")).to_be_in_viewport()
    place = phone.cell(3, 3).bounding_box()
    phone.cell(1, 8).tap()
    phone.cell(1, 8).tap()
    expect(phone.page.locator("#coach")).to_contain_text("It comes back in 20 hours")
    expect(phone.cell(3, 3)).to_have_attribute("data-hint", "mine")
    expect(phone.cell(3, 3)).to_have_attribute("data-letter", "A")
    assert phone.cell(3, 3).bounding_box() == place


def test_a_board_that_is_shown_whole_opens_on_the_move(visit):
    phone = visit(**SHORT_PHONE).imported(FAR_APART, "1 1 r; 29 15 r", rules="classic")
    phone.choose("Train my mistakes")
    expect(phone.cell(29, 15)).to_be_in_viewport()
    assert phone.cell(29, 15).bounding_box()["width"] >= 30


def test_a_bad_chord_is_trained_without_javascript(visit):
    tab = visit(java_script_enabled=False).imported(A, "8 1 r; 3 4 m; 4 4 c", rules="classic")
    tab.choose("Train my mistakes")
    expect(tab.page.locator("#move-made")).to_contain_text("you chorded at")
    tab.follow(tab.cell(3, 4).click)
    expect(tab.page.locator("#coach")).to_contain_text("You have learnt this one")
