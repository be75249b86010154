"""Co-op: all of a room's players share one game.

The room's `Team` owns all its co-op games, in place of a player. One game's crew is the players who
may open it, by member number. A cell's author is the one of the crew who last changed that cell.
"""

from collections.abc import Collection, Mapping, Sequence

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from games.authors import Picture
from games.drawing.scoreboard import Figure
from games.drawing.words import duration
from games.engine.position import HIT
from games.models import Game, GameQuerySet, Status, Team
from games.rooms import modes
from games.rooms.formats.base import Format, Results
from games.rooms.models import COUNTED, Entry, Member, Participation, Result, Room, Round
from games.rooms.selectors import games_of
from games.selectors.progress import Progress, ProgressScale, progress_of
from games.selectors.teams import Share, final_shares, shares_so_far
from games.services import teams
from games.services.timed_games import lock_games

_MAX_NOTES = 5


class CoOp(Format):
    """Each player has a share of the game's cells, and nobody has a place."""

    kind, label = "co-op", gettext_lazy("Co-op")
    button_label = gettext_lazy("Open co-op")
    icon = "people"
    rounds_label = "Co-op games"
    summary = gettext_lazy("One board, together")
    headings = (gettext_lazy("Cells"), gettext_lazy("Marks"), gettext_lazy("Hits"))

    mode = modes.CoOp
    default_minutes = None
    always_waits_for_absent = shows_authors = is_replay_public = True

    def game_count(self, player_count: int) -> int:
        return 1

    def create_games(self, round: Round, members: Sequence[Member]) -> Sequence[int]:
        room, crew = round.room, {member.player: member.number for member in members}
        assert round.board is not None
        room.team = room.team or Team.objects.create(name=f"Room {room.code}")
        game = teams.create_shared_game(
            room.team, crew, self.mode, round.board, round.starts_at, **room.game_terms
        )
        return [game.pk] * len(members)

    def join_late(self, round: Round, member: Member) -> None:
        round.entries.get_or_create(member=member, defaults={"game": games_of(round).first()})

    def update_access(self, member: Member) -> None:
        """A member who leaves loses the running game, but can still open those that have ended."""
        player = member.player if member.is_reachable and not member.is_removed else None
        games, playing = _games_played_by(member), player if member.is_playing else None
        lock_games(games)  # so that no game can end between the next two lines
        teams.set_crew_member(games.ended(), member.number, player)
        teams.set_crew_member(games.unfinished(), member.number, playing)

    def links_to_game(self, member: Member) -> bool:
        return member.is_playing

    def merge(self, guest: Member, own: Member) -> None:
        """The guest's cells, moves and results become the account's."""
        teams.reassign_moves(_games_played_by(guest), guest.number, own.number)
        owned = {entry.round_id: entry for entry in own.entries.all()}
        for entry in guest.entries.filter(round__in=owned):
            kept = owned[entry.round_id]
            for name in ("revealed", "marks", "hits", "wrong_marks"):
                setattr(kept, name, getattr(kept, name) + getattr(entry, name))
            kept.part = entry.part if entry.result.is_counted else kept.part
            kept.save()
            entry.delete()
        guest.entries.update(member=own)

    def public_games(self, game_ids: Collection[int]) -> Collection[int]:
        return game_ids

    def results_so_far(
        self,
        round: Round,
        entries: Collection[Entry],
        progress: Mapping[int, Progress],
        pictures: Mapping[int, Picture],
    ) -> Results:
        for pk in pictures.keys() & progress.keys():
            return _results(round, entries, progress[pk], shares_so_far(pictures[pk]))
        return {}

    def final_results(self, round: Round, entries: Collection[Entry]) -> Results:
        for game in games_of(round).kept().select_related("board"):
            return _results(round, entries, progress_of([game.pk])[game.pk], final_shares(game))
        return {}

    def is_in_table(self, member: Member, participation: str) -> bool:
        """A removed player's share stays, or the shares would not add up to the board."""
        return participation in COUNTED

    def ranked(self, results: Results) -> Results:
        return dict(sorted(results.items(), key=lambda each: -each[1].revealed))

    def lets_host_show_boards(self, member: Member | None, *, is_in_round: bool) -> bool:
        return False  # everyone sees the shared board already

    def shared_health(self, room: Room, pictures: Mapping[int, Picture]) -> int | None:
        return max(room.full_health - sum(each.cells.count(HIT) for each in pictures.values()), 0)

    def headline(self, round: Round, results: Results) -> str:
        shared = next(iter(results.values()))  # all have the same status and time
        if shared.status == Status.WON:
            return _("Cleared together in %(time)s") % {"time": duration(shared.elapsed_ms)}
        if shared.status == Status.LOST:
            return _("The team ran out of health")
        return _("The board was not finished")

    def percent(self, result: Result, scale: ProgressScale) -> int:
        return scale.share(result.revealed)

    def main_figure(self, result: Result, scale: ProgressScale | None) -> str:
        return str(result.revealed)

    def table_cells(self, result: Result, scale: ProgressScale | None) -> list[Figure]:
        count = len(result.wrong_marks)
        wrong = ngettext("and %(count)s wrong", "and %(count)s wrong", count) % {"count": count}
        marks = Figure(str(result.marks), wrong if count else "")
        return [Figure(str(result.revealed)), marks, Figure(str(result.hits))]

    def notes(self, results: Sequence[tuple[Member, Result]]) -> list[str]:
        note = _("%(name)s marked the safe cell %(cell)s, so a chord beside it hit a mine.")
        return [
            note % {"name": member, "cell": f"{x} {y}"}
            for member, result in results
            for x, y, caused_hit in result.wrong_marks
            if caused_hit
        ][:_MAX_NOTES]


def _games_played_by(member: Member) -> GameQuerySet:
    return Game.objects.filter(pk__in=member.entries.values("game"))


def _results(
    round: Round, entries: Collection[Entry], game: Progress, shares: Mapping[int, Share]
) -> Results:
    shared = Result(game.status, elapsed_ms=game.ms_since(round.starts_at))
    results = {entry.member.number: shared for entry in entries}
    for number in results.keys() & shares.keys():
        results[number] = shared._replace(part=Participation.PLAYED, **vars(shares[number]))
    return results
