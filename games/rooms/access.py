"""Who may do and see what in a room. `member` is None for someone who only has its code."""

from datetime import datetime

from django.utils import timezone
from django.utils.translation import gettext as _

from games.rooms.models import HOST_TIMEOUT, MAX_PLAYERS, Member, Room, Round
from minesweeper_site.common.refusals import ConflictError, ForbiddenError, RefusedError


def require_open(room: Room) -> None:
    if room.is_closed:
        raise _room_is_closed()


def _room_is_closed() -> ConflictError:
    return ConflictError(_("This room is closed."))


def refusal_to_join(room: Room, member: Member | None, player_count: int) -> RefusedError | None:
    if room.is_closed:
        return _room_is_closed()
    if member and member.is_removed:
        return ForbiddenError(_("The host has removed you from this room."))
    if room.is_locked and not is_host(member):
        return ForbiddenError(_("This room is locked. Ask its host to unlock it."))
    if player_count >= MAX_PLAYERS:
        return room_is_full()
    return None


def room_is_full() -> ConflictError:
    return ConflictError(_("This room is full: it has %(most)s players.") % {"most": MAX_PLAYERS})


def needs_nickname(member: Member | None, *, is_guest: bool) -> bool:
    """A guest chooses a nickname to join, unless the host has given them one."""
    return is_guest and not (member and member.is_name_given)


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
    return timezone.now() - max(filter(None, moments)) >= HOST_TIMEOUT


def may_start(member: Member | None, *, is_host_gone: bool) -> bool:
    return member is not None and (member.is_host or (member.is_playing and is_host_gone))


def require_may_start(
    room: Room, member: Member | None, latest: Round | None, host_seen_at: datetime | None
) -> None:
    # Ignore a round in its countdown, so that a player who double-clicks Start is not refused.
    previous = None if latest and not latest.is_opened and not latest.has_ended else latest
    if not may_start(member, is_host_gone=is_host_gone(room, previous, host_seen_at)):
        raise ForbiddenError(
            _("Only the host can start a round, unless they have been gone for 2 minutes.")
        )


def is_member(member: Member | None) -> bool:
    """A member who was not removed sees all results and replays, even in a closed room."""
    return member is not None and not member.is_removed


def require_member(member: Member | None) -> None:
    if not is_member(member):
        raise ForbiddenError(_("That is only for the room's players and its host."))
