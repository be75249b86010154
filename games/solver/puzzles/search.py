"""Finding a puzzle on a theme, by laying small boards and playing them until it turns up."""

from collections.abc import Iterator
from random import Random

from games.engine.grid import Grid
from games.engine.position import COVERED, MARKED, NUMBERS, Position
from games.phrases import gettext as _
from games.solver.bitboard import Bitboard
from games.solver.budget import Budget, OutOfBudgetError
from games.solver.errors import NoBoardError
from games.solver.inference import Kind
from games.solver.puzzles.themes import Puzzle, Theme, puzzle_from
from games.solver.sweep import Sweep

STEPS = 1_000_000

# A phone shows this board whole, so nothing has to be cut away.
GRID = Grid(8, 8)
_BOARD = Bitboard(GRID)
_MINES = (11, 16)
_STEPS_FOR_A_BOARD = 100
_STEPS_FOR_A_LOOK = 300
_MOST_STEPS_IN_A_PROOF = 5
_MOST_CLUES_IN_A_STEP = 3
_FEWEST_WRONG_ANSWERS = 3

# The hardest rule that a theme's positions take. For the other themes it is that of two clues.
_HARDEST_RULES = {
    Theme.ONE_NUMBER: Kind.ONE_CLUE,
    Theme.MINE_COUNT: Kind.CASES,
    Theme.CHAINS: Kind.CASES,
}
# Chance seldom lays these, so a board for such a theme has one of them beside its opening.
# A `?` is left to chance.
_WALLS = {
    Theme.ONE_TWO: ("?.*.**", "*.*.*?", "*..**?"),
    Theme.ONE_TWO_ONE: ("?.*.*.?",),
    Theme.ONE_TWO_TWO_ONE: ("*..**..*",),
}


def make_puzzle(theme: Theme, random: Random) -> Puzzle:
    """Raises `NoBoardError` if none turns up within the bound on work."""
    budget = Budget(STEPS)
    try:
        while True:
            for position in _candidates(theme, random, budget):
                budget.spend(_STEPS_FOR_A_LOOK)
                puzzle = puzzle_from(position)
                if puzzle.theme is theme and _is_worth_setting(puzzle):
                    return puzzle
    except OutOfBudgetError:
        raise NoBoardError(_("No puzzle on this theme turned up. Try again.")) from None


def _candidates(theme: Theme, random: Random, budget: Budget) -> Iterator[Position]:
    """Positions of one game in which a safe cell takes the rule that the theme needs."""
    budget.spend(_STEPS_FOR_A_BOARD)
    opening, mines = _lay(theme, random)
    safe, sweep = _BOARD.everything ^ mines, Sweep(_BOARD, mines)
    revealed = _flooded(opening, mines)
    while revealed != safe:
        sweep.learn(revealed)
        hardest_rule = _until_a_safe_cell(sweep, revealed, safe, budget)
        if hardest_rule is None:
            return
        if hardest_rule is _HARDEST_RULES.get(theme, Kind.TWO_CLUES):
            yield _position(revealed, mines)
        revealed = _flooded(safe ^ sweep.hidden_safe, mines)


def _lay(theme: Theme, random: Random) -> tuple[int, int]:
    """The opening and the mines."""
    blanks, wall, planted = _BOARD.pick(_BOARD.everything, random), 0, 0
    if theme in _WALLS:
        drawing = random.choice(_WALLS[theme])
        along, across = random.choice([(1, GRID.width), (GRID.width, 1)])
        line = random.randrange(GRID.width - 2)
        wall_line, blank_line = random.sample([line, line + 2], 2)
        start = random.randint(0, GRID.width - len(drawing))
        signs = {
            along * at: sign for at, sign in enumerate(drawing[:: random.choice([1, -1])], start)
        }
        blanks = _BOARD.of(across * blank_line + offset for offset in [*signs][2:-2])
        wall = _BOARD.of(across * wall_line + at for at in signs if signs[at] != "?")
        planted = _BOARD.of(across * wall_line + at for at in signs if signs[at] == "*")
    opening = _BOARD.around(blanks)
    count = random.randint(*_MINES) - planted.bit_count()
    return opening, planted | _BOARD.sample(_BOARD.everything ^ opening ^ wall, count, random)


def _until_a_safe_cell(sweep: Sweep, clues: int, safe: int, budget: Budget) -> Kind | None:
    """Deduce until a covered cell is known to be safe. Returns the hardest rule that it took."""
    hardest = Kind.ONE_CLUE
    while safe ^ sweep.hidden_safe == clues:
        if sweep.use_one_clue(clues):
            continue
        if not sweep.use_two_clues(clues):
            return Kind.CASES if sweep.use_counting(clues, budget) else None
        hardest = Kind.TWO_CLUES
    return hardest


def _flooded(cells: int, mines: int) -> int:
    blanks = _BOARD.everything ^ _BOARD.around(mines)
    while (wider := cells | _BOARD.around(cells & blanks)) != cells:
        cells = wider
    return cells


def _position(revealed: int, mines: int) -> Position:
    places = (y * _BOARD.stride + x for y in range(GRID.height) for x in range(GRID.width))
    cells = (
        NUMBERS[_BOARD.count_beside(place, mines)] if revealed >> place & 1 else COVERED
        for place in places
    )
    return Position(GRID, mines.bit_count(), "".join(cells))


def _is_worth_setting(puzzle: Puzzle) -> bool:
    position, steps = puzzle.position, puzzle.solution.steps
    pattern_match = puzzle.solution.pattern_match
    plain_clues = pattern_match.clues if pattern_match and not pattern_match.is_reduced else ()
    beside = (cell for clue in plain_clues for cell in position.grid.neighbours(clue))
    # A plain pattern beside a mark is better seen as a reduced one, so it would teach neither.
    is_muddled = any(position.cells[cell] == MARKED for cell in beside)
    wrong_answers = position.cells.count(COVERED) - len(steps[-1].safe)
    is_short = len(steps) <= _MOST_STEPS_IN_A_PROOF and all(
        len(step.clues) <= _MOST_CLUES_IN_A_STEP for step in steps
    )
    return is_short and not is_muddled and wrong_answers >= _FEWEST_WRONG_ANSWERS
