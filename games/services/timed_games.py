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

from games.models import Board, Game, GameQuerySet, SeenBoard, Status, StoredMove
from games.models.ids import random_id
from games.modes import Mode
from games.players import Player
from games.selectors.progress import MOVED
from games.services import stats
from games.services.results import end_games
from games.services.starting import opening_step, unsaved_game
from minesweeper_site.common import prepared

_NEXT_VERSION = F("version") + 1


def create_games(
    players: Iterable[Player], mode: type[Mode], board: Board, opens_at: datetime, **terms: Any
) -> list[int]:
    """Store one for each player on the same mines, and return their ids in the players' order."""
    game = unsaved_game(Player(), mode, board, timezone.now(), due_at=opens_at, **terms)
    rows = [(random_id(), *player.ownership.values()) for player in players]
    prepared.insert_copies(game, ("public_id", "user", "guest_key"), rows)
    ids = dict(board.games.values_list("public_id", "pk"))
    return [ids[public_id] for public_id, _user, _guest_key in rows]


def lock_games(games: GameQuerySet) -> list[int]:
    """Lock them in the order of their ids, so that callers cannot deadlock, and return the ids.

    Deleted games are locked too, because erasing one also changes the rows that refer to it.
    """
    return list(games.select_for_update().order_by("pk").values_list("pk", flat=True))


def open_games(games: GameQuerySet, at: datetime, deadline: datetime | None) -> bool:
    """Reveal each board's start cell. Returns whether that alone has cleared a board.

    All games on one board take the same step, which is worked out once.
    """
    lock_games(games)
    versions: dict[int, dict[int, int]] = {}  # by board, and then by game
    for board_id, pk, version in games.unfinished().values_list("board", "pk", "version"):
        versions.setdefault(board_id, {})[pk] = version
    is_cleared = False
    for on_board in versions.values():
        first = Game.objects.select_related("board").get(pk=min(on_board))
        assert first.board.start_cell is not None
        step = opening_step(first, first.board.start_cell, at)
        is_cleared |= step.ending is not None
        state = step.after._asdict() | {"version": _NEXT_VERSION, "due_at": deadline}
        Game.objects.filter(pk__in=list(on_board)).update(**state)
        (move,) = step.rows
        rows = [(pk, version + 1) for pk, version in on_board.items()]
        prepared.insert_copies(StoredMove(**move._asdict()), ("game", "version"), rows)
    return is_cleared


def set_deadline(games: GameQuerySet, deadline: datetime | None) -> None:
    Game.objects.filter(pk__in=lock_games(games)).update(due_at=deadline, version=_NEXT_VERSION)


@transaction.atomic
def stop_games(games: GameQuerySet, at: datetime) -> None:
    """End the unfinished games in which a player has moved, as they stand."""
    in_play = games.unfinished().filter(MOVED).select_for_update().order_by("pk")
    statuses, now = {}, timezone.now()
    for game in in_play.prefetch_related("board"):
        game.clock = game.clock.at(at)
        game.version, game.updated_at = game.version + 1, now
        statuses[game] = Status.WON if game.minefield().won else Status.GIVEN_UP
    end_games(statuses, at)


def drop_unplayed(games: GameQuerySet, at: datetime, mode: type[Mode]) -> None:
    """End those in which nobody has moved, as games of `mode`: a kind that counts nowhere."""
    unplayed = Game.objects.filter(pk__in=lock_games(games)).kept().exclude(MOVED | mode.games())
    # A game that its player gave up is already in their statistics, which must be rebuilt.
    owners = set(unplayed.counted().values_list("user", flat=True)) - {None}
    # The game will show its mines, so no later challenge on them may count as a first attempt.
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
