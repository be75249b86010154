"""What a format decides: how its games are made, joined late, scored and shown.

By default each player has a game of their own on the same mines, and `sort_key` ranks the results.
To add a format, subclass this and override what differs.
"""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import ClassVar

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext
from django_stubs_ext import StrOrPromise

from games.authors import Picture
from games.drawing.scoreboard import Figure
from games.drawing.words import duration
from games.models import Game, GameQuerySet, Status
from games.modes import Mode
from games.rooms import modes
from games.rooms.models import COUNTED, FORMATS, Entry, Member, Participation, Result, Room, Round
from games.selectors.progress import Progress, ProgressScale, progress_of
from games.services import timed_games
from games.standings import points_for, with_places

Results = dict[int, Result]  # by member number


class Format:
    kind: ClassVar[str]  # stored with each room, so it never changes; at most 16 characters
    label: ClassVar[StrOrPromise]
    button_label: ClassVar[StrOrPromise] = ""  # the button that opens such a room, if not its label
    icon = "cup"  # in static/img/icons.svg
    rounds_label = ""  # what the statistics call its rounds, if not its label
    summary: ClassVar[StrOrPromise] = ""  # what it is, in a few words
    scoring: ClassVar[StrOrPromise] = ""  # how its table is ordered
    headings: ClassVar[Sequence[StrOrPromise]] = (
        gettext_lazy("Result"),
        gettext_lazy("Hits"),
        gettext_lazy("Points"),
    )

    mode: ClassVar[type[Mode]] = modes.Race
    default_minutes: ClassVar[int | None] = 10
    always_waits_for_absent = False  # if not, a player with no move has `FIRST_MOVE_TIMEOUT`
    # Whether each cell shows its author, the player who last changed it, by a colour and an
    # initial. Such players can also point at cells.
    shows_authors = False
    is_replay_public = False  # if not, only the room's members may watch a replay

    def __init_subclass__(cls) -> None:
        if "kind" in vars(cls):
            # A finished game hides its mines only while it has a deadline.
            assert cls.default_minutes or cls.mode.why_sealed is Mode.why_sealed, "needs a limit"
            FORMATS[cls.kind] = cls()

    @property
    def default_limit(self) -> str:
        if (count := self.default_minutes) is None:
            return _("no limit")
        return ngettext("%(count)s minute", "%(count)s minutes", count) % {"count": count}

    # Games and their players. The methods that write are called with the room locked.

    def game_count(self, player_count: int) -> int:
        """How many games `create_games` stores."""
        return player_count

    def create_games(self, round: Round, members: Sequence[Member]) -> Sequence[int]:
        """Returns the id of each member's game, in their order."""
        assert round.board is not None
        players, terms = (member.player for member in members), round.room.game_terms
        return timed_games.create_games(players, self.mode, round.board, round.starts_at, **terms)

    def drop_unplayed(self, games: GameQuerySet, at: datetime) -> None:
        timed_games.drop_unplayed(games, at, modes.Unplayed)

    def join_late(self, round: Round, member: Member) -> None:
        """Called when someone joins during a round. By default they watch until the next."""

    def update_access(self, member: Member) -> None:
        """Update which shared games a member may play or open.

        It is called when their role or owner changes, and when a round that they had left ends.
        """

    def links_to_game(self, member: Member) -> bool:
        """Whether the room's pages still link to this member's game."""
        return not member.is_removed

    def merge(self, guest: Member, own: Member) -> None:
        """Give a guest's entries to the member whose account they have signed in to.

        Where both are in a round, the account keeps its own entry, unless only the guest played.
        """
        owned = {entry.round_id: entry for entry in own.entries.all()}
        pairs = [(each, owned[each.round_id]) for each in guest.entries.filter(round__in=owned)]
        progress = progress_of([each.game_id for pair in pairs for each in pair if each.game_id])

        def has_played(entry: Entry) -> bool:
            game = progress.get(entry.game_id or 0)
            return entry.part != Participation.ABSENT or (game is not None and game.has_moved)

        for guest_entry, own_entry in pairs:
            if has_played(guest_entry) and not has_played(own_entry):
                guest_entry.game_id, own_entry.game_id = own_entry.game_id, guest_entry.game_id
                guest_entry.result, own_entry.result = own_entry.result, guest_entry.result
                guest_entry.save()
                own_entry.save()
            if not has_played(guest_entry):  # end it, or the account could play two games
                self.drop_unplayed(Game.objects.filter(pk=guest_entry.game_id or 0), timezone.now())
        guest.entries.exclude(round__in=owned).update(member=own)

    # Scoring

    def public_games(self, game_ids: Collection[int]) -> Collection[int]:
        """Those of these games that anyone may watch. `results_so_far` is given their cells."""
        return ()

    def results_so_far(
        self,
        round: Round,
        entries: Collection[Entry],
        progress: Mapping[int, Progress],
        pictures: Mapping[int, Picture],
    ) -> Results:
        """Without places. An entry whose game is gone or voided keeps its stored result."""
        results = {}
        for entry in entries:
            if entry.part == Participation.VOID or not (game := progress.get(entry.game_id or 0)):
                results[entry.member.number] = entry.result
                continue
            participation = Participation.PLAYED if game.has_moved else Participation.ABSENT
            totals = (game.revealed, game.marks, game.hits, game.ms_since(round.starts_at))
            results[entry.member.number] = Result(game.status, participation, *totals)
        return results

    def final_results(self, round: Round, entries: Collection[Entry]) -> Results:
        progress = progress_of([entry.game_id for entry in entries if entry.game_id])
        return self.results_so_far(round, entries, progress, {})

    def sort_key(self, result: Result) -> tuple[int, ...]:
        """The lowest key takes first place, and equal keys share a place."""
        raise NotImplementedError

    def is_in_table(self, member: Member, participation: str) -> bool:
        """Whether the round's table shows a member with this `Participation`."""
        return participation in COUNTED and not member.is_removed

    def standings(self, members: Mapping[int, Member], results: Results) -> Results:
        """The results that the round's table shows, ranked."""
        shown = {n: each for n, each in results.items() if self.is_in_table(members[n], each.part)}
        return self.ranked(shown)

    def ranked(self, results: Results) -> Results:
        """In order, with their places and points worked out anew."""
        placed = {}
        for place, number in with_places(results, lambda each: self.sort_key(results[each])):
            result = results[number]
            points = points_for(place, len(results)) if result.part == Participation.PLAYED else 0
            placed[number] = result._replace(place=place, points=points)
        return placed

    # What the host and watchers may see

    def lets_host_show_boards(self, member: Member | None, *, is_in_round: bool) -> bool:
        """Only a host who is not playing may, as an open area's shape gives safe cells away."""
        return member is not None and member.is_host and not member.is_playing and not is_in_round

    def shared_health(self, room: Room, pictures: Mapping[int, Picture]) -> int | None:
        return None

    # Results in words

    def headline(self, round: Round, results: Results) -> str:
        """Of an ended round in which someone played."""
        return _("Round %(number)s is over") % {"number": round.number}

    def percent(self, result: Result, scale: ProgressScale) -> int:
        return scale.percent(result.revealed)

    def main_figure(self, result: Result, scale: ProgressScale | None) -> str:
        """What the live standings show. There is no scale once the round's board is erased."""
        if result.status == Status.WON:
            return duration(result.elapsed_ms)
        return f"{self.percent(result, scale)}%" if scale else str(result.revealed)

    def table_cells(self, result: Result, scale: ProgressScale | None) -> list[Figure]:
        """The cells of a line in an ended round's table, one for each of `headings`."""
        note = _("Lost") if result.status == Status.LOST else ""
        main = Figure(self.main_figure(result, scale), note, result.status)
        return [main, Figure(str(result.hits)), Figure(str(result.points))]

    def reasons(self, result: Result, scale: ProgressScale | None) -> list[str]:
        """The facts that decided the place, for the podium and the player's own line."""
        hits = ngettext("%(count)s mine hit", "%(count)s mines hit", result.hits)
        parts = [self.main_figure(result, scale), _ending(result)]
        return list(filter(None, [*parts, hits % {"count": result.hits} if result.hits else ""]))

    def notes(self, results: Sequence[tuple[Member, Result]]) -> list[str]:
        """Sentences to go under the table."""
        return []


def _ending(result: Result) -> str:
    if result.status == Status.WON:
        return ""
    return _("Lost") if result.status == Status.LOST else _("Not finished")
