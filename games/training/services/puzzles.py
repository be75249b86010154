"""Choosing the next puzzle, and taking its answer."""

from contextlib import suppress
from datetime import timedelta
from random import SystemRandom
from typing import NamedTuple

from django.utils import timezone
from django.utils.translation import gettext as _

from games.engine.position import UNREVEALED
from games.phrases import reason_of
from games.players import Player
from games.services.solver_calls import solve
from games.solver.errors import NoBoardError
from games.solver.explanations import Explanation
from games.solver.puzzles.answers import judge_answer, judge_second_try
from games.solver.puzzles.search import GRID, make_puzzle
from games.solver.puzzles.themes import Puzzle, Theme
from games.solver.verdicts import Verdict
from games.training import limits
from games.training.models import Attempt, Learner, StoredPuzzle
from games.training.selectors import no_such_puzzle, rating_of, unmet_within
from games.training.services.learners import changing_learner, update_twins
from games.training.themes import THEMES, first_rating, theme_near
from games.translation import translate
from minesweeper_site.common.refusals import (
    ConflictError,
    RefusedError,
    TooManyError,
    UnavailableError,
)

_SPREAD = 100  # of the ratings aimed at, around the player's own
_TOLERANCE = 60  # with no stored puzzle this close to the aim, a new one is made
_LONGEST_WAIT_DAYS = 32
# So that someone who trains at about the same hour each day finds yesterday's mistakes due.
_EARLY = timedelta(hours=4)


def next_puzzle(player: Player, theme: Theme | None, after: str = "") -> StoredPuzzle:
    """Serve a puzzle that is new to the player, skipping the one whose ID is `after`.

    Puzzles are shared, so answers can correct their ratings.
    """
    limits.TRAINING.spend(player.client)
    aim = SystemRandom().gauss(_within_reach(rating_of(player), theme), _SPREAD)
    puzzle = unmet_within(player, (aim - _TOLERANCE, aim + _TOLERANCE), theme, after).first()
    puzzle = puzzle or _new_puzzle(player, theme or theme_near(aim))
    with changing_learner(player) as learner:
        if puzzle.pk is None:
            puzzle.save()
        served = {
            "theme": puzzle.theme,
            "is_by_theme": theme is not None,
            "served_at": timezone.now(),
        }
        learner.attempts.get_or_create(puzzle=puzzle, defaults=served)
    return puzzle


def keep_one_ready(player: Player, rating: float) -> None:
    """Store a puzzle near this rating if none is left, for the page of puzzles to open on."""
    aim = _within_reach(rating, None)
    near = (aim - 2 * _SPREAD, aim + 2 * _SPREAD)
    if not unmet_within(player, near).first():
        with suppress(TooManyError, UnavailableError):  # the page then opens on one further off
            _new_puzzle(player, theme_near(aim)).save()


def _within_reach(rating: float, theme: Theme | None) -> float:
    usual = THEMES[theme or theme_near(rating)].rating
    return min(max(rating, usual - 2 * _SPREAD), usual + 2 * _SPREAD)


def _new_puzzle(player: Player, theme: Theme) -> StoredPuzzle:
    try:
        return _unsaved(solve(player, GRID, make_puzzle, theme, SystemRandom()))
    except NoBoardError as error:
        raise UnavailableError(translate(reason_of(error)), retry_after=1) from None


def _unsaved(puzzle: Puzzle) -> StoredPuzzle:
    stored = StoredPuzzle(theme=puzzle.theme, created_at=timezone.now())
    stored.position = puzzle.position
    stored.glicko = first_rating(puzzle.theme, len(puzzle.solution.steps))
    return stored


class Answer(NamedTuple):
    puzzle: StoredPuzzle
    attempt: Attempt
    why: Explanation
    rating: float


def judged(player: Player, puzzle: StoredPuzzle, cell: int) -> Explanation:
    position = puzzle.position
    if position.cells[cell] not in UNREVEALED:
        message = _("%(cell)s is not covered. Answer with a covered cell.")
        raise RefusedError(message % {"cell": position.grid.point(cell)})
    if mistake := puzzle.mistake:
        return solve(player, position.grid, judge_second_try, mistake, cell)
    return solve(player, position.grid, judge_answer, position, cell)


def answer(player: Player, asked: StoredPuzzle, cell: int) -> Answer:
    """Judge an answer. Only the first one after the puzzle is served changes the record."""
    limits.TRAINING.spend(player.client)
    why = judged(player, asked, cell)
    with changing_learner(player) as learner:
        if asked.pk is None:  # a starter, which another player may be storing at this moment
            StoredPuzzle.objects.bulk_create([asked], ignore_conflicts=True)
        puzzle = StoredPuzzle.objects.select_for_update().filter(public_id=asked.public_id).first()
        if puzzle is None:  # its game was deleted while the solver worked
            raise no_such_puzzle()
        if puzzle.mistake != asked.mistake:
            raise ConflictError(_("This puzzle has changed. Reload the page."))
        attempt, _is_new = learner.attempts.get_or_create(
            puzzle=puzzle, defaults={"theme": puzzle.theme}
        )
        if attempt.cell is None:
            attempt.cell, is_right = cell, why.verdict is Verdict.SAFE
            if attempt.answered_at is None:
                attempt.answered_at, attempt.was_right = timezone.now(), is_right
                if puzzle.source_id is None:  # a player knows the board of their own mistake
                    _rate(attempt, learner, puzzle, is_right)
            if puzzle.source_id and (attempt.is_due or not is_right):
                _schedule(attempt, is_right)
                update_twins(learner, puzzle, **attempt.schedule)
            attempt.save()
    return Answer(puzzle, attempt, why, learner.rating)


def _rate(attempt: Attempt, learner: Learner, puzzle: StoredPuzzle, is_right: bool) -> None:
    solver, problem = learner.glicko, puzzle.glicko
    learner.glicko = solver.after([(problem, is_right)])
    puzzle.glicko = problem.after([(solver, not is_right)])
    puzzle.save()
    attempt.rating, attempt.rating_change = learner.rating, learner.rating - solver.value


def _schedule(attempt: Attempt, is_right: bool) -> None:
    """Schedule a missed mistake at growing intervals, until it is solved twice in a row."""
    days = min(2**attempt.answers, _LONGEST_WAIT_DAYS)
    attempt.answers += 1
    attempt.streak = attempt.streak + 1 if is_right else 0
    was_never_missed = attempt.streak == attempt.answers
    is_learnt = was_never_missed or attempt.streak >= 2
    attempt.due_at = None if is_learnt else timezone.now() + timedelta(days=days) - _EARLY
