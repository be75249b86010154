"""A room at one moment, read so that pages and sockets can show it with no further query."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import NamedTuple

from django.utils import timezone

from games.authors import Picture
from games.models import Board, Status
from games.models.game import ENDED
from games.players import Player
from games.rooms import access
from games.rooms.models import Member, Room, Round
from games.rooms.results import Part, Result
from games.rooms.roster import Roster, roster_of
from games.selectors.presence import HERE_FOR, last_seen
from games.selectors.progress import Progress, pictures_of, progress_of

LEADING_BOARDS = 6
POINTING_LASTS = timedelta(seconds=4)

_MOST_ROUNDS_LINKED = 50


class Pointer(NamedTuple):
    number: int
    cell: int
    stamp: int  # tells a second pointing at the same cell from the first


class Attendance(NamedTuple):
    """It is read only between rounds."""

    away: frozenset[int] = frozenset()  # the numbers of those with no page of the site open
    is_host_gone: bool = False


@dataclass(frozen=True)
class RoomSnapshot:
    room: Room = field(compare=False)
    roster: Roster
    # By the members' numbers, in the table's order. In a running round, those with no move follow.
    results: dict[int, Result]
    pictures: dict[int, Picture]  # by the games' ids
    pointers: list[Pointer]
    attendance: Attendance
    waits_for_absent: bool

    @property
    def round(self) -> Round | None:
        return self.roster.round

    @property
    def status(self) -> str:
        if self.round is None:
            return "lobby"
        if self.round.has_ended:
            return "ended"
        return "playing" if self.round.is_opened else "countdown"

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
            result.status not in ENDED and self.roster.members[number].is_playing
            for number, result in self.results.items()
            if self.is_awaited(result)
        )

    def is_awaited(self, result: Result) -> bool:
        return result.counts or self.waits_for_absent

    @property
    def latecomer_count(self) -> int:
        """How many have yet to move, if all the others have finished and only wait for them."""
        if self.status != "playing" or not self.waits_for_absent:
            return 0
        members = self.roster.members
        playing = [each for number, each in self.results.items() if members[number].is_playing]
        have_ended = [each.status in ENDED for each in playing if each.counts]
        if self.room.format.waits_for_absent or not have_ended or not all(have_ended):
            return 0
        return len(playing) - len(have_ended)

    @property
    def has_winner(self) -> bool:
        """Whether the round has ended with a first place, or with a team's win."""
        best = next(iter(self.results.values()), Result())
        return self.status == "ended" and (best.place == 1 or best.status == Status.WON)

    @property
    def shared_health(self) -> int | None:
        room = self.room
        return room.format.shared_health(room, self.pictures) if self.roster.is_in_play else None

    @property
    def ended_rounds(self) -> range:
        """The numbers of the latest of them."""
        last = self.round.number - self.roster.is_running if self.round else 0
        return range(max(last - _MOST_ROUNDS_LINKED, 0) + 1, last + 1)

    @property
    def actions_key(self) -> str:
        """Changes whenever the room's buttons must."""
        number = self.round and self.round.number
        facts = (self.room.is_closed, bool(self.roster.players), bool(self.roster.stored_results))
        return f"{self.status} {number} {facts}"

    def member_of(self, player: Player) -> Member | None:
        return self.roster.by_key.get(player.key)


def snapshot_of(room: Room, *, with_boards: bool = False) -> RoomSnapshot:
    return snapshots_of([room], [room.pk] if with_boards else [])[0]


def snapshots_of(
    rooms: Sequence[Room], with_boards: Collection[int], recent: Collection[RoomSnapshot] = ()
) -> list[RoomSnapshot]:
    """In a few queries, however many rooms.

    `with_boards` holds the ids of rooms whose leading boards show. Attendance is taken from the
    `recent` snapshots, for rooms that have not changed since.
    """
    rosters, now = {room: roster_of(room) for room in rooms}, timezone.now()
    in_play = {room: roster for room, roster in rosters.items() if roster.is_in_play}
    progress = progress_of({pk for roster in in_play.values() for pk in roster.game_ids.values()})
    needed = {
        room: room.format.pictures_needed(set(roster.game_ids.values()))
        for room, roster in in_play.items()
    }
    read = pictures_of({pk for ids in needed.values() for pk in ids})
    pointers = _pointers([room.pk for room in in_play if room.format.signs_moves])
    known = {each.room: each.attendance for each in recent if each.roster is rosters.get(each.room)}
    unknown = {room: roster for room, roster in rosters.items() if room not in known}
    attendance = known | _attendance(unknown)
    snapshots = []
    for room, roster in rosters.items():
        pictures = {
            pk: read[pk] for pk in needed.get(room, ()) if pk in read
        } | roster.final_pictures
        results = _results(roster, progress, pictures)
        if room.pk in with_boards and roster.is_running and not pictures:
            leading = [roster.game_ids[number] for number in results if number in roster.game_ids]
            pictures = pictures_of(leading[:LEADING_BOARDS])
        waits = roster.round is not None and roster.round.waits_for_absent(now)
        here = pointers.get(room.pk, []), attendance[room], waits
        snapshots.append(RoomSnapshot(room, roster, results, pictures, *here))
    return snapshots


def _results(
    roster: Roster, progress: Mapping[int, Progress], pictures: Mapping[int, Picture]
) -> dict[int, Result]:
    if roster.round is None or roster.round.has_ended:
        return roster.stored_results
    format, entries = roster.round.room.format, roster.entries.values()
    if roster.is_in_play:
        results = format.results_so_far(roster.round, entries, progress, pictures)
    else:
        results = dict.fromkeys(roster.entries, Result())
    absent = {
        number: result
        for number, result in results.items()
        if result.part == Part.ABSENT and roster.members[number].is_playing
    }
    return format.standings(roster.members, results) | absent


def _attendance(rosters: Mapping[Room, Roster]) -> dict[Room, Attendance]:
    expected = {
        room: [each for each in roster.members.values() if each.is_playing or each.is_host]
        for room, roster in rosters.items()
        if not roster.is_running and not room.is_closed
    }
    players = [member.player for members in expected.values() for member in members]
    seen: dict[str, datetime] = last_seen(players) if players else {}
    since, found = timezone.now() - HERE_FOR, dict.fromkeys(rosters, Attendance())
    for room, members in expected.items():
        at = {each.number: seen.get(each.player.key, each.joined_at) for each in members}
        host = rosters[room].host
        is_gone = access.is_host_gone(room, rosters[room].round, at[host.number] if host else None)
        found[room] = Attendance(frozenset(n for n in at if at[n] < since), is_gone)
    return found


def _pointers(room_ids: Collection[int]) -> dict[int, list[Pointer]]:
    if not room_ids:
        return {}
    lately = timezone.now() - POINTING_LASTS
    members = Member.objects.filter(room__in=room_ids, pointed_at__gt=lately).order_by("pointed_at")
    found: dict[int, list[Pointer]] = {}
    for room_id, number, cell, at in members.values_list(
        "room", "number", "pointed_cell", "pointed_at"
    ):
        if cell is not None and at is not None:
            found.setdefault(room_id, []).append(Pointer(number, cell, at.microsecond))
    return found
