"""A room at one moment, read so that pages and sockets can show it with no further query."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from django.db.models import Count, Sum
from django.urls import reverse
from django.utils import timezone

from games.models import Board
from games.models.game import ENDED
from games.players import Player
from games.rooms import selectors
from games.rooms.models import Entry, Member, Room, Round
from games.rooms.standings import Picture, Result, with_places

LEADING_BOARDS = 6
POINTING_LASTS = timedelta(seconds=4)

_MOST_CASTS = 500
_MOST_ROUNDS_LINKED = 50

_result_fields = attrgetter(*Result._fields)


class Total(NamedTuple):
    place: int
    member: Member
    points: int
    wins: int


@dataclass(frozen=True)
class Cast:
    """What changes only with the room's version: its people and its latest round."""

    version: int
    round: Round | None
    entries: dict[int, Entry]  # that round's, by the members' numbers
    game_paths: dict[int, str]  # the same
    totals: list[Total]  # of a race, between rounds
    members: dict[int, Member]  # by their numbers

    @cached_property
    def players(self) -> list[Member]:
        return [member for member in self.members.values() if member.is_playing]

    @cached_property
    def by_key(self) -> dict[str, Member]:
        return {each.player.key: each for each in self.members.values() if each.is_reachable}

    @cached_property
    def game_ids(self) -> dict[int, int]:
        return selectors.game_ids_by_member(self.entries.values())

    @cached_property
    def stored_results(self) -> dict[int, Result]:
        """All are zero until the round has ended."""
        in_order = sorted(
            self.entries.items(), key=lambda each: (each[1].place or 0, -each[1].revealed)
        )
        return {number: Result._make(_result_fields(entry)) for number, entry in in_order}

    @property
    def is_running(self) -> bool:
        return self.round is not None and not self.round.has_ended

    @property
    def is_in_play(self) -> bool:
        """Running, and past its countdown."""
        return self.round is not None and self.round.is_opened and not self.round.has_ended


class Pointer(NamedTuple):
    number: int
    cell: int
    stamp: int  # tells a second pointing at the same cell from the first


@dataclass(frozen=True)
class Scene:
    room: Room = field(compare=False)
    cast: Cast
    results: dict[int, Result]  # by the members' numbers, in the table's order
    pictures: dict[int, Picture]  # by the games' ids
    pointers: list[Pointer]

    @property
    def round(self) -> Round | None:
        return self.cast.round

    @property
    def status(self) -> str:
        if self.round is None:
            return "lobby"
        if self.round.has_ended:
            return "ended"
        return "playing" if self.round.is_opened else "countdown"

    @property
    def safe_count(self) -> int:
        """Of the latest round's board, which the host may since have changed the terms for."""
        return (self.board or self.room.board).safe_count

    @property
    def board(self) -> Board | None:
        return self.round.board if self.round else None

    @property
    def is_due(self) -> bool:
        """Whether `timekeeping.keep_time` has something to do."""
        round, now = self.round, timezone.now()
        if round is None or round.has_ended:
            return False
        if not round.is_opened:
            return round.starts_at <= now
        return round.is_out_of_time(now) or not any(
            result.status not in ENDED and self.cast.members[number].is_playing
            for number, result in self.results.items()
        )

    @cached_property
    def finished(self) -> int:
        statuses = Counter(result.status for result in self.results.values())
        return sum(statuses[status] for status in ENDED)

    @property
    def any_result(self) -> Result | None:
        """In co-op all have the same status and time."""
        return next(iter(self.results.values()), None)

    @property
    def ended_rounds(self) -> range:
        """The numbers of the latest of them."""
        last = self.round.number - self.cast.is_running if self.round else 0
        return range(max(last - _MOST_ROUNDS_LINKED, 0) + 1, last + 1)

    @property
    def actions_key(self) -> str:
        """Changes whenever the room's buttons must."""
        return f"{self.status} {self.round} {self.room.is_closed} {bool(self.cast.players)}"

    def member_of(self, player: Player) -> Member | None:
        return self.cast.by_key.get(player.key)


