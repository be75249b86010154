"""Whole visits that cross several pages, accounts and devices."""

import re

import pytest
from playwright.sync_api import expect

from tests.boards import A, rows, winning_moves
from tests.browser.tabs import A_PLUS, points
from tests.visitors import PASSWORD


def enter(tab, button, **fields):
    for name, value in fields.items():
        tab.page.fill(f"[name={name}]", value)
    tab.choose(button)


def click_to_win(tab):
    for point in points(winning_moves(tab.layout)):
        if tab.cell(*point).get_attribute("data-state") == "covered":
            tab.cell(*point).click()
    tab.has_status("won")


def test_a_guest_signs_up_saves_wins_elsewhere_and_is_counted(visit, site):
    home, away, office = visit(), visit(), visit()
    home.page.goto("/")
    home.choose("Medium")
    home.cell(8, 8).click()
    home.page.wait_for_url("**/games/*/")
    home.url = home.page.locator("#game").get_attribute("data-url")
    home.follow(home.page.get_by_role("link", name="Sign in").click)
    home.choose("Create an account")
    enter(home, "Sign up", username="Traveller", password1=PASSWORD, password2=PASSWORD)
    home.shows(8, 8, "0")
    home.open_menu().page.get_by_text("Save", exact=True).click()
    enter(home, "Save game", name="For the train")

    away.page.goto("/accounts/login/")
    enter(away, "Sign in", username="tRAVELLER", password=PASSWORD)
    away.choose("Load an Existing Game")
    expect(away.page.get_by_role("heading", name="For the train")).to_be_visible()
    away.choose("Continue")
    click_to_win(away)
    away.follow(away.page.get_by_role("link", name="Traveller").click)
    expect(away.page.locator("#wins")).to_have_text("1")

    site.env["DJANGO_SUPERUSER_PASSWORD"] = PASSWORD
    site.command("createsuperuser", "--noinput", "--username", "operator", check=True)
    office.page.goto("/admin/games/playerstats/?q=traveller")
    office.page.fill("[name=username]", "operator")
    office.page.fill("[name=password]", PASSWORD)
    office.follow(office.page.get_by_role("button", name="Log in").click)
    expect(office.page.locator("#result_list .field-wins").first).to_have_text("1")
    office.page.goto("/admin/")
    office.follow(office.page.locator("a[href='/admin/stats/']").first.click)
    expect(office.page.locator("body")).to_contain_text("Traveller")


def test_a_game_goes_on_after_signing_up_in_another_tab(tab):
    other = tab.imported(moves=A_PLUS).beside()
    other.page.goto("/accounts/signup/")
    enter(other, "Sign up", username="two-tabs", password1=PASSWORD, password2=PASSWORD)
    tab.cell(3, 4).click()
    tab.choose("Pause")
    tab.has_status("paused")
    assert tab.stored_moves == [A_PLUS, "3 4 r"]


def test_a_challenge_link_is_copied_played_and_compared(visit):
    owner = visit(permissions=["clipboard-read", "clipboard-write"])
    owner.sign_up("challenger").imported().win().choose("Review")
    owner.page.click("#sharing summary")
    owner.choose("Challenge a friend")
    owner.page.get_by_role("button", name="Copy").click()
    expect(owner.page.get_by_role("button", name="Copied")).to_be_visible()
    friend = visit()
    friend.page.goto(owner.page.evaluate("navigator.clipboard.readText()"))
    friend.choose("Start")
    click_to_win(friend)
    friend.choose("Compare")
    expect(friend.page.get_by_role("rowheader")).to_contain_text(["challenger", "A guest You"])


@pytest.mark.parametrize("way", ["chosen", "drop", "paste"])
def test_a_board_file_is_chosen_dropped_or_pasted(tab, way):
    text = "\r\n".join(rows(A))
    tab.page.goto("/games/import/")
    if way == "chosen":
        file = {"name": "a.txt", "mimeType": "text/plain", "buffer": text.encode("utf-16")}
        tab.page.set_input_files("#id_file", file)
    else:
        tab.page.evaluate(
            """([way, text]) => {
                const data = new DataTransfer();
                data.items.add(new File([text], "a.txt"));
                const Kind = way === "drop" ? DragEvent : ClipboardEvent;
                document.dispatchEvent(new Kind(way, {dataTransfer: data, clipboardData: data}));
            }""",
            [way, text],
        )
    tab.choose("Import and play")
    tab.cell(8, 1).click()
    expect(tab.page.locator("#said")).to_have_text("37 cells revealed")


def test_the_largest_board_opens_in_one_click(tab):
    tab.imported(" ".join(["." * 100] * 99 + ["." * 99 + "*"])).cell(1, 1).click()
    tab.has_status("won")
    expect(tab.page.locator("#board [data-state=covered]")).to_have_count(0)


def begun_in_place(tab):
    tab.has_status("playing")
    tab.url = tab.page.locator("#game").get_attribute("data-url")
    expect(tab.page).to_have_url(tab.url)
    return tab


def test_the_front_page_is_played_at_once_and_then_shows_what_is_going_on(tab):
    tab.page.goto("/")
    tab.post("/games/new/", size="medium")  # its first click is never a win
    tab.page.reload()
    tab.cell(2, 7).dblclick()
    begun_in_place(tab).shows(2, 7, "0")
    assert tab.stored_moves == ["2 7 r"]
    tab.page.keyboard.press("F2")
    tab.goes_on_in_place().cell(4, 4).click()
    tab.shows(4, 4, "0")
    tab.page.goto("/")
    tab.choose("Continue")
    tab.shows(4, 4, "0")
    expect(tab.page.locator("#session")).to_contain_text(re.compile(r"Medium\s+Games\s+1"))


def test_the_front_page_is_played_by_keyboard(tab):
    tab.page.goto("/")
    tab.page.locator("#board [tabindex='0']").press("ArrowRight")
    tab.page.keyboard.press("Enter")
    expect(begun_in_place(tab).cell(2, 1)).to_be_focused()
    assert tab.stored_moves == ["2 1 r"]


def test_load_gives_up_the_ticked_games_and_a_tick_outlasts_a_move_elsewhere(tab):
    for _ in range(3):
        tab.imported(moves=A_PLUS)
    load = tab.beside().open("/games/")
    for tick in load.page.locator(".saves [type=checkbox]").all()[:2]:
        tick.check()
    tab.cell(3, 4).click()
    expect(load.page.locator(".saves")).to_contain_text("71% cleared")
    load.choose("Give up the ticked games")
    expect(load.page.locator("h1")).to_have_text("Give up 2 games?")
    load.choose("Give up")
    expect(load.page.locator(".saves li")).to_have_count(1)
    tab.has_status("given-up")
