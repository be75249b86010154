"""Finding rooms, their members and the games of their rounds."""

from datetime import datetime, timedelta

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from games.models import Game, GameQuerySet
from games.players import Player
from games.rooms.models import Entry, Member, Role, Room, Round
from games.selectors.presence import last_seen
from minesweeper_site.common.compiled import compiled

# The entries that won their round. Some stored rounds give first place to a player who made no move
# (`Participation.UNSCORED`). Such an entry has no points, and is not a win.
WINS = Q(place=1, points__gt=0)
LISTED_WHILE_IDLE = timedelta(minutes=30)
CURRENT_WHILE_IDLE = timedelta(hours=3)
MAX_CURRENT_ROOMS = 3


@compiled
def _rooms_with_code(code: str) -> QuerySet[Room]:
    return Room.objects.filter(code=code)


def room_with_code(code: str) -> Room | None:
    return _rooms_with_code(code).first()


def memberships(player: Player) -> QuerySet[Member]:
    return Member.objects.filter(player.games)  # Member has the same owner fields as Game


@compiled
def _memberships_in(room_id: int, player: Player) -> QuerySet[Member]:
    return memberships(player).filter(room=room_id).order_by("pk")


def member_of(room: Room, player: Player) -> Member | None:
    return _memberships_in(room.pk, player).first()


@compiled
def all_members(room_id: int) -> QuerySet[Member]:
    """Including those who have left or were removed."""
    return Member.objects.filter(room=room_id).order_by("number")


@compiled
def playing_members(room_id: int) -> QuerySet[Member]:
    return Member.objects.filter(room=room_id, role=Role.PLAYER).order_by("number")


@compiled
def _rounds(room_id: int, number: int | None) -> QuerySet[Round]:
    rounds = Round.objects.filter(room=room_id).select_related("board").order_by("-number")
    return rounds if number is None else rounds.filter(number=number)


def round_of(room: Room, number: int | None = None) -> Round | None:
    """The round with that number, or by default the latest, with its board."""
    if round := _rounds(room.pk, number).first():
        round.room = room
    return round


def running_round(room: Room) -> Round | None:
    latest = round_of(room)
    return None if latest is None or latest.has_ended else latest


def games_of(round: Round, **entry_filters: object) -> GameQuerySet:
    return Game.objects.filter(pk__in=round.entries.filter(**entry_filters).values("game"))


@compiled
def _public_ids(round_id: int) -> QuerySet[Game, tuple[int, str]]:
    entries = Entry.objects.filter(round=round_id)
    games = Game.objects.filter(pk__in=entries.values("game")).kept()
    return games.order_by("pk").values_list("pk", "public_id")


def public_ids_of(round: Round) -> dict[int, str]:
    """By game id, for the round's games that have not been deleted."""
    return dict(_public_ids(round.pk))


def entries_of(round: Round) -> list[Entry]:
    return list(round.entries.select_related("member").order_by("member__number"))


def host_seen_at(room: Room) -> datetime | None:
    hosts = room.members.filter(is_host=True)
    return max(last_seen(host.player for host in hosts).values(), default=None)


def listed_rooms(limit: int) -> list[Room]:
    """Public rooms that are unlocked and recently used, the fullest first."""
    return _listed_rooms(timezone.now() - LISTED_WHILE_IDLE)[:limit]


@compiled
def _listed_rooms(since: datetime) -> QuerySet[Room]:
    rooms = Room.objects.filter(is_listed=True, closed_at=None, active_at__gt=since)
    players = Count("members", filter=Q(members__role=Role.PLAYER))
    rooms = rooms.filter(is_locked=False).annotate(player_count=players)
    return rooms.order_by("-player_count", "-pk")


def own_rooms(player: Player) -> QuerySet[Room]:
    kept = memberships(player).exclude(role=Role.REMOVED)
    return Room.objects.filter(pk__in=kept.values("room")).order_by("-active_at", "-pk")


def current_rooms(player: Player) -> QuerySet[Room]:
    """Rooms in use that the player plays in or hosts, and so may want to go back to."""
    joined = memberships(player).filter(Q(role=Role.PLAYER) | Q(is_host=True))
    is_in_round = Exists(Round.objects.filter(room=OuterRef("pk"), has_ended=False))
    is_in_use = Q(active_at__gt=timezone.now() - CURRENT_WHILE_IDLE) | is_in_round
    rooms = Room.objects.filter(is_in_use, pk__in=joined.values("room"), closed_at=None)
    return rooms.order_by("-active_at", "-pk")[:MAX_CURRENT_ROOMS]
