"""The replay's page on a small screen, and ZiNi there and in the result."""

import pytest
from playwright.sync_api import expect

from tests.boards import TWO_GUESSES_OTHERWISE
from tests.browser.network import BROKEN_REQUESTS
from tests.browser.tabs import A_PLUS, SHORT_PHONE, WINNING_MOVES

WASTEFUL = f"{A_PLUS}; 1 8 q; 1 8 q; 2 8 q; 3 3 r"


@pytest.mark.parametrize("size", [(360, 640), (390, 664), (664, 390)])
def test_an_explanation_is_in_view_with_the_board_and_moves_no_control(visit, size):
    phone = visit(**SHORT_PHONE).imported(moves=f"{A_PLUS}; 3 4 r; 3 3 r", rules="classic")
    page = phone.page
    page.set_viewport_size({"width": size[0], "height": size[1]})
    page.goto(phone.url + "replay/?move=2")
    fixed = [page.locator(part) for part in ("#board", "#back", "#forward")]
    words, places = page.locator("#turning-point .why > p"), [each.bounding_box() for each in fixed]
    page.tap("#forward")
    for part in (words, *fixed):
        expect(part).to_be_in_viewport(ratio=0.99)
    assert [each.bounding_box() for each in fixed] == places

    page.locator("[data-seek]").first.tap()  # far down the page
    for part in (words, *fixed):
        expect(part).to_be_in_viewport(ratio=0.99)


def test_sharing_is_one_tap_away_also_without_javascript(visit):
    phone = visit(**SHORT_PHONE, java_script_enabled=False)
    phone.imported(moves=f"{A_PLUS}; 3 3 r", rules="classic").page.goto(phone.url + "replay/")
    phone.page.tap("#sharing summary")
    phone.choose("Make the replay public")
    expect(phone.page.locator(".flash")).to_contain_text("can now watch")


def test_zini_is_fetched_when_the_details_open_and_again_after_a_failure(visit):
    phone = visit(**SHORT_PHONE).imported(moves=";".join(WINNING_MOVES[:-1]))
    phone.expected_failures = ["net::", "sendError", "afterRequest"]
    page, asked = phone.page, []
    page.on("request", lambda request: request.url.endswith("/zini/") and asked.append(request))
    phone.is_live().type_move(WINNING_MOVES[-1])
    phone.has_status("won")
    phone.is_drawn()
    assert not asked

    page.route("**/zini/", lambda route: route.abort(), times=1)
    with page.expect_event("requestfailed"):
        page.press("#outcome summary", "Enter")
        page.locator("#zini").scroll_into_view_if_needed()
    for _ in range(2):
        page.press("#outcome summary", "Enter")
        phone.is_drawn().is_drawn()
    page.locator("#zini").scroll_into_view_if_needed()
    expect(page.locator("#zini dd")).to_have_text(["12", "142%", "+5"])
    assert len(asked) == 2


def test_the_zini_line_plays_to_a_win_and_a_double_tap_stays_on_it(visit):
    phone = visit(**SHORT_PHONE).imported(moves=WASTEFUL, rules="classic")
    page = phone.page
    page.goto(phone.url + "replay/")
    box = page.locator("#other-line").bounding_box()
    middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    phone.follow(lambda: page.touchscreen.tap(*middle))
    page.touchscreen.tap(*middle)
    for part in ("h1", "#board", "#line-note", "#toggle", "#other-line"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    page.select_option("#speed", "8")
    page.tap("#toggle")
    expect(page.locator("#caption")).to_contain_text("Move 12 of 12 · ZiNi line")
    expect(page.locator("#board :is([data-state=covered], [data-state=marked])")).to_have_count(11)
    phone.choose("As played")
    expect(page.locator("#caption")).to_contain_text("Move 5 of 5")


@pytest.mark.parametrize("has_script", [True, False])
def test_a_place_is_lit_at_its_moment_with_its_clicks_in_view(visit, has_script):
    phone = visit(**SHORT_PHONE, java_script_enabled=has_script)
    page = phone.imported(moves=WASTEFUL, rules="classic").page
    page.goto(phone.url + "replay/")
    page.locator("#places a").tap()
    lit, note = page.locator("[data-in-place]"), page.locator("#place-note")
    expect(page.locator("#caption")).to_contain_text("Move 1 of 5")
    expect(note).to_have_text("Clicks on the lit cells: 3 spent, 0 needed.")
    assert [cell.get_attribute("id") for cell in lit.all()] == ["c-1-8", "c-2-8"]
    for part in (note, *lit.all()):
        expect(part).to_be_in_viewport(ratio=0.99)
    if has_script:
        page.tap("#forward")
        expect(lit).to_have_count(2)
        page.locator("[data-seek]").first.tap()
        expect(lit).to_have_count(0)
        expect(note).to_be_empty()


def test_the_zini_line_steps_without_javascript(visit):
    phone = visit(**SHORT_PHONE, java_script_enabled=False)
    phone.imported(moves=WASTEFUL, rules="classic").page.goto(phone.url + "replay/")
    phone.choose("ZiNi line")
    phone.page.press("#scrubber", "End")
    phone.choose("Show this move")
    expect(phone.page.locator("#caption")).to_contain_text("Move 12 of 12 · ZiNi line")
    phone.choose("As played")
    phone.shows(3, 3, "hit")


def test_the_caption_names_a_rescue_as_it_plays(visit):
    phone = visit(**SHORT_PHONE).fair(TWO_GUESSES_OTHERWISE, "2 1 r; 7 1 r", rules="classic")
    phone.page.goto(phone.url + "replay/?move=1")
    phone.page.tap("#forward")
    caption = phone.page.locator("#caption")
    expect(caption).to_contain_text("Forced guess · rescued: the mines were moved")
    assert caption.evaluate("caption => caption.scrollHeight <= caption.clientHeight + 1")


def test_zini_that_was_asked_for_offline_comes_by_itself_and_without_a_complaint(tab):
    tab.expected_failures = BROKEN_REQUESTS
    tab.imported(moves=A_PLUS, rules="classic").cell(3, 3).click()
    expect(tab.page.locator(".loss .why")).to_be_attached()
    tab.page.context.set_offline(True)
    with tab.page.expect_event("requestfailed", lambda request: request.url.endswith("/zini/")):
        tab.page.get_by_text("Details").click()
        tab.page.locator("#zini").scroll_into_view_if_needed()
    tab.page.context.set_offline(False)
    expect(tab.page.locator("#zini dd").first).to_have_text("12")
    expect(tab.page.locator("#notice")).not_to_contain_text("did not reach")
