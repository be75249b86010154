"""Running totals. Everything here can be rebuilt from the games."""

from datetime import date, timedelta

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from games.engine.figures import percentage
from games.models.board import BoardKind, Size
from games.models.game import Game, board_title

ALL_SIZES = "all"
MASTERY_ATTEMPTS = 100
_MILLION = 1_000_000


class PlayerStats(models.Model):
    """A player's win counts. The row for all sizes counts every result.

    The row for one size counts only first attempts on boards that the site laid.
    """

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="stats", db_index=False
    )
    size = models.CharField(max_length=8, choices=[(ALL_SIZES, "All games"), *Size.choices])
    wins = models.PositiveIntegerField(default=0)
    losses = models.PositiveIntegerField(default=0)
    ranked_wins = models.PositiveIntegerField(default=0)
    last_ranked_win_at = models.DateTimeField(null=True)  # breaks ties: earlier ranks higher
    streak = models.PositiveIntegerField(default=0)
    best_streak = models.PositiveIntegerField(default=0)

    class Meta:
        verbose_name = "win count"
        constraints = [models.UniqueConstraint(name="stats_of_user", fields=["user", "size"])]
        indexes = [
            models.Index(
                name="stats_most_ranked_wins",
                fields=["size", "-ranked_wins", "last_ranked_win_at", "user"],
            )
        ]

    def __str__(self) -> str:
        return f"{self.user}, {self.get_size_display().lower()}"

    @property
    def played(self) -> int:
        return self.wins + self.losses

    @property
    def win_rate(self) -> int | None:
        """As a whole percentage."""
        return int(percentage(self.wins / self.played)) if self.played else None


class Span(models.TextChoices):
    DAY = "today", _("Today")
    WEEK = "week", _("This week")
    EVER = "all", _("All time")

    def first_day(self, day: date) -> date:
        """The start of the period of this length that holds `day`. Weeks start on Monday."""
        if self is Span.EVER:
            return date(1970, 1, 1)
        return day - timedelta(days=day.weekday()) if self is Span.WEEK else day


def stored_efficiency(bbbv: int, clicks: int) -> int:
    """3BV for each click, in millionths, so that equal efficiencies tie in any database."""
    return _MILLION * bbbv // clicks


class BestTime(models.Model):
    """A player's fastest and most efficient ranked wins on one leaderboard.

    Both are from the last period in which they had a ranked win there.
    """

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="best_times", db_index=False
    )
    size = models.CharField(max_length=8, choices=Size)
    board_kind = models.CharField(max_length=8, choices=BoardKind)
    no_flag = models.BooleanField(default=False)  # a no-flag win enters both kinds of table
    span = models.CharField(max_length=5, choices=Span)
    since = models.DateField()
    game = models.ForeignKey(Game, models.CASCADE, related_name="best_times")
    elapsed_ms = models.PositiveBigIntegerField()
    efficient_game = models.ForeignKey(Game, models.CASCADE, related_name="best_efficiencies")
    efficiency = models.PositiveIntegerField()  # see `stored_efficiency`
    efficient_ms = models.PositiveBigIntegerField()  # breaks ties: faster ranks higher

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="best_time_of_user", fields=["user", "size", "board_kind", "no_flag", "span"]
            )
        ]
        indexes = [
            models.Index(
                name=name, fields=["size", "board_kind", "span", "since", *order, "no_flag", "user"]
            )
            for name, order in [
                ("best_time_table", ["elapsed_ms", "game"]),
                ("best_efficiency_table", ["-efficiency", "efficient_ms", "efficient_game"]),
            ]
        ]

    def __str__(self) -> str:
        return f"{self.user}, {self.size}, {self.get_span_display().lower()}"

    @property
    def title(self) -> str:
        return board_title(self.size, self.board_kind)

    @property
    def efficiency_percent(self) -> int:
        return int(percentage(self.efficiency / _MILLION))


class CleanRecord(models.Model):
    """A player's wins with no mine hit and no help, for one preset and kind of board.

    `services.clean_wins` says which attempts count, and in what order.
    """

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="clean_records", db_index=False
    )
    size = models.CharField(max_length=8, choices=Size)
    board_kind = models.CharField(max_length=8, choices=BoardKind)
    # The latest attempts, oldest first: 1 for a clean win, and 0 for any other.
    latest = models.CharField(max_length=MASTERY_ATTEMPTS)
    counted_until = models.DateTimeField()  # when the last of those began
    mastery = models.PositiveSmallIntegerField(default=0)  # the most wins that `latest` has held
    mastery_at = models.DateTimeField(null=True)  # breaks ties: earlier ranks higher
    streak = models.PositiveIntegerField(default=0)
    best_streak = models.PositiveIntegerField(default=0)
    best_streak_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="clean_record_of_user", fields=["user", "size", "board_kind"]
            )
        ]
        indexes = [
            models.Index(
                name=f"{figure}_table",
                fields=["size", "board_kind", f"-{figure}", f"{figure}_at", "user"],
            )
            for figure in ("mastery", "best_streak")
        ]

    def __str__(self) -> str:
        return f"{self.user}, {self.size}, {self.get_board_kind_display().lower()}"

    @property
    def title(self) -> str:
        return board_title(self.size, self.board_kind)
