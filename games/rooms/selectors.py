"""Finding rooms, their members and the games of their rounds."""

from datetime import datetime, timedelta

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from games.models import Game, GameQuerySet
from games.players import Player
from games.rooms.models import Entry, Member, Role, Room, Round
from games.selectors.presence import last_seen

WINS = Q(place=1, points__gt=0)  # of entries: first, and not by sitting still
LISTED_WHILE_IDLE = timedelta(minutes=30)
CURRENT_WHILE_IDLE = timedelta(hours=3)
MOST_CURRENT = 3


def memberships(player: Player) -> QuerySet[Member]:
    return Member.objects.filter(player.games)  # a member names its owner as a game does


def member_of(room: Room, player: Player) -> Member | None:
    return memberships(player).filter(room=room).first()


def running_round(room: Room) -> Round | None:
    latest = room.rounds.order_by("number").last()
    return None if latest is None or latest.has_ended else latest


def games_of(round: Round, **of_entries: object) -> GameQuerySet:
    return Game.objects.filter(pk__in=round.entries.filter(**of_entries).values("game"))


def entries_of(round: Round) -> list[Entry]:
    return list(round.entries.select_related("member").order_by("member__number"))


def host_seen_at(room: Room) -> datetime | None:
    return max(
        last_seen(h.player for h in room.members.filter(is_host=True)).values(), default=None
    )


def listed_rooms(most: int) -> QuerySet[Room]:
    """Those that someone could join now, and find people in."""
    lately = timezone.now() - LISTED_WHILE_IDLE
    rooms = Room.objects.filter(is_listed=True, closed_at=None, active_at__gt=lately)
    players = Count("members", filter=Q(members__role=Role.PLAYER))
    rooms = rooms.filter(is_locked=False).annotate(player_count=players)
    return rooms.order_by("-player_count", "-pk")[:most]


def own_rooms(player: Player) -> QuerySet[Room]:
    kept = memberships(player).exclude(role=Role.REMOVED)
    return Room.objects.filter(pk__in=kept.values("room")).order_by("-active_at", "-pk")


def current_rooms(player: Player) -> QuerySet[Room]:
    """Those that the player is in just now, and so may want to go back to."""
    joined = memberships(player).filter(Q(role=Role.PLAYER) | Q(is_host=True))
    is_in_round = Exists(Round.objects.filter(room=OuterRef("pk"), has_ended=False))
    is_in_use = Q(active_at__gt=timezone.now() - CURRENT_WHILE_IDLE) | is_in_round
    rooms = Room.objects.filter(is_in_use, pk__in=joined.values("room"), closed_at=None)
    return rooms.order_by("-active_at", "-pk")[:MOST_CURRENT]
