"""Ending one game or many."""

import pytest
from django.db import connection

from games.models import BestTime, Game, Status
from games.services import stats
from games.services.results import end_game, end_games
from tests.visitors import Visitor

pytestmark = pytest.mark.usefixtures("time", "db")


def loaded(game):
    return Game.objects.select_related("board").get(public_id=game.id)


@pytest.mark.parametrize(
    ("is_signed_in", "status", "queries"),
    [(False, Status.WON, 1), (True, Status.LOST, 6), (True, Status.WON, 8)],
)
def test_one_game_ends_in_a_few_queries(
    time, django_assert_num_queries, is_signed_in, status, queries
):
    visitor = Visitor.signed_in("ann") if is_signed_in else Visitor()
    visitor.won(time, seconds=50)
    game = loaded(visitor.started())
    game.elapsed_ms = 40_000
    locks = is_signed_in and connection.features.has_select_for_update
    with django_assert_num_queries(queries + locks):
        end_game(game, status)
    stored = Game.objects.get(pk=game.pk)
    for field in Game._meta.concrete_fields:
        assert getattr(stored, field.attname) == getattr(game, field.attname), field


def test_several_games_of_one_player_can_end_together():
    ann = Visitor.signed_in("ann")
    games = [loaded(ann.started()) for _ in range(3)]
    for game, seconds in zip(games, (50, 40, 45), strict=True):
        game.elapsed_ms = 1000 * seconds
    end_games(dict(zip(games, (Status.WON, Status.WON, Status.LOST), strict=True)))
    totals = ann.user.stats.get(size="small")
    assert (totals.wins, totals.losses, totals.streak, totals.best_streak) == (2, 1, 0, 2)
    assert set(BestTime.objects.values_list("game", flat=True)) == {games[1].pk}
    assert stats.rebuild(ann.user.pk, dry_run=True) == []
