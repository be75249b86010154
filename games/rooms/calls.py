"""Calls a room's players to their boards."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.functional import lazy

from games import calls
from games.calls import Call, Joined
from games.players import Player
from games.rooms.models import MOVE_PATIENCE, Entry, Member, Role, Room
from games.rooms.services import timekeeping
from games.selectors.progress import OPENING_MOVES
from minesweeper_site.common.compiled import compiled

_TOPIC_PREFIX = "room:"  # static/js/rooms/playing.js has it too

_lazy_str = lazy(str, str)


@calls.register
class RoomCaller(calls.Caller):
    def joined(self, players: Collection[Player]) -> Iterator[tuple[Player, Joined]]:
        members = _members_among(players)
        if not members:
            return
        rooms = Room.objects.filter(pk__in={room_id for _pk, room_id, _player in members})
        named = {room.pk: (room, _lazy_str(room), room.get_absolute_url()) for room in rooms}
        called = _calls_to([pk for pk, _room_id, _player in members], named.keys())
        for pk, room_id, player in members:
            if room_id in named:  # or it has just been pruned
                room, title, link = named[room_id]
                topic = _TOPIC_PREFIX + room.code
                yield player, Joined(topic, title, link, called.get(pk), room.version)

    def versions(self, topics: Collection[str]) -> Mapping[str, int]:
        ours = (each for each in topics if each.startswith(_TOPIC_PREFIX))
        rooms = Room.objects.filter(code__in=[each.removeprefix(_TOPIC_PREFIX) for each in ours])
        return {_TOPIC_PREFIX + code: n for code, n in rooms.values_list("code", "version")}


def _members_among(players: Collection[Player]) -> list[tuple[int, int, Player]]:
    """Each member's id, room and owner, the latest to join first.

    A removed member goes on listening, because the host may let them back.
    """
    members = _member_rows(tuple(players))
    # A page asks about one player. The poller asks about a number that keeps changing.
    rows = sorted(members if len(players) == 1 else members.queryset, reverse=True)
    return [(pk, room_id, Player(user_id, key)) for pk, room_id, user_id, key in rows]


@compiled
def _member_rows(players: tuple[Player, ...]) -> QuerySet[Member, Any]:
    accounts = Q(user__pk__in=[each.user_id for each in players if each.user_id])
    guests = Q(guest_key__in=[each.guest_key for each in players if not each.user_id])
    takes_part = ~Q(role=Role.ONLOOKER) | Q(is_host=True)
    members = Member.objects.filter(accounts | guests, takes_part, room__closed_at=None)
    return members.values_list("pk", "room", "user", "guest_key")


def _calls_to(member_ids: Collection[int], room_ids: Collection[int]) -> dict[int, Call]:
    """By member. A round that is past its limit calls nobody, whether or not it is settled."""
    entries = Entry.objects.filter(
        Q(round__ends_at=None) | Q(round__ends_at__gt=timezone.now()),
        round__room__in=room_ids,
        round__has_ended=False,
        member__in=member_ids,
        member__role=Role.PLAYER,
        game__is_deleted=False,
        game__ended_at=None,
    )
    fields = ("member", "round", "round__starts_at", "game__public_id", "game__move_count")
    rows, overdue = list(entries.values_list(*fields)), timezone.now() - MOVE_PATIENCE
    # A round may be over without those who never came, though nobody has looked at it since.
    if unsure := {pk for _, pk, at, _, moves in rows if at <= overdue and moves <= OPENING_MOVES}:
        for round_id in unsure:
            timekeeping.keep_time(round_id)
        rows = list(entries.values_list(*fields))
    return {
        member_id: Call(starts_at, reverse("game", args=[public_id]))
        for member_id, _round_id, starts_at, public_id, _moves in rows
    }
