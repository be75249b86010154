"""New games and moves as JSON."""

import re
from random import Random

import pytest

from games.drawing.changes import PANEL_FIELDS, answer_to_moves, as_json
from games.drawing.patches import as_html
from games.engine.grid import Grid
from games.engine.rules import RuleSet
from games.models import Game
from games.players import Player
from games.selectors.games import own_game
from games.services import starting
from games.services.play import make_moves
from games.services.step import Batch, PlayState
from tests.boards import A
from tests.visitors import JSON, Seat, cell_states

FIGURES = ("status", "version", "stamp", "health", "left", "ack")


def cells_of(answer):
    return {(x, y): state for x, y, state in answer["cells"]}


def new(visitor, **fields):
    return visitor.post("/games/new/", fields, headers=JSON)


def test_a_new_game_is_described_and_can_be_played(guest):
    response = new(guest, size="expert", rules="classic")
    answer = response.json()
    game = Seat(guest, f"/games/{answer.pop('game')}/")
    assert (response.status_code, response["Location"]) == (201, game.url)
    assert answer | {"stamp": ""} == {
        "width": 30,
        "height": 16,
        "mines": 99,
        "status": "ready",
        "version": 0,
        "stamp": "",
        "ms": 0,
        "health": 1,
        "left": 99,
        "ack": 0,
        "cells": [],
    }
    moved = game.post("moves/", JSON, moves="9 9 r", stamp=answer["stamp"]).json()
    assert (moved["status"], moved["version"], moved["ack"]) == ("playing", 1, 1)
    assert cells_of(moved) == {c: s for c, s in cell_states(game.page).items() if s != "covered"}


def test_a_new_game_can_come_with_its_first_reveal(guest):
    answer = new(guest, size="expert", cell="3 4").json()
    assert (answer["status"], answer["ack"], cells_of(answer)[3, 4]) == ("playing", 1, "0")


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({}, "Size: "),
        ({"size": "square", "side": 101, "mines": 5}, "Side: "),
        ({"size": "small", "cell": "99 1"}, "off the board"),
    ],
)
def test_bad_terms_get_their_reason_and_make_no_game(guest, fields, reason):
    response = new(guest, **fields)
    assert (response.status_code, reason in response.json()["error"]) == (400, True)
    assert not Game.objects.exists()


def test_a_repeat_a_stale_version_a_refusal_and_a_pause(guest):
    game = guest.imported(A, "8 1 r")
    mark = {"moves": "3 3 m", "tab": "bot", "number": 1}
    assert game.post("moves/", JSON, **mark).json()["cells"] == [[3, 3, "marked"]]
    assert game.post("moves/", JSON, **mark).json()["cells"] == []
    assert cells_of(game.post("moves/", JSON, **mark, version=1).json()) == cell_states(game.page)
    refusal = game.post("moves/", JSON, moves="9 9 r")
    assert (refusal.status_code, list(refusal.json())) == (400, ["error"])
    game.post("pause/")
    paused = game.post("moves/", JSON, **mark, version=0).json()
    assert (paused["status"], paused["cells"]) == ("paused", [])


def random_batch(random, grid):
    moves = (
        f"{grid.point(random.randrange(grid.area))} {random.choice('rrrrmmcqsu')}"
        for _ in range(random.randint(1, 8))
    )
    return Batch(";".join(moves))


@pytest.mark.slow
def test_html_and_json_agree_on_1000_games(rf, member):
    request, player, endings = rf.get("/"), Player(member.user.pk), set()
    request.user = member.user
    for seed in range(1000):
        random = Random(seed)
        grid = Grid(side := random.randint(3, 6), side)
        terms = {"start": "safe", "rules": random.choice(list(RuleSet)), "health": 2}
        game = starting.new_game(player, "square", grid, random.randint(1, side), **terms)
        board = {tuple(grid.point(index)): "covered" for index in range(grid.area)}
        while not game.has_ended and game.version < 4:
            seen = random.choice([None, game.version, game.version, game.version + 1])
            result = make_moves(player, game.public_id, random_batch(random, grid))
            game, change = result.game, answer_to_moves(result, seen)
            html, answer = as_html(request, player, change), as_json(change)
            attributes = dict(re.findall(r'data-(\w+)="([^"]*)"', html.partition(">")[0]))
            assert [attributes[name] for name in FIGURES] == [str(answer[n]) for n in FIGURES]
            assert cell_states(html) == cells_of(answer), seed
            board |= cells_of(answer)
        stored = answer_to_moves(result._replace(game=own_game(player, game.public_id)), -1)
        assert board == cells_of(as_json(stored)), seed
        endings.add(game.status)
    assert endings >= {"playing", "won", "lost"}


def test_a_change_to_any_field_of_a_game_reaches_its_page():
    """A new field must be put in one of these groups, or in `PANEL_FIELDS`."""
    fixed = {"id", "public_id", "board_id", "team_id", "created_at", "size", "rules", "full_health"}
    of_a_result = {"ended_at", "counted_on", "winning_seconds", "bbbv", "solved_bbbv", "ranked"}
    of_a_result |= {"too_lucky", "is_public", "rulings"}
    not_shown = {"crew", "due_at", "is_deleted"}
    groups = [PlayState._fields, PANEL_FIELDS, fixed, of_a_result, not_shown]
    fields = [field.attname for field in Game._meta.concrete_fields]
    assert sorted(name for group in groups for name in group) == sorted(fields)
