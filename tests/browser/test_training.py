"""Lessons and puzzles, as people use them."""

import re

import pytest
from playwright.sync_api import expect

from games.engine.moves import Action
from games.formats.positions import read_positions
from games.training.course import LESSONS
from tests.browser.fingers import Fingers
from tests.browser.tabs import A_PLUS, SHORT_PHONE
from tests.solver.checker import covered_cells, settled_cells
from tests.training.lessons import solution

OFFLINE = ["ERR_INTERNET_DISCONNECTED", "htmx:"]


@pytest.fixture
def phone(visit):
    return visit(**SHORT_PHONE)


def hold(phone, cell):
    finger = Fingers(phone.is_drawn()).touch(phone.centre(*cell))
    phone.shows(*cell, "marked")
    finger.lift()


def take_lesson(tab, slug, make, go_on):
    """Begins on the lesson's first page, and ends on the page after its last."""
    for exercise in LESSONS[slug].exercises:
        expect(tab.page).to_have_url(re.compile(f"/learn/{slug}/"))
        for move in solution(exercise):
            make(move)
        expect(tab.page.locator("#onward")).to_be_in_viewport()
        tab.follow(go_on)


def test_every_lesson_is_completed_on_a_phone(phone):
    def tap(move):
        if move.action is Action.SET:
            hold(phone, move.point)
        else:
            phone.cell(*move.point).tap()

    phone.new()
    phone.choose("Take the first lesson")
    for slug in LESSONS:
        take_lesson(phone, slug, tap, phone.page.locator("#onward").tap)
    expect(phone.page).to_have_url(re.compile("/puzzles/"))
    phone.page.goto("/learn/")
    expect(phone.page.locator("#progress")).to_contain_text("12 of 12")


def test_a_lesson_is_completed_by_keyboard(tab):
    keys = tab.page.keyboard

    def press(move):
        for key in ("Control+Home", *["ArrowRight"] * (move.point.x - 1)):
            keys.press(key)
        for _ in range(move.point.y - 1):
            keys.press("ArrowDown")
        keys.press("m" if move.action is Action.SET else "Enter")

    def go_on():
        keys.press("Tab")
        expect(tab.page.locator("#onward")).to_be_focused()
        keys.press("Enter")

    tab.open("/learn/marking/")
    take_lesson(tab, "marking", press, go_on)
    tab.page.goto("/learn/")
    expect(tab.page.locator("#progress")).to_contain_text("1 of 12")


def test_a_lesson_is_completed_without_javascript(visit):
    tab = visit(**SHORT_PHONE, java_script_enabled=False).open("/learn/chording/")

    def click(move):
        tab.page.get_by_label("Mark" if move.action is Action.SET else "Reveal", exact=True).check()
        tab.follow(tab.cell(*move.point).click)

    take_lesson(tab, "chording", click, tab.page.locator("#onward").click)
    tab.page.goto("/learn/")
    expect(tab.page.locator("#progress")).to_contain_text("1 of 12")


def test_a_lesson_begun_at_its_last_board_leads_through_the_others(phone):
    phone.open("/learn/numbers/?part=3")
    for part in (3, 1, 2):
        expect(phone.page).to_have_url(re.compile(f"part={part}"))
        for move in solution(LESSONS["numbers"].exercises[part - 1]):
            hold(phone, move.point) if move.action is Action.SET else phone.cell(*move.point).tap()
        heading = "Lesson complete" if part == 2 else "Well done"
        expect(phone.page.locator("#coach h2")).to_have_text(heading)
        expect(phone.page.locator("#onward")).to_be_in_viewport()
        phone.follow(phone.page.locator("#onward").tap)


def test_a_lesson_takes_a_double_tap_a_wrong_move_and_a_lost_connection(phone):
    phone.open("/learn/numbers/?part=3").expected_failures = OFFLINE
    coach, place = phone.page.locator("#coach"), phone.cell(1, 1).bounding_box()
    phone.cell(5, 2).tap()
    expect(coach).to_contain_text("Try again")
    phone.shows(5, 2, "covered")
    phone.page.context.set_offline(True)
    phone.cell(4, 2).tap()
    expect(phone.page.locator("#notice")).to_contain_text("did not reach the server")
    phone.page.context.set_offline(False)
    phone.page.get_by_label("Mark", exact=True).tap()
    for _ in range(2):
        phone.cell(5, 2).tap()
    phone.button("Hint").tap()
    expect(coach).to_contain_text("is certain to be safe")
    phone.shows(5, 2, "marked")
    expect(phone.page.locator("#notice")).to_be_empty()
    assert phone.cell(1, 1).bounding_box() == place


