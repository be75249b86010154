"""Long games and large accounts take many short transactions, and little memory."""

import json
import re
import tracemalloc
from contextlib import contextmanager

import pytest
from django.db import connection, transaction

from games.models import Board, Game, StoredMove
from games.services import bulk, pruning
from games.services.play import add_moves
from games.services.step import MAX_MOVES_IN_A_GAME, MoveRow
from minesweeper_site.accounts.models import User
from minesweeper_site.common import limits
from tests.boards import A
from tests.visitors import PASSWORD

pytestmark = [pytest.mark.slow, pytest.mark.django_db(transaction=True)]


def long_game(visitor, moves):
    """A lost game whose first moves mark and unmark one cell."""
    game, padding = visitor.imported(A), moves - 4
    with transaction.atomic():
        rows = [MoveRow(number + 1, 1, 1, "m", 0, 0, 0) for number in range(padding)]
        add_moves(game.stored.pk, rows)
        Game.objects.filter(public_id=game.id).update(move_count=padding, clicks=padding)
    return game.play("8 1 r").hit(3)


@contextmanager
def rows_of_each_transaction():
    """How many rows each one wrote, which is what its time follows."""
    counts, current = [], [None]

    def watch(execute, sql, params, many, context):
        result = execute(sql, params, many, context)
        if sql.lstrip().startswith(("INSERT", "UPDATE", "DELETE")):
            if not connection.in_atomic_block or current[0] is None:
                counts.append(0)
            if connection.in_atomic_block and current[0] is None:
                current[0] = True
                transaction.on_commit(lambda: current.__setitem__(0, None))
            counts[-1] += max(context["cursor"].rowcount, 0)
        return result

    with connection.execute_wrapper(watch):
        yield counts


def test_practice_from_late_in_a_long_game_is_copied_in_parts(member):
    game = long_game(member, 10_000)
    with rows_of_each_transaction() as counts:
        practice = game.then("practice/", move=9_998)
    assert max(counts) <= bulk.ROWS_AT_A_TIME
    assert (practice.stored.moves.count(), practice.score["health"]) == (9_998, 2)
    assert practice.play("3 4 r").score["clicks"] == 9_999


def test_a_long_game_is_deleted_in_parts(member):
    game = long_game(member, 10_000)
    with rows_of_each_transaction() as counts:
        game.then("delete/")
    assert max(counts) <= bulk.ROWS_AT_A_TIME
    assert not StoredMove.objects.exists()


def test_prune_finishes_a_deletion_that_was_cut_off(member, time):
    cut_off, kept = long_game(member, 10), long_game(member, 10)
    Game.objects.filter(public_id=cut_off.id).update(is_deleted=True)
    time.passes(hours=2)
    pruning.prune_guest_games()
    assert (cut_off.stored.moves.count(), kept.stored.moves.count()) == (0, 10)


@pytest.mark.parametrize("by", ["its owner", "staff"])
def test_a_large_account_is_deleted_in_parts(member, staff, by):
    model = long_game(member, 6000).stored
    boards = Board.objects.bulk_create(Board(width=8, height=8, mine_count=9) for _ in range(2500))
    terms = {"user": member.user, "origin": "new", "full_health": 3, "cells": model.cells}
    Game.objects.bulk_create(Game(board=board, **terms) for board in boards)
    with rows_of_each_transaction() as counts:
        if by == "staff":
            staff.post(f"/admin/accounts/user/{member.user.pk}/delete/", {"post": "yes"})
        else:
            member.post("/accounts/delete/", {"password": PASSWORD})
    assert max(counts) <= bulk.ROWS_AT_A_TIME
    assert list(User.objects.all()) == [staff.user]
    assert not any(model.objects.exists() for model in (Game, Board, StoredMove))


def streamed(visitor, url):
    """The body, and the most memory that making it took."""
    response = visitor.get(
        url
    )  # once beforehand, for the review and whatever is loaded on first use
    body = b"".join(response.streaming_content).decode()
    tracemalloc.start()
    try:
        for _piece in visitor.get(url).streaming_content:
            pass
        return body, tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_the_longest_games_are_streamed_in_little_memory(member):
    game, _ = long_game(member, MAX_MOVES_IN_A_GAME), long_game(member, 5000)
    data, peak = streamed(member, "/accounts/data.json")
    assert [len(each["moves"]) for each in json.loads(data)["games"]] == [50_000, 5000]
    assert peak < 8_000_000
    page, peak = streamed(member, game.url + "replay/?move=1")
    assert len(json.loads(re.search(r'id="frames"[^>]*>(.*?)</script>', page)[1])) == 50_000
    assert peak < 4_000_000


def test_reading_long_games_is_limited_and_reading_usual_ones_is_not(member):
    long, usual = long_game(member, 2500), long_game(member, 10)
    limits.MOVES_READ.spend(f"user {member.user.pk}", limits.MOVES_READ.most - 2501)
    assert long.get("replay/").status_code == member.get("/accounts/data.json").status_code == 200
    refused = [
        long.get("replay/"),
        long.get("review.json"),
        long.get("turning-point/?move=2"),
        member.get("/accounts/data.json"),
        long.post("practice/", move=1),
    ]
    assert [each.status_code for each in refused] == [429] * 5
    assert usual.get("replay/").status_code == 200
