from collections.abc import Iterable

from django.db.models import Exists, OuterRef
from django.utils import timezone

from games.models import Game
from games.rooms.models import Member, Room, Round
from games.rooms.services import timekeeping
from games.rooms.services.rooms import close_room, idle_rooms
from games.services.owners import erase_games
from games.services.pruning import GUEST_LIFETIME


def prune_rooms() -> int:
    """Settle forgotten rounds, and close idle rooms. Returns how many it closed.

    A closed room goes for good when no account is in it and its guests' cookies have lapsed.
    """
    now = timezone.now()
    for round in list(Round.objects.filter(has_ended=False)):
        timekeeping.keep_time(round.pk)
    closed = sum(map(close_room, list(idle_rooms(now).values_list("pk", flat=True))))
    has_account = Exists(Member.objects.filter(room=OuterRef("pk"), user__isnull=False))
    for room in list(Room.objects.filter(closed_at__lt=now - GUEST_LIFETIME).exclude(has_account)):
        erase_games(Game.objects.filter(crew__isnull=False, board__round__room=room))
        room.delete()
    return closed


def recent_guests() -> Iterable[str]:
    """Joining a room renews a guest's cookie, and need not change any game of theirs."""
    since = timezone.now() - GUEST_LIFETIME
    return Member.objects.filter(room__active_at__gte=since).values_list("guest_key", flat=True)
