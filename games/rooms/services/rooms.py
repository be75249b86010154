"""A room's life: creating it, finding it, its host's settings, and closing it."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from games.players import Player
from games.rooms import access, codes, limits
from games.rooms.models import IDLE_LIFETIME, Member, Role, Room, Round
from games.rooms.selectors import member_of, room_with_code, running_round
from games.rooms.services import timekeeping
from games.rooms.services.locking import changing_room, locked_room, save_change
from games.services.locking import adding_for
from games.services.presence import note_presence
from minesweeper_site.common.refusals import ConflictError, NotFoundError

ACTIVITY_INTERVAL = timedelta(seconds=10)  # `Room.active_at` is written no more often than this


def open_room(player: Player, **terms: Any) -> Room:
    """Create a room with a free code, and with this player as its host."""
    limits.NEW_ROOMS.spend(player.client)
    now = timezone.now()
    terms |= {"created_at": now, "active_at": now, "host_since": now}
    while True:
        with adding_for(player) as host:
            room, is_new = Room.objects.get_or_create(code=codes.random_code(), defaults=terms)
            if is_new:
                room.members.create(number=1, role=Role.ONLOOKER, is_host=True, **host.ownership)
                return room


def visit_room(player: Player, typed_code: str) -> tuple[Room, Member | None]:
    """Find a room and the player's membership, and note that they are present.

    Every route and socket finds its room here, so that guessing codes is limited on all of them.
    """
    code = codes.read_code(typed_code)
    room = room_with_code(code) if code else None
    if room is None:
        limits.WRONG_CODES.spend(player.client)
        raise NotFoundError(_("No room has that code. Check it, and try again."))
    member = member_of(room, player)
    if member is None:  # members get in even if someone at their address has used up the limit
        limits.WRONG_CODES.require_some_left(player.client)
    now = timezone.now()
    if now - room.active_at > IDLE_LIFETIME and idle_rooms(now).filter(pk=room.pk).exists():
        close_room(room.pk)
        room.refresh_from_db()
    if not access.is_member(member):
        access.require_open(room)
    elif not room.is_closed:
        note_presence([player])
        if now - room.active_at >= ACTIVITY_INTERVAL:
            mark_active([room.pk])
    return room, member


@transaction.atomic
def mark_active(room_ids: Collection[int]) -> None:
    """Note that members are looking at these rooms, which keeps them open and listed."""
    now = timezone.now()
    # A full room can arrive at once. Only the first request writes, and so renews the roster.
    rooms = Room.objects.filter(pk__in=room_ids, active_at__lte=now - ACTIVITY_INTERVAL)
    list(rooms.select_for_update(no_key=True).order_by("pk").values_list("pk"))
    rooms.update(active_at=now)


def change_settings(player: Player, room: Room, **fields: Any) -> None:
    with changing_room(room.pk) as room:
        access.require_host(member_of(room, player))
        access.require_open(room)
        if "size" in fields and running_round(room):
            raise ConflictError(_("The size and rules can be changed only between rounds."))
        for name, value in fields.items():
            setattr(room, name, value)


def close_room(room_id: int) -> bool:
    """A running round ends as it stands. Returns whether the room was open."""
    with transaction.atomic():
        room = locked_room(room_id)
        if room.is_closed:
            return False
        room.closed_at = timezone.now()
        if round := running_round(room):
            timekeeping.end_now(round)
        save_change(room)
    if round:
        timekeeping.advance_round(round.pk)
    return True


def idle_rooms(now: datetime) -> QuerySet[Room]:
    """Open rooms that are due to close. Moves in a round with no time limit count as use."""
    since = now - IDLE_LIFETIME
    is_played = Round.objects.filter(room=OuterRef("pk"), has_ended=False, ends_at=None).filter(
        entries__game__updated_at__gt=since
    )
    return Room.objects.filter(closed_at=None, active_at__lt=since).exclude(Exists(is_played))
