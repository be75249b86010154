"""What stored times bring about: a round's opening and its end.

Any server may do this at any moment, and several at once. If one stops halfway, the next goes on.
"""

from datetime import datetime

from django.db import transaction
from django.utils import timezone

from games.rooms import selectors
from games.rooms.models import Role, Round
from games.rooms.services.changing import locked_room, save_change
from games.rooms.services.results import store_results
from games.selectors.progress import MOVED
from games.services import timed_games


def catch_up(board_id: int) -> None:
    """For the round on this board, if it is still running."""
    if round := Round.objects.filter(board=board_id, has_ended=False).first():
        keep_time(round.pk)


def keep_time(round_id: int) -> None:
    round, now = Round.objects.select_related("room").get(pk=round_id), timezone.now()
    if round.has_ended or now < round.starts_at:
        return
    if not round.is_opened:
        _open(round)
    if not round.is_out_of_time(now) and (_is_held_open(round, now) or not _call_time(round)):
        return
    assert round.ends_at is not None
    timed_games.stop_games(selectors.games_of(round), round.ends_at)
    _record(round)


def _is_held_open(round: Round, now: datetime) -> bool:
    awaited = selectors.games_of(round, member__role=Role.PLAYER).unfinished()
    return (awaited if round.waits_for_absent(now) else awaited.filter(MOVED)).exists()


@transaction.atomic
def _open(round: Round) -> None:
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
def _call_time(round: Round) -> bool:
    """Take no more moves, unless one has just come that holds the round open after all."""
    locked_room(round.room_id)
    round.refresh_from_db()
    timed_games.lock_games(selectors.games_of(round))
    if not round.has_ended and _is_held_open(round, timezone.now()):
        return False
    bring_end_forward(round)
    return True


def bring_end_forward(round: Round) -> None:
    """With the room locked. From here on no move is taken, and `keep_time` does the rest."""
    now = timezone.now()
    if not round.has_ended and not round.is_out_of_time(now):
        round.starts_at, round.ends_at = min(round.starts_at, now), now
        round.save()
        timed_games.set_deadline(selectors.games_of(round).unfinished(), now)


@transaction.atomic
def _record(round: Round) -> None:
    """Store the results, and only then let the mines be seen."""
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
