"""The kinds of game. Each says what counts, what ranks, what help there is and when mines show.

To add a kind, subclass `Mode` and override what differs. A `why_…` property returns the reason to
show the player when something is not allowed, and None when it is.
"""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime, timedelta
from typing import ClassVar, NamedTuple

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from games import contests
from games.contests import Contest
from games.days import day_of
from games.engine.laying import Logic
from games.engine.sizes import PRESETS
from games.models import Game, Size, Status
from games.players import Player
from minesweeper_site.common.names import zone_name

MODES: dict[str, type["Mode"]] = {}


class Occasion(NamedTuple):
    """The event that a game was part of, such as a room's round, and the result in it."""

    title: str
    url: str
    result: str


class Mode:
    """The rules of one kind of game, applied to one game at one moment."""

    origin: ClassVar[str]  # stored with each game, so it never changes; at most 9 characters
    label: ClassVar[str]  # for staff
    contest: ClassVar[Contest] = contests.LEADERBOARDS
    templates: ClassVar[str] = "games"  # a folder that can override the game page's partials

    counts_in_record = True  # wins, losses and the site's statistics
    counts_in_streaks = True  # and in the figures by size
    counts_mistakes = True  # its mistakes become puzzles and count in the training statistics
    may_move_mines = False  # on a fair board: it needs mines that no other game shares
    is_reopened_by_link = False  # an unfinished game is resumed from its event's page
    is_played_here = True  # if False, it is left out of history, and deleting removes its result
    listed_at = "history"  # the URL name of the page that lists it once it has ended

    def __init_subclass__(cls) -> None:
        if hasattr(cls, "origin"):  # an abstract base class has no origin
            MODES[cls.origin] = cls

    def __init__(self, game: Game, now: datetime) -> None:
        self.game, self.now = game, now

    @classmethod
    def games(cls, via: str = "") -> Q:
        return Q((f"{via}origin", cls.origin))

    @classmethod
    def maybe_sealed(cls, three_days_ago: datetime) -> Q:
        """Narrows ended games to those of this kind whose `why_sealed` is worth asking.

        A first condition that an index can answer saves reading all of a player's games.
        """
        return Q(pk__in=[]) if cls.why_sealed is Mode.why_sealed else cls.games()

    @classmethod
    def occasions(cls, games: Sequence[Game]) -> Mapping[int, Occasion]:
        """The occasion of each of these ended games of this kind, by game id."""
        return {}

    @property
    def code(self) -> str:
        """This kind's name in downloaded files. It is not translated."""
        return self.origin

    @property
    def why_off_table(self) -> str | None:
        """Why the game cannot enter its contest's table, as a clause to follow a colon."""
        return _("this kind of game has no table.")

    @property
    def why_no_help(self) -> str | None:
        """Why hints and the risk overlay are not allowed."""
        return None

    @property
    def why_no_pause(self) -> str | None:
        return None

    @property
    def why_no_start_over(self) -> str | None:
        return None

    @property
    def why_no_moves(self) -> str | None:
        """Why moves are not allowed. The event loop calls this, so it must not query."""
        return None

    @property
    def why_no_deleting(self) -> str | None:
        return None

    @property
    def why_sealed(self) -> str | None:
        """Why nobody may see the mines yet, not even after this game has ended."""
        return None

    def after_start_over(self) -> type["Mode"]:
        return StartedOver

    @property
    def is_due(self) -> bool:
        """Whether `catch_up` should be called, as when `Game.due_at` has passed. Must not query."""
        due_at = self.game.due_at
        return due_at is not None and (due_at <= self.now or self.game.has_ended)

    def catch_up(self) -> None:
        """Do overdue work, such as ending a round. Called with no lock held when `is_due`."""

    def after_deleting(self) -> None:
        """Called with no lock held, once the player's deletion of the game is committed."""

    def lets_watch(self, player: Player) -> bool:
        """Whether someone other than its owner may open the replay."""
        return False

    def names(self) -> dict[int | None, str]:
        """Display names for the replay: by author number in a shared game, else under None."""
        return {}

    @property
    def win_message(self) -> str:
        """The message for the winner, with a placeholder for the time."""
        return _("You won in %(time)s")

    @property
    def won_label(self) -> str:
        return str(Status.WON.label)

    @property
    def given_up_message(self) -> str:
        return _("Game given up")

    @property
    def given_up_label(self) -> str:
        """The result of a game that ended unfinished."""
        return str(Status.GIVEN_UP.label)

    @property
    def deletion_note(self) -> str:
        """What becomes of the result if the game is deleted."""
        if not self.is_played_here:
            return _("Its result goes too.")
        if self.game.has_ended:
            return _("Its result stays in your record.")
        return _("It will count as neither a win nor a loss.")

    @property
    def started_at(self) -> datetime | None:
        """When the clock would have started had there been no pause. None if that is not known."""
        return (self.game.ended_at or self.now) - timedelta(milliseconds=self.game.elapsed_ms)

    @property
    def cell_to_show(self) -> int | None:
        """The cell that the game's page brings into view when it is first opened."""
        return self.game.first_cell if self.game.has_started else self.game.start_cell

    @property
    def was_board_known(self) -> bool:
        return not self.game.first_attempt or self.game.size == Size.IMPORTED

    @property
    def is_kept_after_next_game(self) -> bool:
        """Whether Next game keeps this game to be resumed, instead of giving it up."""
        return bool(self.game.name) or self.is_reopened_by_link

    @property
    def has_place(self) -> bool:
        """Whether the game has a place in its contest or, during play, can still earn one."""
        return not self.game.is_voided and self.why_off_table is None

    @property
    def plays_for_any_table(self) -> bool:
        """Like `has_place`, but also true for the game that a challenge was made from."""
        game = self.game
        in_challenge = game.challenge_id is not None and game.first_attempt and not game.is_voided
        return self.has_place or in_challenge

    @property
    def is_ranked(self) -> bool:
        return self.contest is contests.LEADERBOARDS and self.has_place

    @property
    def is_timed(self) -> bool:
        """Whether a win enters a table of best times, and so must be checked for cheating."""
        return self.is_ranked or (self.game.daily_entry and self.has_place)

    @property
    def counts_for_streak(self) -> bool:
        """Whether it counts in streaks: a first attempt, on mines that the site laid."""
        game = self.game
        return self.counts_in_streaks and game.first_attempt and game.size != Size.IMPORTED

    def _why_not_clean(self) -> str | None:
        game = self.game
        if game.hits:
            return _("a mine was hit.")
        if game.hinted:
            return _("a hint, the risk overlay or one-click marking was used.")
        if game.clock.at(self.now).interrupted:
            return _("the game was paused, or left for over 10 minutes.")
        if game.has_ended and game.status != Status.WON:
            return _("the game was given up.")
        return None


