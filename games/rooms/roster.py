"""A room's people and its latest round: all that changes only with the room's version."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.db.models import Count, Sum
from django.urls import reverse

from games.authors import Picture
from games.models import Game, Status
from games.rooms import selectors
from games.rooms.models import Entry, Member, Room, Round
from games.rooms.results import Result
from games.selectors.games import shown_cells
from games.selectors.progress import ProgressScale
from games.standings import with_places

_MOST_ROSTERS = 500


class Total(NamedTuple):
    place: int
    member: Member
    points: int
    wins: int


@dataclass(frozen=True)
class Roster:
    version: int
    round: Round | None
    # These three are by the members' numbers.
    members: dict[int, Member]
    entries: dict[int, Entry]  # that round's
    game_paths: dict[int, str]
    totals: list[Total]  # over all rounds, while none is running
    final_pictures: dict[int, Picture]  # of an ended round's games that anyone may watch, by id

    @cached_property
    def players(self) -> list[Member]:
        return [member for member in self.members.values() if member.is_playing]

    @cached_property
    def removed(self) -> list[Member]:
        """Those whom the host could let back: not a deleted account that left no name."""
        removed = (member for member in self.members.values() if member.is_removed)
        return [member for member in removed if not member.is_erased]

    @cached_property
    def host(self) -> Member | None:
        return next((member for member in self.members.values() if member.is_host), None)

    @cached_property
    def by_key(self) -> dict[str, Member]:
        return {each.player.key: each for each in self.members.values() if each.is_reachable}

    @cached_property
    def game_ids(self) -> dict[int, int]:
        return {number: entry.game_id for number, entry in self.entries.items() if entry.game_id}

    @cached_property
    def scale(self) -> ProgressScale | None:
        """None until the opening shows, since even its size tells something of the mines."""
        round = self.round
        return ProgressScale.of(round.board) if round and round.is_opened and round.board else None

    @cached_property
    def placed_count(self) -> int:
        return sum(entry.place is not None for entry in self.entries.values())

    @cached_property
    def stored_results(self) -> dict[int, Result]:
        """The table of an ended round."""
        listed = listed_entries(self.round, self.entries.values()) if self.round else []
        return {entry.member.number: entry.result for entry in listed}

    @property
    def is_running(self) -> bool:
        return self.round is not None and not self.round.has_ended

    @property
    def is_in_play(self) -> bool:
        """Running, and past its countdown."""
        return self.round is not None and self.round.is_opened and not self.round.has_ended


def listed_entries(round: Round, entries: Iterable[Entry]) -> list[Entry]:
    """Those in an ended round's table, in its order."""
    listed = (each for each in entries if round.room.format.lists(each.member, each.result))
    return sorted(listed, key=lambda each: (each.place or 0, -each.revealed, each.member.number))


# Everyone in a room asks for the same roster at the same moment, so each process keeps the latest.
_rosters: dict[str, Roster] = {}


def roster_of(room: Room) -> Roster:
    roster = _rosters.get(room.code)
    if roster is None or roster.version != room.version:
        if len(_rosters) >= _MOST_ROSTERS:
            _rosters.clear()
        roster = _rosters[room.code] = _read_roster(room)
    return roster


def _read_roster(room: Room) -> Roster:
    """Members are never deleted, and are read last, so each entry finds its own."""
    round = room.rounds.select_related("board").order_by("number").last()
    entries = list(round.entries.order_by("member")) if round else []
    games = selectors.games_of(round).kept().values_list("pk", "public_id") if round else ()
    public_ids, sums = dict(games), _sums(room) if round and round.has_ended else []
    members = {member.pk: member for member in room.members.order_by("number")}
    for entry in entries:
        entry.member = members[entry.member_id]
    placed = with_places(sums, lambda each: (-each[1],))
    return Roster(
        version=room.version,
        round=round,
        members={member.number: member for member in members.values()},
        entries={entry.member.number: entry for entry in entries},
        game_paths={
            entry.member.number: reverse("game", args=[public_ids[entry.game_id]])
            for entry in entries
            if entry.game_id in public_ids and room.format.leads_to_game(entry.member)
        },
        totals=[Total(place, members[pk], points, wins) for place, (pk, points, wins) in placed],
        final_pictures=_final_pictures(room, public_ids) if round and round.has_ended else {},
    )


def _final_pictures(room: Room, game_ids: Collection[int]) -> dict[int, Picture]:
    """A board that was not cleared shows its mines and wrong marks."""
    ids = room.format.pictures_needed(game_ids)
    return {
        game.pk: Picture(
            game.cells if game.status == Status.WON else shown_cells(game), game.authors
        )
        for game in Game.objects.filter(pk__in=ids).kept().select_related("board")
    }


def _sums(room: Room) -> list[tuple[int, int, int]]:
    """Each member's id, points and rounds won."""
    entries = Entry.objects.placed().filter(round__room=room)
    sums = entries.values_list("member").annotate(
        Sum("points"), wins=Count("pk", filter=selectors.WINS)
    )
    return list(sums.order_by("-wins", "member"))
