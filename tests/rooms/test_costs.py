"""A full room takes no more queries, commits or rendering than a small one."""

from contextlib import contextmanager

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.models import Game, PlayerStats
from games.services import stats
from tests.rooms.party import Party
from tests.visitors import Visitor

pytestmark = pytest.mark.usefixtures("time", "db")


def room_of(time, count, kind="race", **terms):
    """Every other player is signed in."""
    room = Party(time, kind, **terms)
    for number in range(count):
        name = f"{room.code}-{number}"
        room.join(name, Visitor.signed_in(name) if number % 2 else None)
    return room


@contextmanager
def statements():
    """Yields a list, which holds the block's SQL once the block has ended."""
    found = []
    with CaptureQueriesContext(connection) as captured:
        yield found
    found += [query["sql"] for query in captured]


def commits(sql):
    """A test runs in a transaction, so each of the product's own is an outermost savepoint."""
    depth = count = 0
    for statement in sql:
        if statement.startswith("SAVEPOINT"):
            depth += 1
        elif statement.startswith("RELEASE"):
            depth -= 1
            count += depth == 0
        elif not statement.startswith("SELECT"):
            count += depth == 0
    return count


def test_ending_a_round_takes_the_same_few_queries_and_commits_for_any_number(time):
    costs = []
    for count in (4, 44):
        race = room_of(time, count).begin().all_move()
        with statements() as sql:
            race.do("end/")
        costs.append((len(sql), commits(sql)))
        assert {status for _, status in race.table("status")} == {"given-up"}
    assert costs[0] == costs[1]
    assert costs[0][1] <= 4
    totals = PlayerStats.objects.all()
    assert [(each.size, each.losses) for each in totals] == [("all", 1)] * 24
    assert not any(stats.rebuild(each.user_id, dry_run=True) for each in totals)
    assert not Game.objects.filter(solved_bbbv=None).exists()
