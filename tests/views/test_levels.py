"""Levels of logic and the Evil preset, through the routes."""

import re

import pytest

from games.solver import generation
from tests.rooms.party import Party, reveal
from tests.solver.checker import level_of
from tests.views.reading import everything_stored, words
from tests.visitors import HTMX, JSON, cell_states

LEVELS = pytest.mark.parametrize("logic", ["simple", "patterns", "deep"])


def level(game):
    return level_of(game.layout, game.stored.first_cell)


def checked(page):
    return re.findall(r'name="(?:start|logic)"\s+value="([\w-]+)"[^>]*checked', page)


@LEVELS
def test_a_board_has_the_level_asked_for_and_so_has_the_next_but_neither_is_ranked(member, logic):
    game = member.new("medium", start="no-guess", logic=logic).play("8 8 r")
    assert (level(game), game.score["ranked"]) == (logic, False)
    assert "a level of logic was chosen" in game.page
    assert f"Logic: {logic.title()}" in game.page
    assert level(game.then("next/").play("1 1 r")) == logic


def test_only_a_no_guess_board_has_a_level(guest):
    assert guest.new(start="fair", logic="deep").stored.board.logic == "any"
    fields = {"size": "small", "start": "no-guess", "logic": "hard"}
    assert guest.post("/games/new/", fields, headers=JSON).status_code == 400


@pytest.mark.parametrize(
    "fields", [{}, {"start": "fair"}, {"start": "no-guess", "logic": "simple"}]
)
def test_evil_is_always_no_guess_and_deep(guest, fields):
    game = guest.new("evil", **fields)
    assert game.post("ordinary/").status_code == 409
    board = game.play("15 10 r").stored.board
    assert (board.width, board.height, board.mine_count, board.start) == (30, 20, 130, "no-guess")
    assert (level(game), game.score["ranked"], game.stored.title) == ("deep", True, "Evil")


def test_a_board_of_evils_shape_is_not_evil(guest):
    drawing = " ".join(["*" * 13 + "." * 17] * 10 + ["." * 30] * 10)
    following = guest.imported(drawing, "30 20 r; 1 1 r").then("next/").stored
    assert (following.size, following.board.start) == ("custom", "opening")


def test_a_level_that_is_not_found_is_refused_and_the_game_is_untouched(guest, monkeypatch):
    monkeypatch.setattr(generation, "REPAIR_STEPS", 5000)
    game = guest.new("square", side=9, mines=1, start="no-guess", logic="deep")
    refusal = game.post("moves/", HTMX, moves="5 5 r")
    assert (refusal.status_code, "No board of that level" in refusal.text) == (409, True)
    assert (game.stored.version, game.stored.board.is_laid) == (0, False)
    board = game.then("ordinary/").stored.board
    assert (board.start, board.logic) == ("opening", "any")


def test_the_front_page_remembers_the_kind_and_the_level_through_other_games(guest):
    assert checked(guest.text("/")) == ["no-guess", "any"]
    guest.new(start="no-guess", logic="patterns")
    guest.new(start="fair")
    guest.new("evil")
    assert len(cell_states(guest.text("/"))) == 600
    assert checked(guest.text("/?size=small")) == ["fair", "patterns"]
    assert 'value="strict"' not in guest.text("/?size=small")
    for start in ("strict", "safe"):
        guest.new(start=start)
        assert checked(guest.text("/")) == [start, "patterns"]
    before = everything_stored()
    assert checked(guest.text("/?start=no-guess&logic=deep")) == ["no-guess", "deep"]
    assert everything_stored() == before


@pytest.mark.parametrize(
    "terms", [{"logic": "deep"}, {"size": "evil", "start": "opening"}], ids=["medium", "evil"]
)
def test_a_room_can_choose_a_level(db, time, terms):
    party = Party(time, **terms).joined_by("Ann")
    assert "Logic: Deep" in words(party.host.text(party.url))
    assert level(party.begin().game("Ann")) == "deep"


def test_a_room_whose_level_is_not_found_starts_no_round(db, time, monkeypatch):
    monkeypatch.setattr(generation, "REPAIR_STEPS", 5000)
    party = Party(time, size="square", side=9, mines=1, logic="deep").joined_by("Ann")
    refusal = party.post("start/")
    assert (refusal.status_code, "that level of logic" in refusal.text) == (409, True)
    assert not party.stored.rounds.exists()


def test_a_room_that_leaves_evil_is_not_left_with_its_level(db, time):
    party = Party(time, size="evil")
    page = party.host.text(party.url + "terms/")
    assert (checked(page), "Unranked" in page) == (["no-guess", "any"], False)


@pytest.mark.parametrize(("logic", "warns"), [("any", True), ("simple", False)])
def test_only_deleting_an_attempt_can_end_a_clean_streak(member, logic, warns):
    game = reveal(member.started("expert", start="no-guess", logic=logic), 1)
    assert ("clean streak" in game.get("delete/").text) == warns
