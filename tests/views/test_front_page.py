"""The front page's board, and what the page says is going on."""

import re

import pytest
from django.core.cache import cache

from games.services import solver_calls
from games.services.results import void_result
from games.services.solver_calls import SolverBusyError
from minesweeper_site.accounts.models import User
from tests.views.reading import everything_stored, words
from tests.visitors import HTMX, PASSWORD, Visitor, cell_states


def welcome(visitor):
    return words(re.search(r'<div id="welcome".*(?=<footer)', visitor.text("/"), re.DOTALL)[0])


def test_a_visit_shows_the_usual_board_and_stores_nothing(guest):
    before, response = everything_stored(), guest.get("/")
    assert list(cell_states(response.text).values()) == ["covered"] * 64
    assert (everything_stored(), list(response.cookies)) == (before, ["csrftoken", "guest"])
    guest.new("medium")
    assert len(cell_states(guest.text("/"))) == 256


def test_a_new_game_can_begin_with_its_first_reveal(guest):
    game = guest.new("medium", cell="3 14")
    assert (game.score["clicks"], game.map[13][2]) == (1, ".")


@pytest.mark.parametrize("cell", ["", "9 1", "x", "1 1 r; 2 2"])
def test_a_first_cell_that_is_none_makes_no_game(guest, cell):
    before = everything_stored()
    assert guest.post("/games/new/", {"size": "small", "cell": cell}).status_code == 400
    assert everything_stored() == before


def test_a_first_reveal_that_is_refused_leaves_the_game_ready_and_says_why(guest, monkeypatch):
    def busy(*_):
        raise SolverBusyError("The solver is busy.")

    monkeypatch.setattr(solver_calls, "solve", busy)
    game = guest.new(start="no-guess", cell="4 4")
    assert ("The solver is busy." in words(game.page), game.score["status"]) == (True, "ready")


def test_a_page_that_stays_gets_its_game_and_opening_in_one_reply(guest):
    reply = guest.post(
        "/games/new/", {"size": "medium", "cell": "3 14", "in_place": "on"}, headers=HTMX
    )
    (url,) = re.findall(r'data-url="(.+?)"', reply.text)
    opened = {
        cell: state for cell, state in cell_states(guest.text(url)).items() if state != "covered"
    }
    assert opened
    assert cell_states(reply.text) == opened


def test_it_shows_the_game_to_continue_and_the_daily_with_its_streak(time, member):
    assert "One board for everyone" in welcome(member)
    daily = member.begin("/daily/")
    text, progress = welcome(member), daily.stored.progress
    assert f"Continue Daily board, 12 March 2031, {progress}% cleared" in text
    assert f"Daily board {progress}% cleared" in text
    time.passes(seconds=61)
    daily.win()
    assert "Daily board You won in 1:01.00 1-day streak" in welcome(member)


def test_an_empty_site_shows_no_zero(guest):
    assert "Recent wins 1 First place is free" in welcome(guest)


def test_it_counts_who_is_playing_and_names_none_of_them(time, guest, member):
    for player in (guest, member, member):
        player.new("expert", cell="4 4")
    assert "Recent wins 2 playing 1 First place is free" in welcome(Visitor())
    time.passes(minutes=6)
    cache.clear()
    assert "playing" not in welcome(guest)


def win(player, time, seconds):
    game = player.new("expert", cell="4 4")
    time.passes(seconds=seconds)
    game.win()
    return game


def test_recent_wins_are_those_on_public_tables(time, guest):
    games = {
        name: win(Visitor.signed_in(name), time, 200)
        for name in ("older", "hidden", "closed", "deletes", "voided", "leaves", "newer")
    }
    win(guest, time, 200)
    User.objects.filter(username="hidden").update(is_hidden=True)
    User.objects.filter(username="closed").update(is_active=False)
    games["deletes"].then("delete/")
    void_result(games["voided"].stored.pk)
    games["leaves"].visitor.post("/accounts/delete/", {"password": PASSWORD})
    stranger = Visitor()
    assert "newer Expert 3:20.00 older Expert 3:20.00" in welcome(stranger)
    assert not re.search("hidden|closed|deletes|voided|leaves", welcome(stranger))
    for replay in re.findall(r'href="(/games/\w+/replay/)"', stranger.text("/")):
        assert stranger.get(replay).status_code == 200


def test_the_header_leads_to_the_table_for_the_game_that_was_last_chosen(member):
    assert 'href="/leaderboard/"' in member.text("/help/")
    member.new("medium", start="no-guess")
    assert 'href="/leaderboard/?size=medium&amp;start=no-guess"' in member.text("/help/")


@pytest.mark.parametrize(
    ("query", "cells", "is_no_guess"),
    [
        ("size=expert", 480, True),
        ("size=medium&start=opening", 256, False),
        ("size=x&start=y", 64, True),
    ],
)
def test_choosing_a_size_stores_nothing(guest, query, cells, is_no_guess):
    before, page = everything_stored(), guest.text(f"/?{query}")
    assert (len(cell_states(page)), everything_stored()) == (cells, before)
    assert bool(re.search(r'value="no-guess"[^>]*checked', page)) == is_no_guess


def test_asking_again_with_one_key_gives_the_same_game_to_that_player_alone(guest, member):
    first, again = (guest.new("expert", cell="4 4", key="k") for _ in range(2))
    assert (again.id, again.score["clicks"]) == (first.id, 1)
    others = [member.new("expert", key="k"), guest.new("expert", key="l"), guest.new("expert")]
    assert len({game.id for game in [first, *others]}) == 4
