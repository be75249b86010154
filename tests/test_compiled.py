"""A compiled query must read what the ORM reads, for values other than those it first saw."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from games.models import Game
from games.players import Player
from minesweeper_site.accounts.models import User
from minesweeper_site.common.compiled import compiled

NOW = timezone.now()
DAY = timedelta(days=1)


@pytest.fixture
def users(db):
    return [User.objects.create(username=f"u{n}", date_joined=NOW - n * DAY) for n in range(5)]


@compiled
def joined(since, but=(), *, order="pk"):
    return User.objects.filter(date_joined__gte=since).exclude(username__in=but).order_by(order)


@pytest.mark.parametrize("order", ["pk", "-username"])
def test_it_reads_what_the_orm_reads(users, order):
    for days in range(-1, 5):
        for but in [(), ("u1",), ("u0",), ("u2", "'; %s")]:
            query = joined(NOW - days * DAY, but, order=order)
            expected = list(query.queryset)
            assert [user.date_joined for user in query] == [user.date_joined for user in expected]
            assert (
                query.count()
                == len(expected)
                == len({*map("u{}".format, range(days + 1))} - {*but})
            )
            assert (query.first(), query[1:3]) == (query.queryset.first(), expected[1:3])
            assert list(query.page("2", 2)) == (expected[2:4] or expected)


def test_the_queryset_is_built_once_and_its_rows_are_read_each_time(users):
    builds = []

    @compiled
    def named(name):
        builds.append(name)
        return User.objects.filter(username=name)

    assert [named(f"u{n}").first() for n in range(5)] == users
    users[0].delete()
    assert named("u0").first() is None
    assert len(builds) == 1


def test_each_kind_of_player_gets_only_their_own_games(member, guest, django_assert_num_queries):
    games_of = compiled(lambda player: Game.objects.filter(player.games).select_related("board"))
    member.started(), guest.started()
    mine, theirs = Game.objects.order_by("pk")
    assert list(games_of(Player(member.user.pk))) == [mine]
    assert list(games_of(Player(guest_key=theirs.guest_key))) == [theirs]
    assert list(games_of(Player(member.user.pk + 1))) == list(games_of(Player(guest_key="x"))) == []
    with django_assert_num_queries(0):
        assert (list(games_of(Player())), games_of(Player()).count()) == ([], 0)


def test_threads_share_the_sql_but_no_values(transactional_db, users):
    def count_often(days):
        try:
            return {joined(NOW - days * DAY).count() for _ in range(200)}
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(count_often, range(4))) == [{1}, {2}, {3}, {4}]


def test_an_argument_that_cannot_be_bound_is_refused(users):
    with pytest.raises(TypeError, match="takes no User"):
        joined(users[0]).first()
