"""The replay's page on a small screen."""

import pytest
from playwright.sync_api import expect

from tests.browser.tabs import A_PLUS, SHORT_PHONE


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
