"""Turning a player's own mistakes into puzzles, when they ask to train on them."""

from contextlib import suppress
from datetime import datetime

from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from games import access
from games.models import Game
from games.modes import mode_of
from games.players import Player
from games.selectors.games import own_game
from games.selectors.moves import moves_of
from games.services.coaching import get_or_create_review
from games.services.locking import lock_kept_game
from games.services.reading import charge_for_reading
from games.services.solver_calls import solve
from games.solver.puzzles.cutting import MistakePuzzle, puzzles_from_mistakes
from games.solver.review import VERSION
from games.solver.verdicts import MISTAKES
from games.training import limits
from games.training.models import Attempt, Learner, StoredPuzzle, StudiedGame
from games.training.selectors import twins_of, unstudied_games
from games.training.services.learners import changing_learner, update_twins
from minesweeper_site.common import prepared
from minesweeper_site.common.compiled import compiled
from minesweeper_site.common.refusals import ConflictError, NotFoundError

GAMES_AT_A_TIME = 20

# Unserved mistakes come first, latest first. A skipped one goes to the back of the queue.
_QUEUE = (F("served_at").asc(nulls_first=True), "-puzzle__source", "-puzzle__move_number")


class NothingDueError(ConflictError):
    pass


def next_mistake(player: Player) -> StoredPuzzle:
    """Serve a mistake that is due, after making puzzles from the latest unstudied games."""
    limits.TRAINING.spend(player.client)
    for game in unstudied_games(player)[:GAMES_AT_A_TIME]:
        with suppress(NotFoundError):  # another tab deleted it
            if _study(player, game):
                break
    with changing_learner(player) as learner:
        if puzzle := _serve(learner, _first_due(learner)):
            return puzzle
    if unstudied_games(player).first():
        raise NothingDueError(_("Those games held no mistakes. Ask again to go further back."))
    raise NothingDueError(_("None of your mistakes is due. Play a game, or come back another day."))


def mistake_in(player: Player, public_id: str) -> StoredPuzzle:
    """Serve a game's last due mistake, or else show its last one as it was answered."""
    limits.TRAINING.spend(player.client)
    game = own_game(player, public_id)
    access.require_layout(game)
    if not mode_of(game).counts_mistakes:
        raise NothingDueError(_("That kind of game makes no puzzles."))
    if not StudiedGame.objects.filter(pk=game.pk, solver_version=VERSION).exists():
        _study(player, game)
    with changing_learner(player) as learner:
        if puzzle := _serve(learner, _first_due(learner, game.pk)):
            return puzzle
        last = (
            learner.attempts.filter(puzzle__source=game.pk).order_by("puzzle__move_number").last()
        )
    if last and last.puzzle:
        return last.puzzle
    raise NothingDueError(_("No mistake in that game makes a puzzle."))


def _first_due(learner: Learner, game_id: int | None = None) -> Attempt | None:
    """Return the next due mistake, skipping puzzles that another solver version made."""
    return _due(learner.pk, game_id, timezone.now(), VERSION).first()


@compiled
def _due(learner_id: int, game_id: int | None, now: datetime, version: int) -> QuerySet[Attempt]:
    due = Attempt.objects.filter(
        learner_id=learner_id, due_at__lte=now, puzzle__source__solver_version=version
    ).select_related("puzzle")
    if game_id:
        return due.filter(puzzle__source=game_id).order_by("-puzzle__move_number")
    return due.order_by(*_QUEUE)


def _serve(learner: Learner, attempt: Attempt | None) -> StoredPuzzle | None:
    if not (attempt and attempt.puzzle):
        return None
    attempt.cell, attempt.served_at = None, timezone.now()
    prepared.bulk_update([attempt], ("cell", "served_at"))
    update_twins(learner, attempt.puzzle, served_at=attempt.served_at)
    return attempt.puzzle


def _study(player: Player, game: Game) -> bool:
    """Make a game's mistakes into puzzles, and return whether any of them is due.

    When a game is studied again, each mistake that still is one keeps its address and its schedule.
    """
    review = get_or_create_review(player, game)
    # After a blunder with no safe cell anywhere, there is no answer to find.
    numbers = {m["number"] for m in review.moves if m["verdict"] in MISTAKES and not m["best_risk"]}
    found = _puzzles_in(player, game, numbers) if numbers else {}
    with changing_learner(player) as learner:
        lock_kept_game(game.pk)
        earlier: dict[int | None, StoredPuzzle] = {}
        if (source := _studies(game.pk).first()) is None:
            source = StudiedGame.objects.create(review=review, solver_version=VERSION)
        elif source.solver_version == VERSION:  # another tab was quicker
            return bool(found and _first_due(learner, game.pk))
        else:
            source.puzzles.exclude(move_number__in=found).delete()
            earlier = {puzzle.move_number: puzzle for puzzle in source.puzzles.all()}
            source.solver_version = VERSION
            source.save()
        for number, made in found.items():
            new = StoredPuzzle(source=source, move_number=number, created_at=timezone.now())
            _store(learner, earlier.get(number, new), made, game)
        return bool(found and _first_due(learner, game.pk))


@compiled
def _studies(game_id: int) -> QuerySet[StudiedGame]:
    return StudiedGame.objects.filter(pk=game_id)


def _store(learner: Learner, puzzle: StoredPuzzle, made: MistakePuzzle, game: Game) -> None:
    was_stored = puzzle.pk is not None
    puzzle.position, puzzle.played, puzzle.trusted_marks = made.mistake
    puzzle.theme = made.theme
    puzzle.save()
    if was_stored and learner.attempts.filter(puzzle=puzzle).update(theme=made.theme, cell=None):
        return
    attempt = Attempt(
        learner=learner, puzzle=puzzle, theme=made.theme, served_at=None, due_at=timezone.now()
    )
    if twin := twins_of(learner, puzzle).first():
        attempt.answers = twin.answers
        if twin.served_at and game.ended_at and game.ended_at > twin.served_at:
            # Making it again after training counts as a miss.
            update_twins(learner, puzzle, **attempt.schedule)
        else:
            attempt.due_at, attempt.streak = twin.due_at, twin.streak
            attempt.served_at = twin.served_at
    prepared.create(attempt)


def _puzzles_in(player: Player, game: Game, numbers: set[int]) -> dict[int, MistakePuzzle]:
    charge_for_reading(player, game)
    layout, moves = access.require_layout(game), [each.move for each in moves_of(game)]
    course = layout, game.engine_rules, moves
    return solve(player, layout.grid, puzzles_from_mistakes, *course, numbers)
