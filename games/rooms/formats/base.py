"""What a format decides: how its games are made, joined late, scored and shown.

By default each player has a game of their own on the same mines, and `merit` ranks the results.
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
from games.rooms.models import FORMATS, Entry, Member, Room, Round
from games.rooms.results import Part, Result
from games.selectors.progress import Progress, ProgressScale, progress_of
from games.services import timed_games
from games.standings import points_for, with_places

Results = dict[int, Result]  # by the members' numbers


class Format:
    kind: ClassVar[str]  # stored with each room, so it never changes; at most 16 characters
    label: ClassVar[StrOrPromise]
    offer: ClassVar[StrOrPromise] = ""  # the button that opens such a room, if not its label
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
    waits_for_absent = False  # whether someone who makes no move holds a round open to its end
    signs_moves = False  # each player has a colour and an initial, and can point at cells
    is_replay_public = False  # or it is only for the room's members

    def __init_subclass__(cls) -> None:
        if "kind" in vars(cls):
            # It is the deadline that keeps a finished game's mines sealed until the round ends.
            assert cls.default_minutes or cls.mode.why_sealed is Mode.why_sealed, "needs a limit"
            FORMATS[cls.kind] = cls()

    @property
    def default_limit(self) -> str:
        if (count := self.default_minutes) is None:
            return _("no limit")
        return ngettext("%(count)s minute", "%(count)s minutes", count) % {"count": count}

    # Its games and their players. The room is locked for those that write.

    def create_games(self, round: Round, members: Sequence[Member]) -> Sequence[Game]:
        """Each member's game, in their order."""
        assert round.board is not None
        players, terms = (member.player for member in members), round.room.game_terms
        return timed_games.create_games(players, self.mode, round.board, round.starts_at, **terms)

    def drop_unplayed(self, games: GameQuerySet, at: datetime) -> None:
        timed_games.drop_unplayed(games, at, modes.Unplayed)

    def join_late(self, round: Round, member: Member) -> None:
        """Someone has joined during this round. By default they watch until the next."""

    def update_access(self, member: Member) -> None:
        """The member's role or owner has changed, or a round that they had left has ended."""

    def leads_to_game(self, member: Member) -> bool:
        """Whether the room's pages still take this member to their game."""
        return not member.is_removed

    def merge(self, guest: Member, own: Member) -> None:
        """A guest has signed in to an account that is a member too, and which takes their rounds.

        Where both are in a round, the account keeps its own entry, unless only the guest played.
        """
        owned = {entry.round_id: entry for entry in own.entries.all()}
        pairs = [(each, owned[each.round_id]) for each in guest.entries.filter(round__in=owned)]
        progress = progress_of([each.game_id for pair in pairs for each in pair if each.game_id])

        def has_played(entry: Entry) -> bool:
            game = progress.get(entry.game_id or 0)
            return entry.part != Part.ABSENT or (game is not None and game.has_moved)

        for guests, owns in pairs:
            if has_played(guests) and not has_played(owns):
                guests.game_id, owns.game_id = owns.game_id, guests.game_id
                guests.result, owns.result = owns.result, guests.result
                guests.save()
                owns.save()
            if not has_played(guests):  # or the player could go on with a game that is not theirs
                self.drop_unplayed(Game.objects.filter(pk=guests.game_id or 0), timezone.now())
        guest.entries.exclude(round__in=owned).update(member=own)

    # Scoring

    def pictures_needed(self, game_ids: Collection[int]) -> Collection[int]:
        """The games whose cells `results_so_far` reads. Anyone in the room may watch those."""
        return ()

    def results_so_far(
        self,
        round: Round,
        entries: Collection[Entry],
        progress: Mapping[int, Progress],
        pictures: Mapping[int, Picture],
    ) -> Results:
        """With no places yet. An entry with no game has what was kept of it."""
        results = {}
        for entry in entries:
            if entry.part == Part.VOID or not (game := progress.get(entry.game_id or 0)):
                results[entry.member.number] = entry.result
                continue
            part = Part.PLAYED if game.has_moved else Part.ABSENT
            figures = (game.revealed, game.marks, game.hits, game.ms_since(round.starts_at))
            results[entry.member.number] = Result(game.status, part, *figures)
        return results

    def final_results(self, round: Round, entries: Collection[Entry]) -> Results:
        progress = progress_of([entry.game_id for entry in entries if entry.game_id])
        return self.results_so_far(round, entries, progress, {})

    def merit(self, result: Result) -> tuple[int, ...]:
        """The lowest comes first."""
        raise NotImplementedError

    def lists(self, member: Member, result: Result) -> bool:
        """Whether the result is in the round's table."""
        return result.counts and not member.is_removed

    def standings(self, members: Mapping[int, Member], results: Results) -> Results:
        """The round's table."""
        return self.ranked({n: each for n, each in results.items() if self.lists(members[n], each)})

    def ranked(self, results: Results) -> Results:
        """In order, with their places and points worked out anew."""
        placed = {}
        for place, number in with_places(results, lambda each: self.merit(results[each])):
            result = results[number]
            points = points_for(place, len(results)) if result.part == Part.PLAYED else 0
            placed[number] = result._replace(place=place, points=points)
        return placed

    # What the host and watchers may see

    def lets_host_show_boards(self, member: Member | None, *, is_in_round: bool) -> bool:
        """Even the shape of an open area gives safe cells away, so nobody who plays may."""
        return member is not None and member.is_host and not member.is_playing and not is_in_round

    def shared_health(self, room: Room, pictures: Mapping[int, Picture]) -> int | None:
        return None

    # Its results in words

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

    def figures(self, result: Result, scale: ProgressScale | None) -> list[Figure]:
        """One for each of `headings`."""
        note = _("Lost") if result.status == Status.LOST else ""
        main = Figure(self.main_figure(result, scale), note, result.status)
        return [main, Figure(str(result.hits)), Figure(str(result.points))]

    def reasons(self, result: Result, scale: ProgressScale | None) -> list[str]:
        """All that decided the place, for the podium and the player's own line."""
        hits = ngettext("%(count)s mine hit", "%(count)s mines hit", result.hits)
        said = [self.main_figure(result, scale), _ending(result)]
        return list(filter(None, [*said, hits % {"count": result.hits} if result.hits else ""]))

    def notes(self, results: Sequence[tuple[Member, Result]]) -> list[str]:
        """Sentences to go under the table."""
        return []


def _ending(result: Result) -> str:
    if result.status == Status.WON:
        return ""
    return _("Lost") if result.status == Status.LOST else _("Not finished")