def has_tables(size: str, logic: str) -> bool:
    """Whether this is a preset as it comes. A chosen level makes one easier or harder."""
    return size == Size.EVIL or (size in PRESETS and logic == Logic.ANY)


class New(Mode):
    """Mines laid for this game alone."""

    origin, label = "new", "New board"
    may_move_mines = True

    @property
    def deletion_note(self) -> str:
        game = self.game
        is_under_way = game.past_opening_at and not game.has_ended
        if game.user_id and is_under_way and has_tables(game.size, game.board.logic):
            return _("It will count as neither a win nor a loss, but it can end a clean streak.")
        return super().deletion_note

    @property
    def why_off_table(self) -> str | None:
        game = self.game
        if game.size not in PRESETS:
            return _("only small, medium, expert and Evil are ranked.")
        if not has_tables(game.size, game.board.logic):
            return _("a level of logic was chosen.")
        if reason := self._why_not_clean():
            return reason
        least = PRESETS[game.size].min_ranked_bbbv
        if game.bbbv is not None and game.bbbv < least:
            return _("the board was too easy, with a 3BV under %(least)s.") % {"least": least}
        return None


class Imported(Mode):
    """Mines from a file, which the player can read."""

    origin, label = "import", "Imported board"
    counts_in_streaks = False

    @property
    def why_off_table(self) -> str | None:
        return _("the board was imported.")


class StartedOver(Mode):
    """The mines of an earlier game, from the beginning."""

    origin, label = "retry", "Started over"
    counts_in_streaks = False

    @property
    def why_off_table(self) -> str | None:
        return _("these mines were played before.")

    @property
    def is_kept_after_next_game(self) -> bool:
        return super().is_kept_after_next_game or self.game.board.day is not None


class Practice(Mode):
    """Play from the middle of an ended game. The mines are known, so nothing counts."""

    origin, label = "practice", "Practice"
    counts_in_record = counts_in_streaks = counts_mistakes = False

    @property
    def why_off_table(self) -> str | None:
        return _("this is practice, which counts in no statistics.")

    @property
    def cell_to_show(self) -> int | None:
        return self.game.start_cell

    def after_start_over(self) -> type[Mode]:
        return Practice


class Daily(Mode):
    """One board for everyone. While its day lasts, what one player learnt could help another."""

    origin, label = "daily", "Daily board"
    contest = contests.DAILY_TABLE
    is_reopened_by_link = True

    @classmethod
    def maybe_sealed(cls, three_days_ago: datetime) -> Q:
        """Even a change of time zone cannot make today last that long."""
        return Q(ended_at__gte=three_days_ago) & cls.games()

    @property
    def _is_today(self) -> bool:
        day = self.game.board.day
        return day is not None and day >= day_of(self.now)

    @property
    def why_off_table(self) -> str | None:
        game, day = self.game, self.game.board.day
        if day_of(game.created_at) != day:
            return _("past boards are just for fun.")
        if reason := self._why_not_clean():
            return reason
        if day_of(game.ended_at or self.now) != day:
            return _("the day ended first.")
        if not game.daily_entry:
            return _("it takes only a first attempt that began while signed in.")
        return None

    @property
    def why_no_help(self) -> str | None:
        return _("There are no hints on today's board.") if self._is_today else None

    @property
    def why_no_start_over(self) -> str | None:
        if self._is_today:
            reason = _("Today's board cannot be started over until the day ends (%(zone)s).")
            return reason % {"zone": zone_name()}
        return None

    @property
    def why_sealed(self) -> str | None:
        if self._is_today:
            reason = _("Today's mines, 3BV and review stay hidden until the day ends (%(zone)s).")
            return reason % {"zone": zone_name()}
        return None


class ChallengeAttempt(Mode):
    """Someone else's mines, from their first cell. Its table lists losses too."""

    origin, label = "challenge", "Challenge"
    contest = contests.CHALLENGE_TABLE
    is_reopened_by_link = True

    @property
    def why_off_table(self) -> str | None:
        if self.game.challenge_id is None:
            return _("the challenge no longer exists.")
        return None if self.game.first_attempt else _("it takes only first attempts.")


def mode_of(game: Game, now: datetime | None = None) -> Mode:
    return MODES[game.origin](game, now or timezone.now())


def games_whose_mode(condition: Callable[[type[Mode]], bool], via: str = "") -> Q:
    """A filter for games whose mode meets the condition. `via` is a prefix such as `game__`."""
    origins = [origin for origin, mode in MODES.items() if condition(mode)]
    return Q((f"{via}origin__in", origins))


def played_here() -> Q:
    return games_whose_mode(lambda mode: mode.is_played_here)
