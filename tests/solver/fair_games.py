"""Whole games on fair boards, through the site's own step but with no database."""

from datetime import UTC, datetime
from unittest.mock import patch

from games.engine.laying import Start, lay_mines
from games.engine.position import COVERED, Position
from games.engine.replay import Replay
from games.engine.rules import Rules
from games.models import Game
from games.players import Player
from games.services import fair_boards
from games.services.step import Batch, DecisionNeeded, PlayState, Setup, take_step
from games.solver.fairness import decide
from games.solver.probabilities import analyse

_NOW = datetime(2031, 3, 12, tzinfo=UTC)


class FairGame:
    """It fails if a visible cell ever changes."""

    def __init__(self, grid, mine_count, start, random, health=1):
        first = random.randrange(grid.area)
        layout = lay_mines(grid, mine_count, first, Start(start), random)
        self.setup = Setup(grid, mine_count, Rules(health), start, layout, is_fair=True)
        self.state = PlayState.of(Game(cells=COVERED * grid.area, updated_at=_NOW))
        self.random = random
        self.history, self.rulings, self.ending = [], [], None
        self.reveal(first)

    @property
    def position(self):
        return Position(self.setup.grid, self.setup.mine_count, self.state.cells)

    def reveal(self, cell):
        self.play(f"{self.setup.grid.point(cell)} r")

    def play(self, text):
        terms = self.setup, self.state, Batch(text), _NOW
        if isinstance(step := take_step(*terms), DecisionNeeded):
            with patch.object(fair_boards, "decide_for", self._decide):
                step = take_step(*terms, decided=fair_boards.decide_guesses(Player(), step))
        shown = zip(self.state.cells, step.after.cells, strict=True)
        assert all(old == new for old, new in shown if old not in "#m?")
        self.setup = self.setup._replace(layout=step.new_layout or self.setup.layout)
        self.state, self.ending = step.after, step.ending
        self.history.append(([row.move for row in step.rows], self.state.cells))
        self.rulings += step.rulings

    def _decide(self, _player, *terms):
        return decide(*terms, self.random)

    def check_replay(self):
        """Every position of the game comes again on its last layout."""
        moves = [move for batch, _cells in self.history for move in batch]
        replay, count = Replay(self.setup.layout, self.setup.rules, moves), 0
        for batch, cells in self.history:
            count += len(batch)
            assert replay.advance(count).cells == cells

    def play_by_proofs(self, turns=None):
        """Reveal all that is proven safe, and guess at random where nothing is."""
        while not self.ending and turns != 0:
            analysis = analyse(self.position)
            for cell in analysis.safe or [self.random.choice(doubtful(analysis))]:
                if not self.ending and self.state.cells[cell] == COVERED:
                    self.reveal(cell)
            turns = turns and turns - 1
        return self


def doubtful(analysis):
    return sorted(cell for cell, risk in analysis.risk.items() if 0 < risk < 1)


def needless_guess(grid, mine_count, start, random):
    """Make one somewhere in a new game. Returns its risk, and whether it hit."""
    while True:
        game = FairGame(grid, mine_count, start, random).play_by_proofs(random.randrange(15))
        analysis = analyse(game.position)
        # A cell at a half might be in a sealed 50/50, where a guess is forced.
        cells = [cell for cell in doubtful(analysis) if analysis.risk[cell] != 0.5]
        if not game.ending and analysis.safe and cells:
            # Most doubtful cells are far from the numbers, so the riskiest get their turn too.
            cell = random.choice([random.choice(cells), max(cells, key=analysis.risk.get)])
            game.reveal(cell)
            game.check_replay()
            return analysis.risk[cell], game.state.hits == 1


def deviations(guesses):
    """By how many standard deviations the hits differ from what the risks foretold."""
    surplus = sum(hit - risk for risk, hit in guesses)
    return surplus / sum(risk * (1 - risk) for risk, _hit in guesses) ** 0.5
