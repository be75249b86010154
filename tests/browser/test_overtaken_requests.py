"""A sign-in in another tab changes the CSRF cookie while a script's request is on its way."""

from contextlib import contextmanager

from playwright.sync_api import expect

from tests.browser.analyst import Analyst, Drawing
from tests.browser.tabs import A_PLUS
from tests.browser.test_training import cells_of_puzzle
from tests.browser.test_uploads import choose, ends_with, wins

DRAWING = Drawing(6, 5, 4, {(1, 1): "1"})


@contextmanager
def overtaken(tab, name):
    """The page's next POST is made with the old token, and leaves with the new cookie."""
    held, page = [], tab.page
    tab.expected_failures = ["403"]

    def hold(route):
        if route.request.method == "POST" and not held:
            held.append(route)
        else:
            route.fallback()

    page.route("**", hold)
    yield
    while not held:
        page.wait_for_timeout(20)
    tab.sign_up(name)
    with page.expect_response(lambda response: response.request == held[0].request) as refused:
        held[0].fallback()
    assert refused.value.status == 403


def test_a_drawing_is_analysed(tab):
    analyst = Analyst(tab)
    with overtaken(tab, "overtaken1"):
        analyst.paste(DRAWING.text)
    analyst.is_analysed()
    expect(tab.page.locator("#notice")).to_be_empty()


def test_a_paste_is_read(tab):
    analyst = Analyst(tab)
    with overtaken(tab, "overtaken2"):
        analyst.paste(DRAWING.spreadsheet)
    analyst.sees(DRAWING, DRAWING.spreadsheet)


def test_an_upload_loses_no_file(tab):
    with overtaken(tab.open("/replays/"), "overtaken3"):
        choose(tab, *wins(2))
    ends_with(tab, 2)


def test_a_puzzle_is_answered(tab):
    safe, _ = cells_of_puzzle(tab.open("/puzzles/"))
    with overtaken(tab, "overtaken4"):
        tab.cell(*safe).click()
    expect(tab.page.locator("#coach h2")).to_have_text("Right")


def test_a_game_is_paused(tab):
    with overtaken(tab.imported(moves=A_PLUS).is_live(), "overtaken5"):
        tab.button("Pause").click()
    tab.has_status("paused")
