"""The kinds of game that rooms add. `games.modes.Mode` explains each method that they override.

A `why_…` property gives the reason to show the player, or None if there is no obstacle. So
`why_off_table` says why a game enters no leaderboard, and `why_sealed` why its mines stay hidden.
"""

from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import cached_property

from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from games.models import Game
from games.modes import Mode, Occasion
from games.players import Player
from games.rooms.models import FIRST_MOVE_TIMEOUT, Entry, Role, Round
from games.rooms.records import occasions_of
from games.rooms.selectors import memberships
from games.rooms.services import timekeeping
from games.rooms.services.locking import raise_version
from games.selectors.progress import OPENING_MOVES


class InRoom(Mode):
    """What all games in rooms share."""

    templates = "rooms"
    counts_in_streaks = False
    is_reopened_by_link = True

    @classmethod
    def occasions(cls, games: Sequence[Game]) -> Mapping[int, Occasion]:
        """The round and the result in it, which the history shows beside each game."""
        return occasions_of(games)

    @cached_property
    def round(self) -> Round | None:
        """None for the blank game at which players wait, and once the room has been pruned."""
        rounds = Round.objects.select_related("room").filter(board=self.game.board_id)
        return rounds.first() if self.game.pk else None

    @property
    def is_in_round(self) -> bool:
        """Whether its round is running. Even a finished game has a `due_at` while it is."""
        return self.game.due_at is not None or not self.game.has_ended

    @property
    def why_no_help(self) -> str | None:
        return _("There are no hints during a round.") if self.is_in_round else None

    @property
    def why_no_pause(self) -> str | None:
        return _("A round cannot be paused.")

    @property
    def why_no_start_over(self) -> str | None:
        return _("There is no starting over during a round.") if self.is_in_round else None

    @property
    def why_no_deleting(self) -> str | None:
        return _("This game can be deleted once its round has ended.") if self.is_in_round else None

    @property
    def why_no_moves(self) -> str | None:
        if not self.game.has_started:
            return _("Wait for the countdown to end.")
        return _("This round is over.") if super().is_due else None

    @property
    def win_message(self) -> str:
        return _("Board cleared in %(time)s")

    @property
    def won_label(self) -> str:
        """Not "Won", because a player who clears the board can still come last."""
        return pgettext("a result", "Cleared")

    @property
    def given_up_message(self) -> str:
        return self.given_up_label

    @property
    def given_up_label(self) -> str:
        return _("Not finished")

    def catch_up(self) -> None:
        timekeeping.catch_up(self.game.board_id)

    def after_deleting(self) -> None:
        """The room's cached roster links to the game, so it must be read again."""
        if self.round:
            raise_version(self.round.room_id)

    def lets_watch(self, player: Player) -> bool:
        members = memberships(player).exclude(role=Role.REMOVED)
        in_room = members.filter(room__rounds__board=self.game.board_id)
        return not self.is_in_round and in_room.exists()

    def names(self) -> dict[int | None, str]:
        entries = Entry.objects.filter(game=self.game).select_related("member")
        is_shared = self.game.is_shared
        return {each.member.number if is_shared else None: str(each.member) for each in entries}


class MinesHiddenInRound(InRoom):
    """Each player has a game on the same mines, so those stay hidden until the round ends."""

    @classmethod
    def maybe_sealed(cls, three_days_ago: datetime) -> Q:
        """The ended games whose round still runs. That can be long, so the date is not used."""
        has_entry = Exists(Entry.objects.filter(game=OuterRef("pk")))
        return Q(has_entry) & cls.games() & Q(due_at__isnull=False)

    @property
    def why_sealed(self) -> str | None:
        return _("The mines stay hidden until the round ends.") if self.is_in_round else None


class Race(MinesHiddenInRound):
    origin, label = "race", "Race"

    @property
    def is_due(self) -> bool:
        """Also true for a late first move, because the round may have stopped waiting for it."""
        since, awaits_move = self.game.running_since, self.game.move_count == OPENING_MOVES
        is_late = awaits_move and since and self.now - since >= FIRST_MOVE_TIMEOUT
        return super().is_due or bool(is_late)

    @property
    def why_off_table(self) -> str | None:
        return _("a race counts only in your wins and losses.")


class CoOp(InRoom):
    """One game, which belongs to the room's team."""

    origin, label = "co-op", "Co-op"
    may_move_mines = True
    counts_in_record = counts_mistakes = False

    @property
    def why_off_table(self) -> str | None:
        return _("co-op counts in nobody's record.")


class Unplayed(MinesHiddenInRound):
    """What a game becomes if its round ends before anyone has moved in it."""

    origin, label = "unplayed", "Not played in a room"
    counts_in_record = counts_mistakes = is_played_here = False
    listed_at = "rooms"

    @property
    def why_off_table(self) -> str | None:
        return _("a round counts only for those who make a move.")

    @property
    def given_up_label(self) -> str:
        return _("Not played")
