"""Who may do and see what in a room. `member` is None for someone who only has its code."""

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
        message = _("This room is full: it has %(most)s players.")
        return ConflictError(message % {"most": MOST_PLAYERS})
    return None


def is_host(member: Member | None) -> bool:
    return member is not None and member.is_host


def require_host(member: Member | None) -> None:
    if not is_host(member):
        raise ForbiddenError(_("Only the room's host can do that."))


def may_start(room: Room, member: Member | None, latest: Round | None) -> bool:
    if member is None or member.is_host:
        return member is not None
    if not member.is_playing or (latest and not latest.has_ended):
        return False
    waiting_since = max(room.host_seen_at, (latest and latest.ends_at) or room.created_at)
    return timezone.now() - waiting_since >= HOST_PATIENCE


def require_starter(room: Room, member: Member | None, latest: Round | None) -> None:
    # The second half of a stand-in's double click finds the round that the first half began.
    is_echo = latest and not latest.is_opened and member and may_start(room, member, None)
    if not (is_echo or may_start(room, member, latest)):
        raise ForbiddenError(
            _("Only the host can start a round, unless they have been gone for 2 minutes.")
        )


def is_insider(member: Member | None) -> bool:
    """Who may see all results and replays, also once the room has closed."""
    return member is not None and not member.is_removed


def require_insider(member: Member | None) -> None:
    if not is_insider(member):
        raise ForbiddenError(_("That is only for the room's players and its host."))


def may_see_race_boards(member: Member | None, *, is_in_round: bool) -> bool:
    """Even the shape of an open area gives safe cells away, so nobody who races may."""
    return member is not None and member.is_host and not member.is_playing and not is_in_round
