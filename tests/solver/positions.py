"""Positions and games for the solver's tests and benchmarks."""

from games.engine.grid import Grid
from games.engine.layout import Layout
from games.engine.minefield import Minefield
from games.engine.moves import Action, Move
from games.engine.position import MARKED, NUMBERS, Position
from games.engine.rules import Rules
from games.solver.deduction import Deduction
from games.solver.hints import hint
from tests import boards


def drawn(drawing, mine_count):
    rows = boards.rows(drawing)
    return Position(Grid(len(rows[0]), len(rows)), mine_count, "".join(rows))


def reveal(grid, cell):
    return Move(grid.point(cell), Action.REVEAL)


def random_layout(grid, mine_count, random):
    return Layout.of(grid, random.sample(range(grid.area), mine_count))


def showing(layout, cells):
    """The position with just these cells uncovered, and no flood."""
    shown = ["#"] * layout.grid.area
    for cell in cells:
        shown[cell] = "*" if layout.mined[cell] else NUMBERS[layout.number(cell)]
    return Position(layout.grid, layout.mine_count, "".join(shown))


def scattered(layout, share, random):
    """A share of the safe cells uncovered at random: far more tangled than any real game."""
    safe = [cell for cell, mined in enumerate(layout.mined) if not mined]
    return showing(layout, [cell for cell in safe if random.random() < share])


def without_easy_cells(layout, position):
    """Cover the clues that settle a cell by simple rules, so that a hint has to dig deeper."""
    uncovered = {cell for cell, shown in enumerate(position.cells) if shown != "#"}
    while easy := Deduction(position).safe_by_clues():
        uncovered -= {inference.clues[-1].cell for inference in easy}
        position = showing(layout, uncovered)
    return position


def small_position(random, most_covered=13):
    """A position that brute force can solve, with hit mines and marks that are often wrong."""
    grid = Grid(random.randint(2, 6), random.randint(2, 5))
    layout = random_layout(grid, random.randint(1, max(grid.area * 2 // 5, 1)), random)
    order = sorted(range(grid.area), key=lambda cell: random.random() + 0.5 * layout.mined[cell])
    covered = min(random.randint(most_covered // 2, most_covered), grid.area - random.randint(0, 2))
    cells = showing(layout, order[: grid.area - covered]).cells
    noted = (random.choice("######m?") if shown == "#" else shown for shown in cells)
    return Position(grid, layout.mine_count, "".join(noted))


def positions_in(layout, moves):
    """The position after each move that uncovered something, until the game ended."""
    field = Minefield.on(layout, Rules())
    for move in moves:
        before = field.revealed
        field.apply(move)
        if field.ended:
            return
        if field.revealed > before:
            yield field.position


def for_toollib(position):
    """Rows as ms_toollib reads them. It aborts the whole process on anything else."""
    codes = {"#": 10, "m": 10, "?": 10} | {shown: n for n, shown in enumerate(NUMBERS)}
    return [[codes[shown] for shown in row] for row in position.grid.rows(position.cells)]


def follow_hints(field):
    """Play a game to its end by hints alone, yielding each position with its hint."""
    while not field.ended:
        position = field.position
        advice = hint(position)
        yield position, advice
        if position.cells[advice.cell] == MARKED:
            field.apply(Move(field.grid.point(advice.cell), Action.MARK))
        field.apply(reveal(field.grid, advice.cell))


def opened(layout, first, health=1):
    field = Minefield.on(layout, Rules(health))
    field.apply(reveal(layout.grid, first))
    return field
