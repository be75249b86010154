import re

import pytest

from games.models import Board, Game
from games.solver.errors import NoBoardError
from tests.views.reading import everything_stored, words
from tests.visitors import BROWSER, HTMX, Visitor, cell_states


def form_values(html):
    """What a browser would submit from a page's text fields and checked radio buttons."""
    tags = re.findall(r"<input[^>]*>", html)
    chosen = [tag for tag in tags if 'type="text"' in tag or " checked" in tag]
    fields = [dict(re.findall(r'(\w+)="([^"]*)"', tag)) for tag in chosen]
    return {field["name"]: field.get("value", "") for field in fields}


@pytest.mark.parametrize(
    ("fields", "header"),
    [
        ({"size": "small"}, "8x8x10"),
        ({"size": "medium"}, "16x16x40"),
        ({"size": "expert"}, "30x16x99"),
        ({"size": "large"}, "30x16x99"),
        ({"size": "small", "width": "junk", "mines": -1}, "8x8x10"),
        ({"size": "custom", "width": 8, "height": 24, "mines": 10}, "8x24x10"),
        ({"size": "custom", "width": 30, "height": 24, "mines": 668}, "30x24x668"),
        ({"size": "square", "side": 2, "mines": 3}, "2x2x3"),
        ({"size": "square", "side": 5, "mines": 4}, "5x5x4"),
        ({"size": "square", "side": 100, "mines": 9999}, "100x100x9999"),
    ],
)
def test_each_size_shows_its_covered_map(guest, fields, header):
    game = guest.new(**fields)
    width, height, _ = map(int, header.split("x"))
    assert re.fullmatch(r"/games/\w+/", game.url)
    assert game.get("map.txt").text.split() == [header, *["#" * width] * height]
    assert list(cell_states(game.page).values()) == ["covered"] * width * height


@pytest.mark.parametrize(
    ("fields", "allowed"),
    [
        ({"size": "custom", "width": "7", "height": "8", "mines": "10"}, "8 to 30"),
        ({"size": "custom", "width": "31", "height": "8", "mines": "10"}, "8 to 30"),
        ({"size": "custom", "width": "8", "height": "25", "mines": "10"}, "8 to 24"),
        ({"size": "custom", "width": "8", "height": "8", "mines": "9"}, "10 to 63"),
        ({"size": "custom", "width": "30", "height": "24", "mines": "669"}, "10 to 668"),
        ({"size": "custom", "width": "8", "height": "8", "mines": ""}, "10 to 63"),
        ({"size": "square", "side": "1", "mines": "1"}, "2 to 100"),
        ({"size": "square", "side": "101", "mines": "1"}, "2 to 100"),
        ({"size": "square", "side": "5", "mines": "0"}, "1 to 24"),
        ({"size": "square", "side": "5", "mines": "25"}, "1 to 24"),
        ({"size": "square", "side": "five", "mines": "4"}, "2 to 100"),
        ({"size": "square", "side": "5.5", "mines": "4"}, "2 to 100"),
        ({"size": "small", "rules": "health", "health": "0"}, "1 to 9"),
        ({"size": "small", "health": "10"}, "1 to 9"),
    ],
)
def test_a_value_out_of_range_comes_back_as_typed_with_its_range(guest, fields, allowed):
    response = guest.post("/games/new/", fields)
    assert response.status_code == 400
    assert f"Enter a whole number from {allowed}." in words(response)
    assert form_values(response.text).items() >= fields.items()
    assert not Board.objects.exists()


@pytest.mark.parametrize(
    ("fields", "health"),
    [
        ({}, 3),
        ({"health": 1}, 1),
        ({"rules": "health", "health": 9}, 9),
        ({"rules": "classic", "health": 9}, 1),
        ({"rules": "flag-all"}, 1),
    ],
)
def test_the_rules_set_the_health(guest, fields, health):
    assert guest.new(**fields).score["health"] == health
    assert guest.imported(**fields).score["health"] == health


@pytest.mark.parametrize("start", ["", "opening", "no-guess"])
def test_an_opening_start_reveals_a_blank(guest, start):
    assert guest.new("expert", start=start).play("30 16 r").map[15][29] == "."


def test_a_random_start_may_hit_a_mine(guest):
    # One safe cell in 900: that none of five games hits is a chance of under 1 in 10**14.
    games = [guest.new("square", side=30, mines=899, start="random") for _ in range(5)]
    assert 2 in {game.play("1 1 r").score["health"] for game in games}


