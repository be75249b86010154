import pytest
from playwright.sync_api import expect

from tests.browser.tabs import A_PLUS, SHORT_PHONE, WINNING_CELLS


@pytest.fixture
def plain(visit):
    return visit(java_script_enabled=False)


def play(tab, action):
    """The reply may differ from the page only in its fragment, so wait for the new version."""
    game = tab.page.locator("#game")
    version = game.get_attribute("data-version")
    action()
    expect(game).not_to_have_attribute("data-version", version)
    tab.page.wait_for_load_state()


def test_a_game_is_won_with_javascript_off(plain):
    plain.imported()
    for point in WINNING_CELLS:
        play(plain, plain.cell(*point).click)
    expect(plain.page.locator("#outcome")).to_contain_text("You won")
    plain.choose("New game")
    plain.has_status("ready")


def test_marks_chords_typed_moves_and_hints(plain):
    plain.imported(moves=A_PLUS).page.get_by_label("Mark", exact=True).check()
    play(plain, plain.cell(3, 3).click)
    play(plain, plain.cell(4, 4).click)
    play(plain, lambda: plain.type_move("4 6 m"))
    assert plain.stored_moves == [A_PLUS, "3 3 m", "4 4 c", "4 6 m"]
    plain.choose("Hint")
    expect(plain.page.locator("[data-hint=safe]")).to_have_count(1)
    plain.choose("Risks")
    expect(plain.cell(3, 3)).to_have_attribute("data-risk", "100")
    play(plain, plain.cell(1, 6).click)
    plain.shows(1, 6, "marked")
    expect(plain.page.locator("[data-hint=safe]")).to_have_count(1)


def test_a_phone_begins_on_the_front_page_and_opens_the_menu(visit):
    plain = visit(java_script_enabled=False, **SHORT_PHONE)
    plain.page.goto("/")
    plain.follow(plain.cell(4, 4).tap)
    plain.shows(4, 4, "0")
    plain.page.get_by_role("link", name="Menu", exact=True).tap()
    plain.choose("Print")
    expect(plain.page.locator("main")).to_contain_text("8x8x10")


def test_a_refused_move_comes_back_as_typed(plain):
    plain.imported().expected_failures = ["400"]
    plain.type_move("3 4 x")
    expect(plain.page.get_by_role("alert")).to_contain_text("is not an action")
    expect(plain.page.locator("#typed")).to_have_value("3 4 x")


@pytest.mark.parametrize("java_script_enabled", [False, True])
def test_every_item_of_both_menus(visit, java_script_enabled):
    tab = visit(java_script_enabled=java_script_enabled)
    main = tab.page.locator("main")
    tab.page.goto("/")
    tab.choose("Load an Existing Game")
    expect(main).to_contain_text("No save game")
    tab.choose("Start a New Game")
    tab.page.get_by_label("Expert").check()
    tab.choose("Start the game")
    play(tab, tab.cell(4, 4).click)
    tab.choose("Print")
    expect(main).to_contain_text("30x16x99")
    tab.choose("Back to the game")
    tab.open_menu()
    main.get_by_text("Save", exact=True).click()
    tab.page.get_by_label("Name of the save").fill("<b>Later</b>")
    tab.choose("Save game")
    tab.choose("Quit")
    tab.choose("Load an Existing Game")
    expect(main.get_by_role("heading", name="<b>Later</b>")).to_be_visible()
    tab.choose("Continue")
    tab.shows(4, 4, "0")
    tab.choose("Pause")
    tab.choose("Play")
    tab.open_menu()
    main.get_by_text("Start Over", exact=True).click()  # a named save asks first
    tab.choose("Yes, start over")
    tab.shows(4, 4, "covered")
    tab.choose("Help")
    expect(main).to_contain_text("1-2-1")
    tab.page.goto("/")
    tab.choose("Quit")
    expect(main).to_contain_text("Goodbye")
