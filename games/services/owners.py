"""Operations on all of a player's games: moving them to an account, and deleting them."""

from datetime import datetime
from typing import Any

from django.db.models import F, Q, QuerySet

from games.models import Board, Game, GameQuerySet, Moderation, SeenBoard
from games.modes import mode_of
from games.players import Player
from games.services import stats
from games.services.bulk import delete_by_id, erase_moves, one_part
from games.services.sharing import drop_seen_attempts
from minesweeper_site.accounts.models import User
from minesweeper_site.common.compiled import compiled
from minesweeper_site.common.prepared import JsonIntegers, as_json

_GAMES_AT_A_TIME = 200


def claim_guest_games(guest_key: str, user: User) -> list[Game]:
    """Move a guest's games and wins into an account. Returns the entries that this put on hold.

    Where both played one board, the account's attempt stays the first, and keeps its place.
    """
    guest = Player(guest_key=guest_key)
    games, seen = Game.objects.filter(guest.games), SeenBoard.objects.filter(guest.games)
    if not (games.exists() or seen.exists()):
        return []
    # Games are locked in order and before the record, as elsewhere, so that nothing can deadlock.
    on_same_boards = Q(board__in=games.values("board")) | Q(board__in=seen.values("board"))
    ids = games.values("pk").union(user.games.filter(on_same_boards).values("pk"))
    locked = Game.objects.filter(pk__in=ids).select_for_update().order_by("pk")
    entrants = [pk for pk, challenge in locked.values_list("pk", "challenge") if challenge]
    rivals = user.games.filter(first_attempt=True, board__in=games.values("board"))
    held = [game for game in rivals if _hold_if_scouted(game, games)]
    games.filter(board__in=rivals.values("board")).update(first_attempt=False)
    games.update(user=user, guest_key="", version=F("version") + 1)
    seen.update(user=user, guest_key="")
    drop_seen_attempts(Player(user.pk), Game.objects.filter(pk__in=entrants))
    stats.rebuild(user.pk)
    return held


def _hold_if_scouted(attempt: Game, guest_games: GameQuerySet) -> bool:
    earlier = guest_games.filter(board=attempt.board_id, pk__lt=attempt.pk)
    moments = [_first_look_past(attempt.first_cell, game) for game in earlier]
    scouted_at = min(filter(None, moments), default=None)
    if scouted_at is None or scouted_at > attempt.created_at:
        return False
    attempt.scouted_at = scouted_at
    attempt.version += 1
    is_held = mode_of(attempt).plays_for_any_table
    if is_held and attempt.has_ended:  # an unfinished one is held as it ends
        attempt.moderation = Moderation.HELD
    attempt.save()
    return is_held


def _first_look_past(opening: int | None, game: Game) -> datetime | None:
    """When a game first showed more of its board than the opening at that cell does."""
    if game.has_started and game.first_cell != opening:
        return game.created_at
    return game.past_opening_at or game.ended_at  # giving up shows the mines


def mark_deleted(games: QuerySet[Game]) -> None:
    """Hide games from every request and socket at once. `erase_games` removes their rows."""
    games.update(is_deleted=True, version=F("version") + 1)


def erase_games(games: QuerySet[Game]) -> int:
    """Delete games for good, with the boards that nothing else needs. Returns how many."""
    # Ignore games started from now on, or a busy tab could keep this loop going for ever.
    games, erased = games.filter(pk__lte=_newest_game_ids().first() or 0), 0
    while boards_by_game := dict(games.values_list("pk", "board_id")[:_GAMES_AT_A_TIME]):
        some = games.filter(pk__in=JsonIntegers(as_json(list(boards_by_game))))
        with one_part():
            # Once the games are marked as deleted, no request can add moves to them.
            ids = list(_locked_ids(some))
            mark_deleted(Game.objects.filter(pk__in=JsonIntegers(as_json(ids))))
        erase_moves(ids)
        with one_part():
            delete_by_id(Game, _lock_games(as_json(ids))[:])
        # A separate transaction avoids a deadlock: a challenge locks its board before its games.
        with one_part():
            boards = _lock_boards(as_json(list(boards_by_game.values())))[:]
            delete_by_id(Board, _unused_boards(as_json(boards))[:])
        erased += len(ids)
        if len(boards_by_game) < _GAMES_AT_A_TIME:
            break
    return erased


def _locked_ids(rows: QuerySet[Any]) -> QuerySet[Any, int]:
    return rows.select_for_update().order_by("pk").values_list("pk", flat=True)


@compiled
def _newest_game_ids() -> QuerySet[Game, int]:
    return Game.objects.order_by("-pk").values_list("pk", flat=True)


@compiled
def _lock_games(ids: str) -> QuerySet[Game, int]:
    return _locked_ids(Game.objects.filter(pk__in=JsonIntegers(ids)))


@compiled
def _lock_boards(ids: str) -> QuerySet[Board, int]:
    """Daily boards are left out, because they are never deleted."""
    return _locked_ids(Board.objects.filter(pk__in=JsonIntegers(ids), day=None))


@compiled
def _unused_boards(ids: str) -> QuerySet[Board, int]:
    boards = Board.objects.filter(pk__in=JsonIntegers(ids), games=None, challenges=None)
    return boards.values_list("pk", flat=True)
