"""A result on the screen stays true and readable, whatever else happens to its game."""

import re

import pytest
from playwright.sync_api import expect

from tests.boards import winning_moves
from tests.browser.conftest import LOCALES
from tests.browser.inspection import fit_faults
from tests.browser.rooms import reach_boards, room_of
from tests.browser.tabs import A_PLUS, LANDSCAPE, SHORT_PHONE, WINNING_MOVES
from tests.browser.test_screen import out_of_sight
from tests.servers import SeededServer


@pytest.fixture(scope="module")
def holding_site(browser, tmp_path_factory):
    """Its speed limits hold every ranked win for staff."""
    limits = "small=1,medium=1,expert=1"
    with SeededServer(tmp_path_factory.mktemp("held"), MINESWEEPER_SPEED_LIMITS=limits) as server:
        yield server


def staff_do(tab, service):
    game = f"Game.objects.get(public_id='{tab.url.split('/')[2]}')"
    script = f"from games.services import results; assert results.{service}({game}.pk)"
    tab.server.command("shell", "-c", script, check=True)


def assert_details_cover_nothing(tab):
    details = tab.page.locator("#outcome summary").bounding_box()
    assert details["y"] >= tab.page.locator("#outcome").bounding_box()["y"]
    assert details["y"] + details["height"] <= tab.button("New game").first.bounding_box()["y"]
    assert fit_faults(tab.page) == []


def test_an_open_result_loses_its_honours_when_it_is_voided(tab):
    tab.sign_up("voided-live").new("medium", "8 8 r").win().is_live()
    result = tab.page.locator("#outcome")
    expect(result).to_contain_text("You rank")
    staff_do(tab, "void_result")
    expect(result.locator("h2")).to_have_text("Voided")
    expect(result.locator(".prize, .to-table")).to_have_count(0)
    expect(tab.page.locator("#said")).to_have_text("Voided")


def test_a_screen_reader_hears_once_that_a_races_result_is_voided(tab):
    room_of(tab)
    tab.choose("Start")
    reach_boards(tab)
    tab.post(tab.url + "moves/", moves=";".join(winning_moves(tab.layout)))
    said = tab.page.locator("#room-announcer")
    expect(said).to_contain_text("Place 1 of 1")
    staff_do(tab, "void_result")
    expect(tab.page.locator("#said")).to_have_text("Voided")
    expect(tab.page.locator("#own-result")).to_have_text("Your result was voided")
    assert not re.search("Place|voided", said.text_content())


def test_a_held_daily_shows_a_phone_its_reason_and_then_that_it_is_passed(visit, holding_site):
    phone = visit(holding_site, reduced_motion="reduce", **SHORT_PHONE).sign_up("held")
    phone.begin(phone.open("/daily/").page.locator("main form").first.get_attribute("action"))
    phone.win().is_live()
    expect(phone.page.locator("#standing")).to_contain_text("Held:")
    assert out_of_sight(phone, "#standing span") == []
    staff_do(phone, "pass_result")
    expect(phone.page.locator("#outcome")).to_contain_text("You rank #1")
    expect(phone.page.get_by_text("Held for staff")).to_have_count(0)
    expect(phone.button("Copy")).to_be_visible()


def test_a_result_and_the_header_follow_a_sign_in_from_another_tab(tab):
    tab.new("medium", "8 8 r").win().is_live().expected_failures = ["404", "htmx:"]
    claim = tab.page.get_by_role("link", name="Sign up to claim it")
    expect(claim).to_be_visible()
    tab.sign_up("elsewhere")
    expect(tab.page.locator("#outcome")).to_contain_text("You rank")
    expect(claim).to_have_count(0)
    expect(tab.page.locator(".who")).to_contain_text("elsewhere")


def test_open_details_outlast_a_look_at_the_server(tab):
    tab.imported().win().page.click("#outcome summary")
    patch = tab.page.request.get(tab.url, headers={"HX-Request": "true"}).text()
    assert 'id="outcome"' in patch
    tab.page.evaluate(
        """patch => htmx.swap("#sender", patch, {swapStyle: "patch", settleDelay: 0},
            {contextElement: document.getElementById("sender")})""",
        patch,
    )
    expect(tab.page.locator("#result-details")).to_have_attribute("open", "")


@pytest.mark.parametrize("language", LOCALES)
def test_a_first_win_is_whole_on_a_phone_after_signing_up_to_claim_it(visit, language):
    phone = visit(language=language, reduced_motion="reduce", **SHORT_PHONE)
    phone.new("small", "4 4 r").win().sign_up(f"claims-{language}").open(phone.url)
    expect(phone.page.locator(".side .flash")).to_be_attached()
    assert_details_cover_nothing(phone)
    assert out_of_sight(phone, "#outcome :is(.meaning a, .actions > *)") == []


def test_details_keep_off_the_buttons_of_a_result_with_one_line(visit):
    phone = visit(reduced_motion="reduce", **SHORT_PHONE).new("small", "4 4 r").win()
    staff_do(phone, "void_result")
    assert_details_cover_nothing(phone.open(phone.url))


@pytest.mark.parametrize("screen", [SHORT_PHONE, LANDSCAPE], ids=["upright", "sideways"])
def test_a_phones_menu_makes_way_for_the_answer_to_a_typed_move(visit, screen):
    phone = visit(**screen).imported().is_live()
    phone.expected_failures = ["400", "htmx:"]
    menu = phone.page.locator("#menu")
    phone.open_menu().type_move(A_PLUS)
    phone.shows(4, 4, "1")
    expect(menu).to_be_visible()
    phone.type_move("99 1 r")
    expect(phone.page.locator("#notice")).not_to_be_empty()
    expect(menu).to_be_hidden()
    expect(phone.page.locator("#typed")).to_have_value("99 1 r")
    phone.open_menu().type_move(";".join(WINNING_MOVES))
    phone.has_status("won")
    expect(menu).to_be_hidden()
