"""Calls a room's players to their boards when a round starts. See `games.calls`."""

from collections.abc import Collection, Iterator, Mapping
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.functional import lazy

from games import calls
from games.calls import Call, Joined
from games.players import Player
from games.rooms.models import FIRST_MOVE_TIMEOUT, Entry, Member, Role, Room
from games.rooms.services import timekeeping
from games.selectors.progress import OPENING_MOVES
from minesweeper_site.common.compiled import compiled
from minesweeper_site.common.prepared import JsonIntegers, JsonStrings, as_json

_TOPIC_PREFIX = "room:"  # static/js/rooms/playing.js has it too

_lazy_str = lazy(str, str)


class _Membership(NamedTuple):
    pk: int
    user_id: int | None
    guest_key: str
    room_id: int
    room__code: str
    room__kind: str
    room__version: int


@calls.register
class RoomCaller(calls.Caller):
    def joined(self, players: Collection[Player]) -> Iterator[tuple[Player, Joined]]:
        if not (members := _memberships_of(players)):
            return
        rooms = {(each.room__code, each.room__kind) for each in members}
        titles = {code: _lazy_str(Room(code=code, kind=kind)) for code, kind in rooms}
        links = {code: reverse("room", args=[code]) for code in titles}
        called = _calls_to(members)
        for each in members:
            code, call, version = each.room__code, called.get(each.pk), each.room__version
            joined = Joined(_TOPIC_PREFIX + code, titles[code], links[code], call, version)
            yield Player(each.user_id, each.guest_key), joined

    def versions(self, topics: Collection[str]) -> Mapping[str, int]:
        ours = (each for each in topics if each.startswith(_TOPIC_PREFIX))
        rows = _versions(as_json([each.removeprefix(_TOPIC_PREFIX) for each in ours]))
        return {_TOPIC_PREFIX + code: version for code, version in rows}


@compiled
def _versions(codes: str) -> QuerySet[Room, tuple[str, int]]:
    return Room.objects.filter(code__in=JsonStrings(codes)).values_list("code", "version")


@compiled
def _membership_rows(owners: str, *, of_guests: bool) -> QuerySet[Member, Any]:
    """It includes removed members, who go on listening because the host may let them back."""
    owned = Q(guest_key__in=JsonStrings(owners)) if of_guests else Q(user__in=JsonIntegers(owners))
    takes_part = ~Q(role=Role.ONLOOKER) | Q(is_host=True)
    members = Member.objects.filter(owned, takes_part, room__closed_at=None)
    return members.values_list(*_Membership._fields)


def _memberships_of(players: Collection[Player]) -> list[_Membership]:
    """In open rooms, the latest first."""
    rows = []
    if user_ids := [each.user_id for each in players if each.user_id]:
        rows += _membership_rows(as_json(user_ids), of_guests=False)[:]
    if guest_keys := [each.guest_key for each in players if not each.user_id]:
        rows += _membership_rows(as_json(guest_keys), of_guests=True)[:]
    return sorted(map(_Membership._make, rows), key=lambda each: -each.pk)


@compiled
def _unfinished_entries(member_ids: str, room_ids: str, now: datetime) -> QuerySet[Entry, Any]:
    """A round that is past its limit calls nobody, even before its results are stored."""
    return Entry.objects.filter(
        Q(round__ends_at=None) | Q(round__ends_at__gt=now),
        round__room__in=JsonIntegers(room_ids),
        round__has_ended=False,
        member__in=JsonIntegers(member_ids),
        member__role=Role.PLAYER,
        game__is_deleted=False,
        game__ended_at=None,
    ).values_list("member", "round", "round__starts_at", "game__public_id", "game__move_count")


def _calls_to(members: Collection[_Membership]) -> dict[int, Call]:
    """By member id."""
    now, room_ids = timezone.now(), list({each.room_id for each in members})
    entries = _unfinished_entries(as_json([each.pk for each in members]), as_json(room_ids), now)
    rows, too_late = list(entries), now - FIRST_MOVE_TIMEOUT
    # A round stops waiting for players who made no move, so these rounds may be due to end.
    if maybe_over := {
        pk for _, pk, at, _, moves in rows if at <= too_late and moves <= OPENING_MOVES
    }:
        for round_id in maybe_over:
            timekeeping.advance_round(round_id)
        rows = list(entries)
    return {
        member_id: Call(starts_at, reverse("game", args=[public_id]))
        for member_id, _round_id, starts_at, public_id, _moves in rows
    }