def scene_of(room: Room, *, with_boards: bool = False) -> Scene:
    return scenes_of([room], [room.pk] if with_boards else [])[0]


def scenes_of(rooms: Sequence[Room], with_boards: Collection[int]) -> list[Scene]:
    """In a few queries, however many rooms. `with_boards` holds ids of races whose boards show."""
    casts = [(room, _cast_of(room)) for room in rooms]
    in_play = [cast for _room, cast in casts if cast.is_in_play]
    progress = selectors.progress_of({pk for cast in in_play for pk in cast.game_ids.values()})
    co_op = {room.pk: cast for room, cast in casts if not room.is_race}
    shared = selectors.pictures_of({pk for cast in co_op.values() for pk in cast.game_ids.values()})
    pointers = _pointers([pk for pk, cast in co_op.items() if cast.is_in_play]) if co_op else {}
    scenes = []
    for room, cast in casts:
        pictures = {pk: shared[pk] for pk in shared.keys() & cast.game_ids.values()}
        if cast.round and cast.is_in_play:
            results = selectors.results_so_far(cast.round, cast.game_ids, progress, pictures)
        else:
            results = cast.stored_results
        if room.is_race and room.pk in with_boards and cast.is_running:
            pictures = selectors.pictures_of([cast.game_ids[n] for n in results][:LEADING_BOARDS])
        scenes.append(Scene(room, cast, results, pictures, pointers.get(room.pk, [])))
    return scenes


def _pointers(room_ids: Collection[int]) -> dict[int, list[Pointer]]:
    lately = timezone.now() - POINTING_LASTS
    members = Member.objects.filter(room__in=room_ids, pointed_at__gt=lately).order_by("pointed_at")
    found: dict[int, list[Pointer]] = {}
    for room_id, number, cell, at in members.values_list(
        "room", "number", "pointed_cell", "pointed_at"
    ):
        if cell is not None and at is not None:
            found.setdefault(room_id, []).append(Pointer(number, cell, at.microsecond))
    return found


# Everyone in a room asks for the same cast at the same moment, so each process keeps the latest.
_casts: dict[str, Cast] = {}


def _cast_of(room: Room) -> Cast:
    cast = _casts.get(room.code)
    if cast is None or cast.version != room.version:
        if len(_casts) >= _MOST_CASTS:
            _casts.clear()
        cast = _casts[room.code] = _read_cast(room)
    return cast


def _read_cast(room: Room) -> Cast:
    """Members are never deleted, and are read last, so each entry finds its own."""
    round = room.rounds.select_related("board").order_by("number").last()
    entries = list(selectors.standing_entries(round).order_by("member")) if round else []
    has_totals = room.is_race and round is not None and round.has_ended
    games = selectors.games_of(round).kept().values_list("pk", "public_id") if round else ()
    public_ids, sums = dict(games), _sums(room) if has_totals else []
    members = {member.pk: member for member in room.members.order_by("number")}
    for entry in entries:
        entry.member = members[entry.member_id]
    placed = with_places(
        (each for each in sums if not members[each[0]].is_removed), lambda each: (-each[1],)
    )
    return Cast(
        version=room.version,
        round=round,
        entries={entry.member.number: entry for entry in entries},
        game_paths={
            entry.member.number: reverse("game", args=[public_ids[entry.game_id]])
            for entry in entries
            if entry.game_id in public_ids
        },
        totals=[Total(place, members[pk], points, wins) for place, (pk, points, wins) in placed],
        members={member.number: member for member in members.values()},
    )


def _sums(room: Room) -> list[tuple[int, int, int]]:
    """Each member's id, points and rounds won."""
    entries = Entry.objects.filter(round__room=room, round__has_ended=True)
    sums = entries.values_list("member").annotate(
        Sum("points"), wins=Count("pk", filter=selectors.WINS)
    )
    return list(sums.order_by("-wins", "member"))
