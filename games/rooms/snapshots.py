"""A room at one moment: its roster, and what changes without a new version of the room.

A snapshot is read in a thread. Pages and sockets then show it with no further query.

A player can be missing in three ways. One who is *absent* has made no move in a round. One who is
*away* has no page of the site open. A host is *gone* after being away for `HOST_TIMEOUT` between
rounds, and then any player may start the next.
"""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.utils import timezone

from games.authors import Picture
from games.models import Board, Status
from games.models.game import ENDED
from games.players import Player
from games.rooms import access
from games.rooms.models import Member, Participation, Result, Room, Round
from games.rooms.roster import Roster, Standings, roster_of
from games.selectors.presence import PRESENT_FOR, last_seen, seen_since
from games.selectors.progress import pictures_of, progress_of, versions_by_board
from minesweeper_site.common.compiled import compiled
from minesweeper_site.common.prepared import JsonIntegers, as_json

LEADING_BOARDS = 6  # of a race, which its host can show on the big screen
POINTER_LIFETIME = timedelta(seconds=4)

_MAX_ROUNDS_LINKED = 50


class Pointer(NamedTuple):
    """A co-op player points at a cell."""

    number: int
    cell: int
    microsecond: int  # distinguishes pointing at the same cell again


class Attendance(NamedTuple):
    """Who is missing between rounds. During a round it is not read, and has its defaults."""

    away: frozenset[int] = frozenset()  # the numbers of those with no page of the site open
    is_host_gone: bool = False


@dataclass(frozen=True)
class RoomSnapshot:
    roster: Roster
    standings: Standings
    leading_pictures: dict[int, Picture]  # by game id. Only a host who is not playing may see them
    pointers: list[Pointer]
    attendance: Attendance
    is_waiting_for_absent: bool  # `Round.waits_for_absent` when the snapshot was taken

    @property
    def room(self) -> Room:
        return self.roster.room

    @property
    def round(self) -> Round | None:
        return self.roster.round

    @property
    def status(self) -> str:
        return self.roster.status

    @property
    def results(self) -> dict[int, Result]:
        return self.standings.results

    @property
    def board(self) -> Board | None:
        return self.round.board if self.round else None

    @property
    def is_due(self) -> bool:
        """Whether `timekeeping.advance_round` would reveal the round's opening, or end it."""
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
        """Whether the round waits for this player to finish."""
        return result.is_counted or self.is_waiting_for_absent

    @property
    def awaited_count(self) -> int:
        """How many players have yet to move, once everyone who has moved is finished."""
        if self.status != "playing" or not self.is_waiting_for_absent:
            return 0
        members = self.roster.members
        playing = [each for number, each in self.results.items() if members[number].is_playing]
        have_ended = [each.status in ENDED for each in playing if each.is_counted]
        if self.room.format.always_waits_for_absent or not have_ended or not all(have_ended):
            return 0
        return len(playing) - len(have_ended)

    @property
    def has_winner(self) -> bool:
        """Whether the round has ended with a first place, or with a team's win."""
        best = next(iter(self.results.values()), Result())
        return self.status == "ended" and (best.place == 1 or best.status == Status.WON)

    @property
    def shared_health(self) -> int | None:
        room, pictures = self.room, self.standings.pictures
        return room.format.shared_health(room, pictures) if self.roster.is_in_play else None

    @property
    def ended_rounds(self) -> range:
        """The numbers of the latest rounds that have ended."""
        last = self.roster.ended_round_count
        return range(max(last - _MAX_ROUNDS_LINKED, 0) + 1, last + 1)

    @property
    def actions_key(self) -> str:
        """A string that changes whenever the page must replace the room's buttons."""
        number = self.round and self.round.number
        facts = (self.room.is_closed, bool(self.roster.players), bool(self.roster.stored_results))
        return f"{self.status} {number} {facts}"

    def member_of(self, player: Player) -> Member | None:
        return self.roster.by_player_key.get(player.key)


def snapshot_of(
    room: Room, *, with_boards: bool = False, with_attendance: bool = True
) -> RoomSnapshot:
    roster = roster_of(room)
    known = {} if with_attendance else {roster: Attendance()}
    return snapshots_of([roster], [room.pk] if with_boards else [], known)[0]


