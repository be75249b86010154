"""Running totals. Everything here can be rebuilt from the games."""

from datetime import date, timedelta

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from games.engine.figures import percentage
from games.models.board import Size
from games.models.game import Game

ALL_SIZES = "all"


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


class BestTime(models.Model):
    """A player's best ranked win on one leaderboard, in the last period in which they had one."""

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="best_times", db_index=False
    )
    size = models.CharField(max_length=8, choices=Size)
    no_guess = models.BooleanField()
    no_flag = models.BooleanField(default=False)  # a no-flag win enters both kinds of table
    span = models.CharField(max_length=5, choices=Span)
    since = models.DateField()
    game = models.ForeignKey(Game, models.CASCADE, related_name="best_times")
    elapsed_ms = models.PositiveBigIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="best_time_of_user", fields=["user", "size", "no_guess", "no_flag", "span"]
            )
        ]
        indexes = [
            models.Index(
                name="best_time_table",
                fields=[
                    "size",
                    "span",
                    "since",
                    "elapsed_ms",
                    "game",
                    "no_guess",
                    "no_flag",
                    "user",
                ],
            )
        ]

    def __str__(self) -> str:
        return f"{self.user}, {self.size}, {self.get_span_display().lower()}"
