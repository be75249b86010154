"""Moves in a lesson, and the record of those that are finished."""

from django.db.models import QuerySet
from django.utils import timezone

from games.engine.moves import Move
from games.engine.position import Position
from games.models import Game
from games.modes import New, mode_of
from games.players import Player
from games.services.locking import adding_for
from games.services.solver_calls import solve
from games.training import limits
from games.training.course import Lesson
from games.training.exercises import Exercise, Outcome, show_a_move, try_move
from games.training.models import Learner
from games.training.selectors import learners
from games.training.services.learners import changing_learner
from games.training.services.progress import record_exercise
from minesweeper_site.common.compiled import compiled


def play(
    player: Player, lesson: Lesson, part: int, position: Position, move: Move
) -> tuple[Outcome, list[int]]:
    """Make a move. If it finishes the board, also return the lesson's remaining parts."""
    outcome = solve(player, position.grid, try_move, lesson.exercises[part - 1], position, move)
    if not outcome.is_done:
        return outcome, []
    limits.TRAINING.spend(player.client)
    with changing_learner(player) as learner:
        return outcome, record_exercise(learner, lesson, part)


def give_hint(player: Player, exercise: Exercise, position: Position) -> Outcome:
    return solve(player, position.grid, show_a_move, exercise, position)


@compiled
def _game_ids(player: Player) -> QuerySet[Game, int]:
    return Game.objects.filter(player.games).values_list("pk", flat=True)


def offer_first_lesson(player: Player, game: Game) -> bool:
    """Whether to suggest the first lesson: once, in a first game, unless they have found it."""
    # Other kinds of game are competitive, or show that the player is not a beginner.
    if game.has_ended or not isinstance(mode_of(game), New):
        return False
    if learners(player).first() or any(pk != game.pk for pk in _game_ids(player)[:2]):
        return False
    if game.pk is None:  # the front page's blank board, for which nothing is stored
        return True
    with adding_for(player) as owner:
        _, is_new = Learner.objects.get_or_create(
            **owner.ownership, defaults={"seen_at": timezone.now()}
        )
    return is_new