def snapshots_of(
    rosters: Sequence[Roster],
    with_boards: Collection[int],
    known_attendance: Mapping[Roster, Attendance],
) -> list[RoomSnapshot]:
    """It takes a few queries for any number of rooms.

    `with_boards` holds the ids of the rooms whose leading boards are wanted.
    """
    now, in_play = timezone.now(), [roster for roster in rosters if roster.is_in_play]
    standings = _live_standings(in_play)
    pointers = _pointers([each.room.pk for each in in_play if each.room.format.shows_authors], now)
    attendance = _attendance([each for each in rosters if each not in known_attendance], now)
    attendance |= known_attendance
    snapshots = []
    for roster in rosters:
        table, leading = standings.get(roster) or _standings_out_of_play(roster), {}
        if roster.room.pk in with_boards and roster.is_running and not table.pictures:
            ids = [roster.game_ids[number] for number in table.results if number in roster.game_ids]
            leading = pictures_of(ids[:LEADING_BOARDS])
        waits = roster.round is not None and roster.round.waits_for_absent(now)
        pointing = pointers.get(roster.room.pk, [])
        snapshots.append(RoomSnapshot(roster, table, leading, pointing, attendance[roster], waits))
    return snapshots


def _live_standings(rosters: Sequence[Roster]) -> dict[Roster, Standings]:
    """Only for a room in which someone has moved are cells read and players ranked again."""
    boards = {each: each.round.board_id or 0 for each in rosters if each.round}
    versions = versions_by_board(boards.values())  # before the games, or a move could be missed
    found: dict[Roster, Standings] = {}
    changed: dict[Roster, Hashable] = {}
    for roster, board_id in boards.items():
        if (last := roster.last_standings) and last.games_version == versions.get(board_id):
            found[roster] = last
        else:
            changed[roster] = versions.get(board_id)
    progress = progress_of([pk for roster in changed for pk in roster.distinct_game_ids])
    public = {each: each.room.format.public_games(each.distinct_game_ids) for each in changed}
    all_pictures = pictures_of([pk for ids in public.values() for pk in ids])
    for roster, version in changed.items():
        assert roster.round is not None
        pictures = {pk: all_pictures[pk] for pk in public[roster] if pk in all_pictures}
        entries = roster.entries.values()
        results = roster.room.format.results_so_far(roster.round, entries, progress, pictures)
        roster.last_standings = found[roster] = Standings(
            _ranked(roster, results), pictures, version
        )
    return found


def _standings_out_of_play(roster: Roster) -> Standings:
    if roster.status == "countdown":
        return Standings(_ranked(roster, dict.fromkeys(roster.entries, Result())), {})
    return Standings(roster.stored_results, roster.final_pictures)


def _ranked(roster: Roster, results: dict[int, Result]) -> dict[int, Result]:
    """The table of a running round, followed by the players who have made no move."""
    absent = {
        number: result
        for number, result in results.items()
        if result.part == Participation.ABSENT and roster.members[number].is_playing
    }
    return roster.room.format.standings(roster.members, results) | absent


def _attendance(rosters: Sequence[Roster], now: datetime) -> dict[Roster, Attendance]:
    waiting = [each for each in rosters if not each.is_running and not each.room.is_closed]
    since = now - PRESENT_FOR
    present = seen_since({key for roster in waiting for key in roster.players_and_host}, since)
    hosts = [roster.host.player for roster in waiting if roster.host]
    host_seen = last_seen(host for host in hosts if host.key not in present)
    found = dict.fromkeys(rosters, Attendance())
    for roster in waiting:
        missing = map(roster.players_and_host.__getitem__, roster.players_and_host.keys() - present)
        away = frozenset(member.number for member in missing if member.joined_at < since)
        key = roster.host.player.key if roster.host else ""
        is_gone = key not in present and access.is_host_gone(
            roster.room, roster.round, host_seen.get(key)
        )
        found[roster] = Attendance(away, is_gone)
    return found


@compiled
def _pointing_members(room_ids: str, since: datetime) -> QuerySet[Member, Any]:
    members = Member.objects.filter(room__in=JsonIntegers(room_ids), pointed_at__gt=since)
    return members.order_by("pointed_at").values_list(
        "room", "number", "pointed_cell", "pointed_at"
    )


def _pointers(room_ids: list[int], now: datetime) -> dict[int, list[Pointer]]:
    """By room id."""
    found: dict[int, list[Pointer]] = {}
    rows = _pointing_members(as_json(room_ids), now - POINTER_LIFETIME) if room_ids else ()
    for room_id, number, cell, at in rows:
        found.setdefault(room_id, []).append(Pointer(number, cell, at.microsecond))
    return found
