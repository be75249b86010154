"""The leaderboards, the profile and the lists of games, on a phone."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import LOCALES
from tests.browser.inspection import faults_on_any_screen, fit_faults
from tests.browser.tabs import A_PLUS, SHORT_PHONE

NARROWEST = {"width": 320, "height": 568}


@pytest.mark.parametrize("language", LOCALES)
def test_the_leaderboards_filters_share_one_row(visit, language):
    page = visit(language=language, viewport=NARROWEST).page
    for query in ("", "start=no-guess&flags=none&period=week"):
        page.goto(f"/leaderboard/?{query}")
        boxes = [each.bounding_box() for each in page.locator(".filter").all()]
        assert (len(boxes), len({box["y"] for box in boxes})) == (4, 1)
        assert not fit_faults(page)


def test_a_phone_reaches_each_leaderboard_from_one_tab(visit):
    tab = visit(language="es", viewport=NARROWEST).sign_up("ranker")
    page = tab.new("medium", "8 8 r").win().open("/leaderboard/?size=medium").page
    for place, by in enumerate(["efficiency", "mastery", "streak"], 1):
        page.set_viewport_size(NARROWEST)
        page.locator(".table-tabs summary").click()
        page.locator(".table-tabs .card a").nth(place).click()
        expect(page).to_have_url(f"/leaderboard/?size=medium&by={by}")
        expect(page.locator("#own-line")).to_be_in_viewport()
        assert faults_on_any_screen(page) == {}


def test_a_games_menu_in_history_says_how_it_stands_and_renames_it(visit):
    tab = visit(**SHORT_PHONE)
    tab.imported().win().open("/games/history/")
    tab.page.get_by_label("More for Imported").tap()
    expect(tab.page.get_by_text("the board was imported")).to_be_in_viewport()
    tab.choose("Rename")
    expect(tab.page.locator("h1")).to_have_text("Rename the game")


def test_the_buttons_for_many_games_come_with_the_first_tick(tab):
    tab.imported(moves=A_PLUS).open("/games/")
    expect(tab.button("Delete the ticked games")).to_be_hidden()
    tab.page.locator(".saves [type=checkbox]").check()
    expect(tab.button("Delete the ticked games")).to_be_in_viewport()


def test_the_profile_fits_a_phone_with_every_section_open(visit):
    tab = visit(language="es", viewport=NARROWEST).sign_up("unfolder")
    tab.new("medium", "8 8 r").win().open("/players/unfolder/")
    expect(tab.page.locator(".chart:visible")).to_have_count(1)
    for summary in tab.page.locator(".folds > details > summary, #trend summary").all():
        summary.click()
    assert faults_on_any_screen(tab.page) == {}
