"""A fair game in the browser, and going back one move after a loss."""

from playwright.sync_api import expect

from tests.boards import TWO_GUESSES_OTHERWISE, B
from tests.browser.network import BROKEN_REQUESTS
from tests.browser.tabs import SHORT_PHONE


def test_a_rescue_shows_only_at_the_end_and_leads_to_its_move(tab):
    other = tab.fair(TWO_GUESSES_OTHERWISE, rules="classic").is_live().beside().is_live()
    tab.cell(2, 1).click()
    for each in (tab, other):
        each.shows(2, 1, "3")
    expect(tab.page.locator(".rulings")).to_have_count(0)
    other.cell(7, 1).click()
    tab.shows(1, 1, "mine")
    expect(tab.page.locator(".rulings")).to_contain_text("save 1 forced guess")
    tab.choose("move 2")
    expect(tab.page.locator("main")).to_contain_text("2 1 was a forced guess, which is always safe")


def test_on_a_phone_the_risks_say_in_view_that_any_guess_is_safe(visit):
    phone = visit(**SHORT_PHONE).fair(B)
    phone.button("Risks").tap()
    expect(phone.page.get_by_text("any cell under 100% is safe")).to_be_in_viewport(ratio=1)


def test_one_tap_goes_back_one_move_once_however_it_is_tapped(visit):
    phone = visit(**SHORT_PHONE).fair(TWO_GUESSES_OTHERWISE, rules="classic").is_live()
    phone.expected_failures, lost = BROKEN_REQUESTS, phone.url
    phone.cell(7, 1).tap()
    back = phone.button("Back one move")
    expect(back).to_be_in_viewport(ratio=1)
    expect(phone.page.locator(".loss .why")).to_be_attached()
    phone.page.context.set_offline(True)
    back.press("Enter")
    expect(phone.page.locator("#notice")).not_to_be_empty()
    phone.page.context.set_offline(False)
    phone.follow(back.dblclick)
    assert (phone.url != lost, phone.games_on_this_board) == (True, 2)
    phone.shows(7, 1, "covered")
    phone.shows(1, 8, "0")
    expect(phone.page.locator("#standing")).to_contain_text("practice")


def test_going_back_one_move_keeps_that_cell_in_view(visit):
    phone = visit(**SHORT_PHONE).new("expert", "2 2 r", rules="classic")
    layout = phone.layout
    x, y = max(map(layout.grid.point, layout.mines))
    phone.post(phone.url + "moves/", moves=f"{x} {y} r")
    phone.open(phone.url).choose("Back one move")
    phone.shows(x, y, "covered")
    expect(phone.cell(x, y)).to_be_in_viewport(ratio=1)


def test_going_back_one_move_shows_the_cells_around_that_one(visit):
    phone = visit(**SHORT_PHONE).new("expert", "2 2 r", rules="classic")
    layout = phone.layout
    x, y = max(each for each in map(layout.grid.point, layout.mines) if each.x <= 25)
    phone.post(phone.url + "moves/", moves=f"{x} {y} r")
    phone.open(phone.url).choose("Back one move")
    for beside in (x - 4, x + 4):
        expect(phone.cell(beside, y)).to_be_in_viewport(ratio=1)


def test_the_form_offers_only_the_starts_and_levels_that_apply(tab):
    fair, deep = (tab.page.get_by_role("radio", name=name, exact=True) for name in ("Fair", "Deep"))
    tab.open("/rooms/new/")
    expect(fair).to_be_hidden()
    expect(deep).to_be_visible()
    tab.page.check("[name=kind][value=co-op]")
    fair.check()
    expect(deep).to_be_hidden()
    tab.page.check("[name=size][value=evil]")
    expect(fair).to_be_hidden()
