"""What `prune` does to rooms: closing idle ones, and erasing those that nobody can reach."""

from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from games.models import Game
from games.rooms.models import Member, Room, Round
from games.rooms.modes import Unplayed
from games.rooms.services import timekeeping
from games.rooms.services.rooms import close_room, idle_rooms
from games.services.owners import erase_games
from games.services.pruning import lapse_time

UNPLAYED_LIFETIME = timedelta(days=1)  # an open page may still be showing such a game


def prune_rooms() -> int:
    """End overdue rounds, and close idle rooms. Returns how many it closed.

    A closed room is erased when no account is in it and its guests' cookies have lapsed.
    """
    now = timezone.now()
    for round in list(Round.objects.filter(has_ended=False)):
        timekeeping.advance_round(round.pk)
    closed = sum(map(close_room, list(idle_rooms(now).values_list("pk", flat=True))))
    erase_games(_expired_unplayed_games(now))
    has_account = Exists(Member.objects.filter(room=OuterRef("pk"), user__isnull=False))
    for room in list(Room.objects.filter(closed_at__lt=lapse_time()).exclude(has_account)):
        erase_room(room)
    return closed


def erase_room(room: Room) -> None:
    if room.team:
        erase_games(room.team.games.all())
        room.team.delete()
    room.delete()


def _expired_unplayed_games(now: datetime) -> QuerySet[Game]:
    """Those whose room has had a later round, unless their player saved or shared them."""
    has_later_round = Round.objects.filter(
        room=OuterRef("board__round__room"), number__gt=OuterRef("board__round__number")
    )
    unplayed = Game.objects.filter(Unplayed.games(), ended_at__lt=now - UNPLAYED_LIFETIME)
    return unplayed.filter(Exists(has_later_round), name="", is_public=False, challenge=None)


def recent_member() -> Q:
    """Matches guests who are in a recently used room, even if they have played no game lately."""
    same_guest = Member.objects.filter(guest_key=OuterRef("guest_key"))
    return Q(Exists(same_guest.filter(room__active_at__gte=lapse_time())))
