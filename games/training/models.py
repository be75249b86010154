from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from games.engine.grid import Grid
from games.engine.position import Position
from games.models import StoredReview
from games.models.ids import ID_LENGTH, random_id
from games.solver.puzzles.mistakes import Mistake
from games.training.glicko import Rating
from games.training.themes import NEW_PLAYER, THEME_CHOICES


class Rated(models.Model):
    rating = models.FloatField(default=NEW_PLAYER.value)
    deviation = models.FloatField(default=NEW_PLAYER.deviation)
    volatility = models.FloatField(default=NEW_PLAYER.volatility)

    class Meta:
        abstract = True

    @property
    def glicko(self) -> Rating:
        return Rating(self.rating, self.deviation, self.volatility)

    @glicko.setter
    def glicko(self, rating: Rating) -> None:
        self.rating, self.deviation, self.volatility = rating


class Learner(Rated):
    """An account or a guest, from the first time that they are offered a lesson or take one."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, null=True)
    guest_key = models.CharField(max_length=32, blank=True)
    seen_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(
                name="one_learner_for_a_guest", fields=["guest_key"], condition=Q(user=None)
            ),
            models.CheckConstraint(
                name="learner_has_one_owner",
                condition=Q(user__isnull=False, guest_key="")
                | (Q(user__isnull=True) & ~Q(guest_key="")),
            ),
        ]

    def __str__(self) -> str:
        return str(self.user or "A guest")


class FinishedLesson(models.Model):
    learner = models.ForeignKey(Learner, models.CASCADE, related_name="lessons", db_index=False)
    slug = models.CharField(max_length=16)
    finished_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(name="lesson_once", fields=["learner", "slug"])]

    def __str__(self) -> str:
        return self.slug


class FinishedExercise(models.Model):
    """One of a lesson's boards. A lesson that an earlier release recorded has none."""

    learner = models.ForeignKey(Learner, models.CASCADE, related_name="exercises", db_index=False)
    slug = models.CharField(max_length=16)  # the lesson's
    part = models.PositiveSmallIntegerField()  # from 1
    finished_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(name="exercise_once", fields=["learner", "slug", "part"])
        ]

    def __str__(self) -> str:
        return f"{self.slug} {self.part}"


class StudiedGame(models.Model):
    """Marks a game whose mistakes have been made into puzzles. It is deleted with its review."""

    review = models.OneToOneField(
        StoredReview, models.CASCADE, primary_key=True, related_name="studied"
    )
    solver_version = models.PositiveSmallIntegerField(default=0)  # see games.solver.review.VERSION

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Study of game {self.pk}"


class StoredPuzzle(Rated):
    """A position and no layout: an answer is judged by what is provable."""

    public_id = models.CharField(max_length=ID_LENGTH, unique=True, default=random_id)
    width = models.PositiveSmallIntegerField()
    height = models.PositiveSmallIntegerField()
    mine_count = models.PositiveSmallIntegerField()
    cells = models.TextField()
    theme = models.CharField(max_length=12, choices=THEME_CHOICES)
    created_at = models.DateTimeField(default=timezone.now)
    # Set only for a puzzle made from a player's own mistake, which nobody else can open.
    source = models.ForeignKey(
        StudiedGame, models.CASCADE, null=True, related_name="puzzles", db_index=False
    )
    move_number = models.PositiveIntegerField(null=True)
    played = models.PositiveSmallIntegerField(null=True)  # the cell that was revealed or chorded
    trusted_marks = models.JSONField(default=list)  # the player's marks around that chord

    class Meta:
        default_permissions = ()
        indexes = [
            models.Index(name="puzzle_by_rating", fields=["rating"], condition=Q(source=None)),
            # Without its condition, SQLite would use this one to read every shared puzzle.
            models.Index(
                name="puzzle_of_source", fields=["source"], condition=Q(source__isnull=False)
            ),
        ]

    def __str__(self) -> str:
        return f"Puzzle {self.public_id}"

    def get_absolute_url(self) -> str:
        return reverse("puzzle", args=[self.public_id])

    @property
    def position(self) -> Position:
        return Position(Grid(self.width, self.height), self.mine_count, self.cells)

    @position.setter
    def position(self, position: Position) -> None:
        self.width, self.height = position.grid.width, position.grid.height
        self.mine_count, self.cells = position.mine_count, position.cells

    @property
    def mistake(self) -> Mistake | None:
        if self.played is None:
            return None
        return Mistake(self.position, self.played, tuple(self.trusted_marks))


class Attempt(models.Model):
    """One learner's history with one puzzle. It outlives the puzzle, to keep their record."""

    learner = models.ForeignKey(Learner, models.CASCADE, related_name="attempts", db_index=False)
    puzzle = models.ForeignKey(StoredPuzzle, models.SET_NULL, null=True, related_name="attempts")
    theme = models.CharField(max_length=12, choices=THEME_CHOICES)  # of a mistake: what was missed
    is_by_theme = models.BooleanField(default=False)  # so the next puzzle keeps to that theme
    served_at = models.DateTimeField(null=True, default=timezone.now)
    cell = models.PositiveSmallIntegerField(null=True)  # the answer given since it was served

    # The first answer. It alone moves the ratings, and not if the puzzle is one's own mistake.
    answered_at = models.DateTimeField(null=True, db_index=True)
    was_right = models.BooleanField(null=True)
    rating = models.FloatField(null=True)  # the learner's, after it; null if it moved none
    rating_change = models.FloatField(default=0)

    # For one's own mistakes
    due_at = models.DateTimeField(null=True)  # null once it is learnt
    answers = models.PositiveSmallIntegerField(default=0)
    streak = models.PositiveSmallIntegerField(default=0)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(name="attempt_once", fields=["learner", "puzzle"])]

    def __str__(self) -> str:
        return f"Attempt {self.pk}"

    @property
    def is_due(self) -> bool:
        return self.due_at is not None and self.due_at <= timezone.now()

    @property
    def schedule(self) -> dict[str, Any]:
        return {"due_at": self.due_at, "answers": self.answers, "streak": self.streak}

    @property
    def shown_change(self) -> int:
        """The change in whole points, such that the rounded ratings before and after add up."""
        after = self.rating or 0
        return round(after) - round(after - self.rating_change)