def test_the_offer_of_a_lesson_goes_with_the_first_reveal(phone):
    offer = phone.new().page.locator("#lesson-offer")
    expect(offer).to_be_in_viewport()
    phone.cell(4, 4).tap()
    expect(offer).to_be_hidden()
    phone.page.keyboard.press("F2")
    phone.goes_on_in_place()
    expect(offer).to_be_hidden()


def cells_of_puzzle(tab):
    """A safe cell, and one that is not."""
    url = tab.page.locator("#play").get_attribute("action").replace("answer/", "map.txt")
    (position,) = read_positions(tab.page.request.get(url).text())
    safe, _ = settled_cells(position)
    wrong = [cell for cell in covered_cells(position) - safe if position.cells[cell] == "#"]
    return position.grid.point(min(safe)), position.grid.point(min(wrong))


def test_puzzles_take_notes_one_answer_and_one_tap_to_the_next(phone):
    phone.open("/puzzles/").expected_failures = OFFLINE
    phone.page.get_by_title("Theme").tap()
    phone.choose("1-2-1")
    phone.url, coach = phone.page.url, phone.page.locator("#coach")
    (safe, wrong), other = cells_of_puzzle(phone), phone.beside()
    left = int(phone.page.locator("#left").inner_text())
    hold(phone, wrong)
    expect(phone.page.locator("#left")).to_have_text(str(left - 1))
    phone.cell(*wrong).tap()  # a marked cell is no answer
    phone.page.context.set_offline(True)
    phone.cell(*safe).tap()
    expect(phone.page.locator("#notice")).to_contain_text("did not reach the server")
    phone.page.context.set_offline(False)
    for _ in range(2):
        phone.cell(*safe).tap()
    expect(coach.locator("h2")).to_have_text("Right")
    expect(coach.locator("h2")).to_be_in_viewport()
    other.cell(*wrong).tap()
    expect(other.page.locator("#coach h2")).to_have_text("Right")

    phone.follow(phone.button("Next puzzle").tap)
    expect(phone.page.locator("h1")).to_contain_text("1-2-1")
    phone.cell(*cells_of_puzzle(phone)[1]).tap()
    expect(coach.locator("h2")).to_have_text("Wrong")
    expect(phone.page.locator("[data-hint=safe]")).to_be_in_viewport()


@pytest.mark.parametrize("size", [(390, 664), (664, 390), (1280, 800)])
def test_the_hub_takes_an_answer_at_once_beside_a_board_that_stays_put(visit, size):
    tab = visit(**SHORT_PHONE | {"viewport": {"width": size[0], "height": size[1]}})
    board = tab.open("/puzzles/").page.locator("#board")
    place = board.bounding_box()
    expect(tab.page.locator("#board-help")).to_be_in_viewport(ratio=0.99)
    tab.cell(*cells_of_puzzle(tab)[1]).tap()
    for part in ("#board", "#coach h2", "#coach .why > p", "#onward"):
        expect(tab.page.locator(part)).to_be_in_viewport(ratio=0.99)
    assert board.bounding_box() == place


def test_a_reload_keeps_the_puzzle_that_was_answered_on_the_hub(tab):
    tab.open("/puzzles/").cell(*cells_of_puzzle(tab)[0]).click()
    expect(tab.page.locator("#coach h2")).to_have_text("Right")
    answered = tab.page.locator("#play").get_attribute("action")
    tab.page.reload()
    expect(tab.page.locator("#play")).to_have_attribute("action", answered)


def test_without_javascript_the_hub_takes_an_answer_and_a_theme(visit):
    tab = visit(java_script_enabled=False).open("/puzzles/")
    tab.follow(tab.cell(*cells_of_puzzle(tab)[0]).click)
    expect(tab.page.locator("#coach h2")).to_have_text("Right")
    tab.page.get_by_title("Theme").click()
    tab.choose("Chains")
    expect(tab.page.get_by_title("Theme")).to_have_text("Chains")


def test_a_loss_leads_to_its_puzzle(tab):
    tab.imported(moves=A_PLUS, rules="classic").cell(3, 3).click()
    tab.follow(tab.button("Train my mistakes").click)
    tab.cell(3, 4).click()
    expect(tab.page.locator("#coach")).to_contain_text("You have learnt this one")
