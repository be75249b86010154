"""One visit to the site: a few games in a row, at a moment in the past."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import islice, takewhile
from random import Random

from games.days import day_of
from games.demo.bot import Bot, in_batches
from games.demo.clock import clock_at
from games.demo.training import train
from games.engine.grid import Grid
from games.engine.laying import Logic, Start
from games.engine.rules import DEFAULT_HEALTH, RuleSet
from games.engine.sizes import PRESETS
from games.models import Game, Size
from games.players import Player
from games.services import saves
from games.services.daily import start_daily
from games.services.leaving import start_over
from games.services.play import make_moves
from games.services.sharing import accept_challenge, issue_challenge
from games.services.starting import new_game
from games.services.step import Batch

_BOARDS: dict[str, tuple[Grid, int]] = {
    **{size: (preset.grid, preset.mine_count) for size, preset in PRESETS.items()},
    Size.CUSTOM: (Grid(20, 12), 35),
    Size.SQUARE: (Grid(10, 10), 14),
}
_SIZE_WEIGHTS: dict[str, int] = dict(zip(_BOARDS, (48, 30, 12, 2, 4, 4), strict=True))
_RULE_WEIGHTS: dict[str, int] = {RuleSet.HEALTH: 60, RuleSet.CLASSIC: 30, RuleSet.FLAG_ALL: 10}
_START_WEIGHTS: dict[str, int] = {
    Start.OPENING: 50,
    Start.NO_GUESS: 28,
    Start.FAIR: 16,
    Start.SAFE: 6,
}
_SAVE_NAMES = ("Lunch break", "Tricky corner", "For the train", "Nearly there", "One more try")
_MOVES_IN_A_BATCH = 40
_MOST_GAMES = 3
_MINUTE = timedelta(minutes=1)
_DAILY_CHANCE = 0.5
_START_OVER_CHANCE = 0.04


@dataclass
class Visit:
    player: Player
    bot: Bot
    now: datetime
    until: datetime  # a game that is not over by then stays under way
    saves_a_game: bool = False
    keeps_a_streak: bool = False
    trains: bool = False

    def play(self, random: Random) -> None:
        if self.keeps_a_streak or (self.player.user_id and random.random() < _DAILY_CHANCE):
            self._play_the_daily_board(random)
        for _ in range(random.randint(1, _MOST_GAMES)):
            self._play_a_new_game(random)
        if self.saves_a_game:
            self._save_a_game(random)
        if self.trains:
            train(self.player, self.bot, self.now, random)

    def _play_the_daily_board(self, random: Random) -> None:
        game = start_daily(self.player, day_of(self.now), self.now)
        self._play(game, random, is_careful=self.keeps_a_streak)

    def _play_a_new_game(self, random: Random) -> None:
        game = self._begin(_pick(_SIZE_WEIGHTS, random), _pick(_START_WEIGHTS, random), random)
        if random.random() < _START_OVER_CHANCE:
            self._play(game, random, most_moves=random.randint(3, 12))
            again = start_over(self.player, game.public_id, self.now)
            game = self._reveal(again, game.first_cell or 0)
        self._play(game, random)

    def _save_a_game(self, random: Random) -> None:
        game = self._begin(random.choice((Size.MEDIUM, Size.EXPERT)), Start.OPENING, random)
        self._play(game, random, most_moves=random.randint(15, 40), is_careful=True)
        saves.save(self.player, game.public_id, random.choice(_SAVE_NAMES), self.now)

    def _begin(self, size: str, start: str, random: Random) -> Game:
        grid, mine_count = _BOARDS[size]
        start, logic = (Start.NO_GUESS, Logic.DEEP) if size == Size.EVIL else (start, Logic.ANY)
        game = new_game(
            self.player,
            size,
            grid,
            mine_count,
            start=start,
            logic=logic,
            rules=_pick(_RULE_WEIGHTS, random),
            health=DEFAULT_HEALTH,
            now=self.now,
        )
        return self._reveal(game, random.randrange(grid.area))

    def _reveal(self, game: Game, cell: int) -> Game:
        batch = Batch(f"{game.board.grid.point(cell)} r")
        return make_moves(self.player, game.public_id, batch, self.now).game

    def _play(
        self, game: Game, random: Random, most_moves: int | None = None, is_careful: bool = False
    ) -> None:
        bot = replace(self.bot, slip_chance=0) if is_careful else self.bot
        while True:
            moves = islice(bot.timed_moves(game, self.now, random), most_moves)
            in_time = list(takewhile(lambda move: move.at < self.until, moves))
            for sent_at, batch in in_batches(iter(in_time), _MOVES_IN_A_BATCH):
                game = make_moves(self.player, game.public_id, batch, sent_at).game
                self.now = sent_at
            if most_moves or not (game.is_fair and in_time):
                break
        self.now = min(self.now + timedelta(seconds=random.uniform(3, 30)), self.until)


class OngoingVisit(Visit):
    """A visit that reaches the present: some recent wins, then a game that is left unfinished."""

    def play(self, random: Random) -> None:
        if self.player.user_id:
            self._play_the_daily_board(random)
        for start in random.sample([Start.OPENING, Start.NO_GUESS], 2):
            self.now = max(self.now, self.until - random.uniform(2, 5) * _MINUTE)
            self._play(self._begin(Size.SMALL, start, random), random, is_careful=True)
        self.now = max(self.now, self.until - _MINUTE / 2)
        game = self._begin(random.choice((Size.MEDIUM, Size.EXPERT)), Start.NO_GUESS, random)
        self._play(game, random, is_careful=True)


@dataclass
class ChallengeVisit(Visit):
    """The player makes a challenge of a new game, and the rivals then take it up."""

    rivals: Sequence[tuple[Player, Bot]] = ()

    def play(self, random: Random) -> None:
        game = self._begin(Size.MEDIUM, Start.NO_GUESS, random)
        self._play(game, random, is_careful=True)
        with clock_at(self.now):
            challenge = issue_challenge(self.player, game.public_id)
        for player, bot in self.rivals:
            rival = Visit(player, bot, self.now, self.until)
            with clock_at(rival.now):
                attempt = accept_challenge(player, challenge)
            rival._play(attempt, random)


def _pick(weights: dict[str, int], random: Random) -> str:
    return random.choices(list(weights), list(weights.values()))[0]
