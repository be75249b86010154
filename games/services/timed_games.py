"""Games that the site opens and stops for their players, many at once and at stored times.

They are made covered, so there is nothing to hide before they open. `Game.due_at` holds the next
time: first the opening's, and then the deadline. The app that made them acts on it in
`Mode.catch_up`. Call all but `stop_games` inside a transaction.
"""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from games.engine.minefield import Minefield
from games.models import Board, Game, GameQuerySet, SeenBoard, Status, StoredMove
from games.modes import Mode
from games.players import Player
from games.selectors.progress import MOVED
from games.services import stats
from games.services.results import end_games
from games.services.starting import opening_step, unsaved_game

_NEXT_VERSION = F("version") + 1


def create_games(
    players: Iterable[Player], mode: type[Mode], board: Board, opens_at: datetime, **terms: Any
) -> list[Game]:
    """One for each player, on the same mines."""
    now = timezone.now()
    return Game.objects.bulk_create(
        unsaved_game(player, mode, board, now, due_at=opens_at, **terms) for player in players
    )


def lock_games(games: GameQuerySet) -> list[int]:
    """In one order, so that two who lock several cannot deadlock. Returns their ids.

    Deleted games are locked too, because erasing one goes on to the rows that point at it.
    """
    return list(games.select_for_update().order_by("pk").values_list("pk", flat=True))


def open_games(games: GameQuerySet, at: datetime, deadline: datetime | None) -> bool:
    """Reveal each board's start cell. Returns whether that alone has cleared a board.

    All games on one board take the same step, which is worked out once.
    """
    waiting = Game.objects.filter(pk__in=lock_games(games)).unfinished()
    by_board: dict[int, list[Game]] = {}
    for game in waiting.prefetch_related("board"):
        by_board.setdefault(game.board_id, []).append(game)
    is_cleared = False
    for alike in by_board.values():
        cell = alike[0].board.start_cell
        assert cell is not None
        step = opening_step(alike[0], cell, at)
        is_cleared |= step.ending is not None
        state = step.after._asdict() | {"version": _NEXT_VERSION, "due_at": deadline}
        Game.objects.filter(pk__in=[game.pk for game in alike]).update(**state)
        (move,) = step.rows
        StoredMove.objects.bulk_create(
            StoredMove(game=game, **move._replace(version=game.version + 1)._asdict())
            for game in alike
        )
    return is_cleared


def set_deadline(games: GameQuerySet, deadline: datetime | None) -> None:
    Game.objects.filter(pk__in=lock_games(games)).update(due_at=deadline, version=_NEXT_VERSION)


@transaction.atomic
def stop_games(games: GameQuerySet, at: datetime) -> None:
    """End the unfinished games in which a player has moved, as they stand."""
    in_play = games.unfinished().filter(MOVED).select_for_update().order_by("pk")
    statuses, now = {}, timezone.now()
    for game in in_play.prefetch_related("board"):
        board = game.board
        field = Minefield(board.grid, board.mine_count, game.engine_rules, None, game.cells)
        game.clock = game.clock.at(at)
        game.version, game.updated_at = game.version + 1, now
        statuses[game] = Status.WON if field.won else Status.GIVEN_UP
    end_games(statuses, at)


def drop_unplayed(games: GameQuerySet, at: datetime, mode: type[Mode]) -> None:
    """End those in which nobody has moved, as games of `mode`: a kind that counts nowhere."""
    unplayed = Game.objects.filter(pk__in=lock_games(games)).kept().exclude(MOVED | mode.games())
    # A player can give a game up by hand, which counts at once.
    owners = set(unplayed.counted().values_list("user", flat=True)) - {None}
    # Such a game shows its mines, and can be erased. No challenge on them may then be a first try.
    players = unplayed.filter(team=None).values("board_id", "user_id", "guest_key")
    SeenBoard.objects.bulk_create(SeenBoard(seen_at=at, **each) for each in players)
    unplayed.update(
        origin=mode.origin,
        status=Status.GIVEN_UP,
        ended_at=at,
        running_since=None,
        counted_on=None,
        version=_NEXT_VERSION,
    )
    for user_id in sorted(owners):
        stats.rebuild(user_id)