def test_mines_are_laid_only_at_the_first_reveal(guest):
    game = guest.new().play("1 1 m; 1 1 r; 2 2 q; 3 3 c")
    assert (game.score["status"], game.stored.board.bitmap) == ("ready", None)
    assert game.play("8 8 r").layout.mine_count == 10


@pytest.mark.parametrize("who", ["guest", "member"])
def test_the_last_choice_is_remembered(request, who):
    visitor = request.getfixturevalue(who)
    choice = {"size": "square", "side": "7", "mines": "6", "health": "5", "start": "safe"}
    visitor.new(**choice)
    assert form_values(visitor.text("/games/new/")).items() >= choice.items()


def test_too_dense_for_no_guess_is_said_on_the_form(guest):
    fields = {"size": "custom", "width": 30, "height": 24, "mines": 668, "start": "no-guess"}
    response = guest.post("/games/new/", fields)
    assert response.status_code == 400
    assert re.search("Too dense for no-guess.*ordinary board", words(response))


@pytest.mark.parametrize("headers", [BROWSER, HTMX], ids=["page", "htmx"])
def test_a_no_guess_board_that_is_not_found_offers_an_ordinary_one(guest, monkeypatch, headers):
    def give_up(*_):
        raise NoBoardError

    monkeypatch.setattr("games.solver.generation.lay_no_guess", give_up)
    game = guest.new("medium", start="no-guess")
    before = everything_stored()
    response = game.post("moves/", headers, moves="1 1 m; 8 8 r")
    assert response.status_code == 409
    assert "play an ordinary board" in words(response)
    assert response.get("HX-Trigger") == ("offer-ordinary" if headers is HTMX else None)
    assert everything_stored() == before

    assert game.then("ordinary/").play("8 8 r").map[7][7] == "."
    assert game.stored.board_kind == "opening"


def test_a_no_guess_game_that_has_begun_keeps_its_board(guest):
    game = guest.new("medium", start="no-guess").play("8 8 r")
    assert game.post("ordinary/").status_code == 409
    assert game.stored.board_kind == "no-guess"


def test_a_visit_that_starts_no_game_stores_nothing(guest):
    pages = "/ /games/ /games/new/ /games/import/ /games/history/ /help/ /goodbye/ /daily/"
    pages += " /leaderboard/ /leaderboard/wins/ /preferences/ /accounts/login/ /accounts/signup/"
    for page in pages.split():
        guest.text(page)
    assert guest.post("/games/new/", {"size": "vast"}).status_code == 400
    assert not any(everything_stored().values())
    assert set(guest.cookies) == {"csrftoken", "guest"}


def test_a_guest_owns_games_through_a_cookie_that_lasts_a_year(guest):
    first, second = guest.new(), guest.new()
    cookie = guest.cookies["guest"]
    assert (cookie["max-age"], cookie["httponly"]) == (365 * 24 * 3600, True)
    assert first.stored.guest_key == second.stored.guest_key
    assert cookie.value not in str(list(Game.objects.values()))


def test_posts_need_the_csrf_token_that_the_front_page_sets(db):
    bot = Visitor(enforce_csrf_checks=True)
    bot.get("/")
    assert bot.post("/games/new/", {"size": "small"}).status_code == 403
    token = {"X-CSRFToken": bot.cookies["csrftoken"].value}
    assert bot.post("/games/new/", {"size": "small"}, headers=token).status_code == 302


def test_a_preset_does_not_forget_the_last_custom_size(guest):
    guest.new("custom", width=23, height=11, mines=37)
    guest.new("expert")
    page = guest.text("/games/new/")
    kept = dict(re.findall(r'name="(width|height|mines)" value="(\d+)"', page))
    assert kept == {"width": "23", "height": "11", "mines": "37"}


@pytest.mark.parametrize("side", [2, 3])
def test_a_square_too_small_for_no_guess_says_so(guest, side):
    fields = {"size": "square", "side": side, "mines": 1, "start": "no-guess"}
    text = words(guest.post("/games/new/", fields))
    assert ("Too small for no-guess" in text, "at most 0" in text) == (True, False)
    assert guest.new(**{**fields, "side": 4}).play("2 2 r").score["revealed"] >= 9
