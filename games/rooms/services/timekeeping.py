"""Revealing a round's opening when its countdown is over, and ending the round.

There is no scheduler. Whichever request or socket finds a round overdue calls `advance_round`, and
several may do so at once. Ending takes three transactions: stop taking moves, end the games, and
store the results. Each checks what is left to do, so if a server stops halfway, another goes on.
"""

from datetime import datetime

from django.db import transaction
from django.utils import timezone

from games.rooms import selectors
from games.rooms.models import Role, Round
from games.rooms.services.locking import locked_room, save_change
from games.rooms.services.results import store_results
from games.selectors.progress import MOVED
from games.services import timed_games


def catch_up(board_id: int) -> None:
    """Advance the round on this board, if it is still running."""
    if round := Round.objects.filter(board=board_id, has_ended=False).first():
        advance_round(round.pk)


def advance_round(round_id: int) -> None:
    """Reveal the round's opening, or end the round, if that is due."""
    round, now = Round.objects.select_related("room").get(pk=round_id), timezone.now()
    if round.has_ended or now < round.starts_at:
        return
    if not round.is_opened:
        _reveal_opening(round)
    if not round.is_out_of_time(now) and (_awaits_players(round, now) or not _end_early(round)):
        return
    assert round.ends_at is not None
    timed_games.stop_games(selectors.games_of(round), round.ends_at)
    _finish(round)


def _awaits_players(round: Round, now: datetime) -> bool:
    """Whether a player for whom the round waits has an unfinished game."""
    awaited = selectors.games_of(round, member__role=Role.PLAYER).unfinished()
    return (awaited if round.waits_for_absent(now) else awaited.filter(MOVED)).exists()


@transaction.atomic
def _reveal_opening(round: Round) -> None:
    """In one transaction, so that all get their opening at the same moment."""
    room = locked_room(round.room_id)
    round.refresh_from_db()
    if round.is_opened:
        return
    games = selectors.games_of(round)
    if timed_games.open_games(games, round.starts_at, round.ends_at):
        round.ends_at = round.starts_at
        timed_games.set_deadline(games, round.ends_at)
    round.is_opened = True
    round.save()
    save_change(room)


@transaction.atomic
def _end_early(round: Round) -> bool:
    """Check again under the locks that the round awaits nobody. Returns whether it is to end."""
    locked_room(round.room_id)
    round.refresh_from_db()
    timed_games.lock_games(selectors.games_of(round))
    if not round.has_ended and _awaits_players(round, timezone.now()):
        return False
    end_now(round)
    return True


def end_now(round: Round) -> None:
    """Move the deadline to now, which stops all moves.

    Call it with the room locked. After the commit, `advance_round` does the rest.
    """
    now = timezone.now()
    if not round.has_ended and not round.is_out_of_time(now):
        round.starts_at, round.ends_at = min(round.starts_at, now), now
        round.save()
        timed_games.set_deadline(selectors.games_of(round).unfinished(), now)


@transaction.atomic
def _finish(round: Round) -> None:
    """Store the results. Clearing the games' deadlines in the same commit reveals their mines."""
    room = locked_room(round.room_id)
    round.refresh_from_db()
    if round.has_ended:
        return
    assert round.ends_at is not None
    games = selectors.games_of(round)
    timed_games.set_deadline(games, None)
    entries = selectors.entries_of(round)
    store_results(room, entries, room.format.final_results(round, entries))
    room.format.drop_unplayed(games, round.ends_at)
    for entry in entries:
        if not entry.member.is_playing:
            room.format.update_access(entry.member)
    round.has_ended = True
    round.save()
    save_change(room)
