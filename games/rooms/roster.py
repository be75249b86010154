"""A room's members and its latest round: everything about it that a move does not change.

Every change to these raises the room's version. A full room asks for them all at once, so each
process reads a version only once, and its threads share the `Roster`. Treat it as read-only.
"""

from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass
from threading import Condition
from typing import NamedTuple

from cachetools import LRUCache, cached
from django.db.models import Count, QuerySet, Sum
from django.urls import reverse
from django.utils.functional import cached_property

from games.authors import Picture
from games.models import Game, Status
from games.rooms import selectors
from games.rooms.models import Entry, Member, Result, Room, Round
from games.selectors.games import shown_cells
from games.selectors.progress import ProgressScale
from games.standings import with_places
from minesweeper_site.common.compiled import compiled

_MAX_CACHED_MEMBERS = 4000
_MEMBERS_PER_ROOM = 5  # the room and its round take about as much memory as this many members


class Total(NamedTuple):
    """A member's line in the table over all rounds."""

    place: int
    member: Member
    points: int
    wins: int


class Standings(NamedTuple):
    """How the latest round stands."""

    # By member number, in the table's order. In a running round, those with no move follow.
    results: dict[int, Result]
    pictures: dict[int, Picture]  # by game id, of the games that anyone may watch
    games_version: Hashable = None  # during play, it changes whenever one of the games does


@dataclass(eq=False)
class Roster:
    room: Room
    cache_key: Hashable  # for whatever is derived from this roster alone
    version: int
    round: Round | None
    members: dict[int, Member]  # by number
    entries: dict[int, Entry]  # in the latest round, by member number
    public_ids: dict[int, str]  # of that round's games, by game id
    totals: list[Total]  # empty while a round is running
    final_pictures: dict[int, Picture]  # by game id, of an ended round's public games
    last_standings: Standings | None = None  # `snapshots` reuses them until someone moves

    @cached_property
    def players(self) -> list[Member]:
        return [member for member in self.members.values() if member.is_playing]

    @cached_property
    def removed(self) -> list[Member]:
        """The removed members whom the host could let back, which leaves out deleted accounts."""
        removed = (member for member in self.members.values() if member.is_removed)
        return [member for member in removed if not member.is_erased]

    @cached_property
    def host(self) -> Member | None:
        return next((member for member in self.members.values() if member.is_host), None)

    @cached_property
    def by_player_key(self) -> dict[str, Member]:
        return {each.player.key: each for each in self.members.values() if each.is_reachable}

    @cached_property
    def players_and_host(self) -> dict[str, Member]:
        """By `Player.key`."""
        members = self.by_player_key.items()
        return {key: member for key, member in members if member.is_playing or member.is_host}

    @cached_property
    def game_ids(self) -> dict[int, int]:
        """By member number."""
        return {number: entry.game_id for number, entry in self.entries.items() if entry.game_id}

    @cached_property
    def distinct_game_ids(self) -> list[int]:
        return sorted(set(self.game_ids.values()))

    def game_path(self, number: int) -> str:
        """The address of that member's game in the latest round, or an empty string."""
        public_id = self.public_ids.get(self.game_ids.get(number, 0))
        if public_id and self.room.format.links_to_game(self.members[number]):
            return reverse("game", args=[public_id])
        return ""

    @cached_property
    def scale(self) -> ProgressScale | None:
        """None until the opening is revealed, because its size tells something of the mines."""
        round = self.round
        return ProgressScale.of(round.board) if round and round.is_opened and round.board else None

    @cached_property
    def placed_count(self) -> int:
        return sum(entry.place is not None for entry in self.entries.values())

    @cached_property
    def stored_results(self) -> dict[int, Result]:
        """The table of an ended round, by member number."""
        listed = entries_in_table(self.round, self.entries.values()) if self.round else []
        return {entry.member.number: entry.result for entry in listed}

    @property
    def status(self) -> str:
        if self.round is None:
            return "lobby"
        if self.round.has_ended:
            return "ended"
        return "playing" if self.round.is_opened else "countdown"

    @property
    def is_running(self) -> bool:
        """Whether a round is in its countdown or in play."""
        return self.round is not None and not self.round.has_ended

    @property
    def is_in_play(self) -> bool:
        return self.status == "playing"

    @property
    def ended_round_count(self) -> int:
        return self.round.number - self.is_running if self.round else 0


def entries_in_table(round: Round, entries: Iterable[Entry]) -> list[Entry]:
    """Those that an ended round's table shows, in its order."""
    format = round.room.format
    listed = (each for each in entries if format.is_in_table(each.member, each.part))
    return sorted(listed, key=lambda each: (each.place or 0, -each.revealed, each.member.number))


def _cache_key(room: Room) -> Hashable:
    """It includes a time, because a room that is restored from a backup repeats its versions."""
    return room.code, room.version, room.active_at


def _memory_use(roster: Roster) -> int:
    return len(roster.members) + _MEMBERS_PER_ROOM


@compiled
def _entries(round_id: int) -> QuerySet[Entry]:
    return Entry.objects.filter(round=round_id).order_by("member")


@cached(LRUCache(_MAX_CACHED_MEMBERS, _memory_use), _cache_key, condition=Condition())
def roster_of(room: Room) -> Roster:
    round = selectors.round_of(room)
    entries = list(_entries(round.pk)) if round else []
    public_ids = selectors.public_ids_of(round) if round else {}
    sums = _points_and_wins(room) if round and round.has_ended else []
    # Members are never deleted. Reading them last ensures that every entry's member is among them.
    members = {member.pk: member for member in selectors.all_members(room.pk)}
    for entry in entries:
        entry.member = members[entry.member_id]
    placed = with_places(sums, lambda each: (-each[1],))
    return Roster(
        room=room,
        cache_key=_cache_key(room),
        version=room.version,
        round=round,
        members={member.number: member for member in members.values()},
        entries={entry.member.number: entry for entry in entries},
        public_ids=public_ids,
        totals=[Total(place, members[pk], points, wins) for place, (pk, points, wins) in placed],
        final_pictures=_final_pictures(room, public_ids) if round and round.has_ended else {},
    )


def _final_pictures(room: Room, game_ids: Collection[int]) -> dict[int, Picture]:
    """A board that was not cleared shows its mines and wrong marks."""
    if not (ids := room.format.public_games(game_ids)):
        return {}
    return {
        game.pk: Picture(
            game.cells if game.status == Status.WON else shown_cells(game), game.authors
        )
        for game in Game.objects.filter(pk__in=ids).kept().select_related("board")
    }


def _points_and_wins(room: Room) -> list[tuple[int, int, int]]:
    """Each member's id, points and rounds won."""
    entries = Entry.objects.placed().filter(round__room=room)
    sums = entries.values_list("member").annotate(
        Sum("points"), wins=Count("pk", filter=selectors.WINS)
    )
    return list(sums.order_by("-wins", "member"))
