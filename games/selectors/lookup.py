"""A game and its board by their ID. Nearly every request asks this, so its SQL is prepared once."""

from collections.abc import Iterable

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import QuerySet

from games.models import Board, Game
from minesweeper_site.common.compiled import compiled
from minesweeper_site.common.prepared import Columns, JsonStrings, as_json, for_each_connection


@for_each_connection
def _prepared(database: BaseDatabaseWrapper) -> tuple[Columns[Game], Columns[Board], str]:
    games, boards = Columns(Game, database), Columns(Board, database)
    # Short aliases, because the SQLite backend scans the whole text at each call.
    selected = [f"g.{name}" for name in games.names] + [f"b.{name}" for name in boards.names]
    select = (
        f"SELECT {','.join(selected)} FROM {games.table} g JOIN {boards.table} b "
        "ON board_id = b.id WHERE public_id = %s"
    )
    return games, boards, select


def find_game(public_id: str, *, lock: bool = False) -> Game | None:
    """Load a game without checking its owner. With `lock`, call inside a transaction."""
    database = connections[DEFAULT_DB_ALIAS]
    games, boards, select = _prepared(database)
    if lock and database.features.has_select_for_update:
        select += " FOR UPDATE OF g"
    with database.cursor() as cursor:
        cursor.execute(select, [public_id])
        row = cursor.fetchone()
    if row is None:
        return None
    game = games.load(row[: len(games.fields)])
    game.board = boards.load(row[len(games.fields) :])
    return game


def lock_versions(public_ids: Iterable[str]) -> dict[str, int]:
    """Lock games, always in the same order so as not to deadlock, and return their versions."""
    return dict(_versions(as_json(list(public_ids)))[:])


@compiled
def _versions(public_ids: str) -> QuerySet[Game, tuple[str, int]]:
    games = Game.objects.select_for_update().filter(public_id__in=JsonStrings(public_ids))
    return games.order_by("pk").values_list("public_id", "version")
