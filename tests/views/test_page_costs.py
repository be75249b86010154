"""What the dearest pages ask of the database, counted in queries and in SQLite's own steps."""

from contextlib import contextmanager

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.models import StoredMove
from games.players import Player
from games.selectors import download
from games.services import bulk
from games.training import selectors
from games.training.models import Attempt, Learner, StoredPuzzle

on_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="it counts SQLite's steps")


@contextmanager
def counted_steps():
    steps = []
    connection.connection.set_progress_handler(lambda: steps.append(1), 1)
    try:
        yield steps
    finally:
        connection.connection.set_progress_handler(None, 1)


@contextmanager
def queries_on_moves():
    found = []
    with CaptureQueriesContext(connection) as queries:
        yield found
    found += [each["sql"] for each in queries if StoredMove._meta.db_table in each["sql"]]


@on_sqlite
def test_finding_a_new_puzzle_takes_no_longer_for_one_who_has_met_thousands(member):
    learner, player = Learner.objects.create(user=member.user), Player(member.user.pk)

    def steps_after_adding(count):
        StoredPuzzle.objects.all().delete()
        puzzles = StoredPuzzle.objects.bulk_create(
            StoredPuzzle(width=2, height=2, mine_count=1, rating=1000 + number / count)
            for number in range(count)
        )
        met = [puzzle for number, puzzle in enumerate(puzzles, 1) if number % 20]
        Attempt.objects.bulk_create(Attempt(learner=learner, puzzle=puzzle) for puzzle in met)
        with counted_steps() as steps:
            assert selectors.unmet_within(player, (900.0, 1100.0)).first() == puzzles[19]
        return len(steps)

    assert steps_after_adding(2000) < 2 * steps_after_adding(40)


def test_a_reviewed_replay_reads_its_moves_once(member):
    game = member.imported().lose()
    member.text(game.url + "replay/")
    with queries_on_moves() as queries:
        member.text(game.url + "replay/")
    assert len(queries) == 1


def test_a_download_reads_many_games_moves_at_once(member):
    for _ in range(6):
        member.imported().win()
    with queries_on_moves() as queries:
        assert len(list(download.games_of(member.user))) == 6
    assert len(queries) == 1


def test_moves_are_erased_in_parts_whatever_their_games_say_they_have(member, monkeypatch):
    kept, *doomed = (member.imported().win().stored for _ in range(4))
    member.user.games.update(move_count=0)  # as a practice game says while it is copied
    for game, most, parts in ((doomed[0], 1, kept.move_count), (doomed[1], 1000, 1)):
        monkeypatch.setattr(bulk, "ROWS_AT_A_TIME", most)
        with queries_on_moves() as queries:
            bulk.erase_moves([game.pk] if most == 1 else [each.pk for each in doomed])
        assert sum(sql.startswith("DELETE") for sql in queries) == parts
    assert kept.moves.count() == StoredMove.objects.count() == kept.move_count > 1
