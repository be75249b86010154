"""What a player does besides playing: lessons, puzzles and uploaded replays."""

from datetime import datetime, timedelta
from random import Random

from django.core.files.base import ContentFile

from games.demo.bot import Bot
from games.demo.clock import clock_at
from games.models import Game
from games.modes import New
from games.players import Player
from games.selectors.replay import as_rawvf
from games.solver.probabilities import analyse
from games.training.course import LESSONS
from games.training.services.learners import changing_learner
from games.training.services.progress import record_exercise
from games.training.services.puzzles import answer, next_puzzle
from games.uploads.services import upload_all

_PUZZLES = 3
_TIME_FOR_A_PUZZLE = timedelta(seconds=20)
_UPLOADS = 12


def train(player: Player, bot: Bot, now: datetime, random: Random) -> None:
    with clock_at(now):
        _finish_a_lesson(player)
    for number in range(1, _PUZZLES + 1):
        with clock_at(now + number * _TIME_FOR_A_PUZZLE):
            _answer_a_puzzle(player, random.random() > 0.2 + 4 * bot.slip_chance, random)


def _finish_a_lesson(player: Player) -> None:
    with changing_learner(player) as learner:
        done = set(learner.lessons.values_list("slug", flat=True))
        if lesson := next((each for each in LESSONS.values() if each.slug not in done), None):
            for part in lesson.parts:
                record_exercise(learner, lesson, part)


def _answer_a_puzzle(player: Player, is_right: bool, random: Random) -> None:
    puzzle = next_puzzle(player, None)
    risks = analyse(puzzle.position).risk
    cells = [cell for cell, risk in risks.items() if (risk == 0) == is_right]
    answer(player, puzzle, random.choice(cells))


def upload_replays(player: Player) -> None:
    """The player's latest wins without a hit, as if another program had recorded them."""
    wins = Game.objects.filter(player.games, New.games(), hits=0).counted_wins()
    latest = wins.order_by("-ended_at")[:_UPLOADS]
    upload_all(player, [ContentFile(as_rawvf(game).encode()) for game in latest])
