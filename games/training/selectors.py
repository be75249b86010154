"""What a player has learnt, and what there is for them to do."""

from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Count, Exists, Min, OuterRef, Q, QuerySet, Subquery, TextField
from django.db.models.functions import Cast, Concat
from django.utils import timezone
from django.utils.translation import gettext as _

from games import access
from games.models import Game, GameQuerySet
from games.modes import games_whose_mode
from games.players import Player
from games.solver.puzzles.themes import Theme
from games.solver.review import VERSION
from games.training.course import Lesson
from games.training.models import (
    Attempt,
    FinishedExercise,
    FinishedLesson,
    Learner,
    StoredPuzzle,
    StudiedGame,
)
from games.training.starters import STARTERS, unsaved_starter
from games.training.themes import NEW_PLAYER
from minesweeper_site.common.compiled import CompiledQuery, compiled
from minesweeper_site.common.refusals import NotFoundError

_RATINGS_CHARTED = 60


@compiled
def learners(player: Player) -> QuerySet[Learner]:
    """Select the player's `Learner`, of which there is at most one."""
    return Learner.objects.filter(**player.ownership)


def attempts_of(player: Player) -> QuerySet[Attempt]:
    return Attempt.objects.filter(learner__in=learners(player).queryset)


def attempt_at(player: Player, puzzle: StoredPuzzle) -> Attempt | None:
    return _attempts_at(player, puzzle.pk).first() if puzzle.pk else None


@compiled
def _attempts_at(player: Player, puzzle_id: int) -> QuerySet[Attempt]:
    return attempts_of(player).filter(puzzle_id=puzzle_id)


def rating_of(player: Player) -> float:
    learner = learners(player).first()
    return learner.rating if learner else NEW_PLAYER.value


def finished_lessons(player: Player) -> set[str]:
    return set(_finished_lessons(player))


@compiled
def _finished_lessons(player: Player) -> QuerySet[FinishedLesson, str]:
    lessons = FinishedLesson.objects.filter(learner__in=learners(player).queryset)
    return lessons.values_list("slug", flat=True)


def part_to_resume(player: Player, lesson: Lesson) -> int:
    """The first board that is still to do. A finished lesson begins again."""
    if lesson.slug in finished_lessons(player):
        return 1
    return min(set(lesson.parts) - set(_finished_parts(player, lesson.slug)), default=1)


@compiled
def _finished_parts(player: Player, slug: str) -> QuerySet[FinishedExercise, int]:
    exercises = FinishedExercise.objects.filter(learner__in=learners(player).queryset, slug=slug)
    return exercises.values_list("part", flat=True)


def no_such_puzzle() -> NotFoundError:
    return NotFoundError(_("There is no such puzzle, or it is not yours. Are you signed in?"))


def find_puzzle(player: Player, public_id: str) -> StoredPuzzle:
    puzzle = _puzzles_with_id(public_id).first()
    if puzzle is None and public_id in STARTERS:
        return unsaved_starter(public_id)
    if puzzle is None or (puzzle.source and not access.owns(player, puzzle.source.review.game)):
        raise no_such_puzzle()
    return puzzle


@compiled
def _puzzles_with_id(public_id: str) -> QuerySet[StoredPuzzle]:
    puzzles = StoredPuzzle.objects.select_related("source__review__game")
    return puzzles.filter(public_id=public_id).defer("source__review__moves")


def unmet_puzzles(player: Player) -> QuerySet[StoredPuzzle]:
    """Select the shared puzzles that the player has neither been served nor answered."""
    learner = Subquery(learners(player).queryset.values("pk"))
    is_met = Exists(Attempt.objects.filter(learner=learner, puzzle=OuterRef("pk")))
    return StoredPuzzle.objects.filter(source=None).exclude(is_met)


def opening_puzzle(player: Player, rating: float) -> StoredPuzzle:
    """Return the player's unanswered puzzle, or else the new one nearest to their rating.

    It needs no solver, stores nothing, and stays the same from one visit to the next. Someone who
    has met every puzzle gets their last one.
    """
    last = _latest_shared_attempts(player).first()
    if last and last.puzzle and last.cell is None:
        return last.puzzle
    choices = [
        *_nearest_unmet(player, rating, is_above=False)[:1],
        *_nearest_unmet(player, rating, is_above=True)[:1],
        *map(unsaved_starter, sorted(STARTERS.keys() - set(_stored_starters()))),
    ]
    if not choices and last and last.puzzle:
        return last.puzzle
    return min(choices, key=lambda puzzle: abs(puzzle.rating - rating))


@compiled
def _latest_shared_attempts(player: Player) -> QuerySet[Attempt]:
    shared = attempts_of(player).filter(puzzle__isnull=False, puzzle__source=None)
    return shared.select_related("puzzle").order_by("-pk")


