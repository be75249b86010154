"""Who may do and see what in a room. `member` is None for someone who only has its code."""

from datetime import datetime

from django.utils import timezone
from django.utils.translation import gettext as _

from games.rooms.models import HOST_PATIENCE, MOST_PLAYERS, Member, Room, Round
from minesweeper_site.common.refusals import ConflictError, ForbiddenError, RefusedError


def require_open(room: Room) -> None:
    if room.is_closed:
        raise _closed()


def _closed() -> ConflictError:
    return ConflictError(_("This room is closed."))


def refusal_to_join(room: Room, member: Member | None, player_count: int) -> RefusedError | None:
    if room.is_closed:
        return _closed()
    if member and member.is_removed:
        return ForbiddenError(_("The host has removed you from this room."))
    if room.is_locked and not is_host(member):
        return ForbiddenError(_("This room is locked. Ask its host to unlock it."))
    if player_count >= MOST_PLAYERS:
        return room_is_full()
    return None


def room_is_full() -> ConflictError:
    return ConflictError(_("This room is full: it has %(most)s players.") % {"most": MOST_PLAYERS})


def is_host(member: Member | None) -> bool:
    return member is not None and member.is_host


def require_host(member: Member | None) -> None:
    if not is_host(member):
        raise ForbiddenError(_("Only the room's host can do that."))


def is_host_gone(room: Room, latest: Round | None, host_seen_at: datetime | None) -> bool:
    """Whether the players have waited long enough, between rounds, with no sign of the host."""
    if latest and not latest.has_ended:
        return False
    moments = (room.host_since, host_seen_at, latest.ends_at if latest else None)
    return timezone.now() - max(filter(None, moments)) >= HOST_PATIENCE


def may_start(member: Member | None, *, is_host_gone: bool) -> bool:
    return member is not None and (member.is_host or (member.is_playing and is_host_gone))


def require_starter(
    room: Room, member: Member | None, latest: Round | None, host_seen_at: datetime | None
) -> None:
    # The second half of a stand-in's double click finds the round that the first half began.
    ended = None if latest and not latest.is_opened and not latest.has_ended else latest
    if not may_start(member, is_host_gone=is_host_gone(room, ended, host_seen_at)):
        raise ForbiddenError(
            _("Only the host can start a round, unless they have been gone for 2 minutes.")
        )


def is_insider(member: Member | None) -> bool:
    """Who may see all results and replays, also once the room has closed."""
    return member is not None and not member.is_removed


def require_insider(member: Member | None) -> None:
    if not is_insider(member):
        raise ForbiddenError(_("That is only for the room's players and its host."))