@compiled
def _nearest_unmet(player: Player, rating: float, *, is_above: bool) -> QuerySet[StoredPuzzle]:
    if is_above:
        return unmet_puzzles(player).filter(rating__gte=rating).order_by("rating", "pk")
    return unmet_puzzles(player).filter(rating__lt=rating).order_by("-rating", "pk")


@compiled
def unmet_within(
    player: Player, ratings: tuple[float, float], theme: Theme | None = None, but: str = ""
) -> QuerySet[StoredPuzzle]:
    """Select unmet puzzles in a range of ratings, easiest first, except the one with ID `but`."""
    unmet = unmet_puzzles(player).filter(rating__range=ratings).exclude(public_id=but)
    return (unmet.filter(theme=theme) if theme else unmet).order_by("rating")


@compiled
def _stored_starters() -> QuerySet[StoredPuzzle, str]:
    return StoredPuzzle.objects.filter(public_id__in=STARTERS).values_list("public_id", flat=True)


def _from_uncounted_games() -> Q:
    via = "puzzle__source__review__game__"
    return games_whose_mode(lambda mode: not mode.counts_mistakes, via)


def unstudied_games(player: Player) -> CompiledQuery[Game]:
    """Ended games of the player's that may hold mistakes, and whose mines may be shown."""
    return _unstudied_games(player, access.sealed_games_of(player), VERSION)


@compiled
def _unstudied_games(player: Player, sealed: tuple[int, ...], version: int) -> GameQuerySet:
    counts_mistakes = games_whose_mode(lambda mode: mode.counts_mistakes)
    games = Game.objects.filter(player.games, counts_mistakes, move_count__gt=1)
    is_studied = Exists(StudiedGame.objects.filter(pk=OuterRef("pk"), solver_version=version))
    games = games.exclude(is_studied).exclude(pk__in=sealed)
    return games.kept().ended().select_related("board").order_by("-pk")


def mistakes_to_learn(player: Player) -> QuerySet[Attempt]:
    attempts = attempts_of(player).exclude(_from_uncounted_games())
    return attempts.filter(due_at__isnull=False, puzzle__isnull=False)


def twins_of(learner: Learner, puzzle: StoredPuzzle) -> CompiledQuery[Attempt]:
    """Select the attempts at the same mistake in other games. Such twins share one schedule."""
    return _twins(learner.pk, puzzle.pk, puzzle.cells, puzzle.played)


@compiled
def _twins(learner_id: int, puzzle_id: int, cells: str, played: int | None) -> QuerySet[Attempt]:
    same = {"puzzle__cells": cells, "puzzle__played": played, "puzzle__source__isnull": False}
    twins = Attempt.objects.filter(learner_id=learner_id, **same)
    return twins.exclude(puzzle_id=puzzle_id).order_by("pk")


class Backlog(NamedTuple):
    due: int
    later: int
    next_due_at: datetime | None
    unstudied_games: int


def backlog_of(player: Player) -> Backlog:
    is_due = Q(due_at__lte=timezone.now())
    mistake = Concat("puzzle__cells", Cast("puzzle__played", TextField()))  # twins count once
    counts = mistakes_to_learn(player).aggregate(
        due=Count(mistake, distinct=True, filter=is_due),
        later=Count(mistake, distinct=True, filter=~is_due),
        next_due_at=Min("due_at", filter=~is_due),
    )
    return Backlog(**counts, unstudied_games=unstudied_games(player).count())


def latest_ratings(player: Player) -> list[tuple[datetime, float]]:
    """Return the player's recent ratings with their times, oldest first."""
    return _ratings(player)[:_RATINGS_CHARTED][::-1]


@compiled
def _ratings(player: Player) -> QuerySet[Attempt, Any]:
    answered = attempts_of(player).filter(rating__isnull=False, answered_at__isnull=False)
    return answered.order_by("-answered_at", "-pk").values_list("answered_at", "rating")


class Misses(NamedTuple):
    theme: Theme
    answered: int
    in_puzzles: int  # wrong first answers
    in_games: int


def misses_of(player: Player) -> list[Misses]:
    """Count the misses of each theme that was ever missed, the worst first."""
    found = [Misses(Theme(theme), *counts) for theme, *counts in _counts_by_theme(player)]
    missed = [each for each in found if each.in_puzzles or each.in_games]
    return sorted(missed, key=lambda each: -each.in_puzzles - each.in_games)


@compiled
def _counts_by_theme(player: Player) -> QuerySet[Attempt, Any]:
    themes = attempts_of(player).values_list("theme").order_by("theme")
    return themes.annotate(
        answered=Count("answered_at"),
        in_puzzles=Count("pk", filter=Q(was_right=False)),
        in_games=Count("puzzle__source", filter=~_from_uncounted_games()),
    )
