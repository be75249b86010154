from collections import Counter
from itertools import combinations
from random import Random

import pytest

from games.engine.grid import Grid, Point
from games.engine.laying import Logic, Start
from games.engine.layout import Layout
from games.engine.sizes import PRESETS
from games.solver import generation
from games.solver.bitboard import Bitboard
from games.solver.errors import NoBoardError
from games.solver.generation import has_fifty_fifty, lay, lay_no_guess, most_no_guess_mines
from games.solver.hints import hint
from games.solver.inference import Kind
from tests import boards
from tests.solver.checker import clears, level_of
from tests.solver.positions import opened, random_layout


def assert_no_guess(grid, mine_count, first, random):
    layout = lay_no_guess(grid, mine_count, first, random)
    assert (layout.grid, layout.mine_count) == (grid, mine_count)
    assert not layout.mined[first]
    assert layout.number(first) == 0
    assert clears(layout, first)


def test_a_dense_board_comes_within_the_budget():
    assert_no_guess(Grid(30, 24), 200, 375, Random(1))
    assert_no_guess(Grid(30, 24), 668, 375, Random(1))
    assert 200 <= most_no_guess_mines(Grid(30, 24)) < 668


def test_a_spent_budget_is_a_refusal_and_never_an_ordinary_board(monkeypatch):
    monkeypatch.setattr(generation, "REPAIR_STEPS", 100)
    with pytest.raises(NoBoardError, match="Choose fewer mines, or an ordinary board"):
        lay_no_guess(Grid(30, 24), 200, 375, Random(1))


def test_a_search_for_a_board_that_cannot_exist_ends():
    # Whichever of the two far cells holds the mine, the numbers are the same.
    with pytest.raises(NoBoardError, match="No 3 × 2 board"):
        lay_no_guess(Grid(3, 2), 1, 0, Random(1))


def test_a_hidden_coin_toss_is_not_solvable():
    layout = boards.layout(boards.B)
    assert not clears(layout, 63)
    advice = hint(opened(layout, 63).position)
    assert (advice.steps[-1].kind, advice.risk) == (Kind.GUESS, 0.5)
    board = Bitboard(layout.grid)
    assert has_fifty_fifty(board, board.of(layout.mines))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("grid", "mine_count", "count"),
    [
        (*PRESETS["small"][:2], 1000),
        (*PRESETS["medium"][:2], 200),
        (*PRESETS["expert"][:2], 60),
        (Grid(30, 16), 170, 15),
        (Grid(30, 24), 200, 15),
        (Grid(5, 5), 4, 200),
        (Grid(8, 8), 32, 100),
        (Grid(2, 30), 12, 50),
        (Grid(3, 9), 9, 50),
        (Grid(30, 2), 12, 50),
    ],
)
def test_an_independent_solver_clears_generated_boards(grid, mine_count, count):
    random = Random(2)
    assert mine_count <= most_no_guess_mines(grid)
    for _ in range(count):
        assert_no_guess(grid, mine_count, random.randrange(grid.area), random)


@pytest.mark.slow
@pytest.mark.parametrize(("grid", "mine_count"), [(Grid(9, 18), 72), (Grid(30, 16), 170)])
def test_repair_spreads_the_mines(grid, mine_count):
    random, walled_in = Random(7), 0
    for _ in range(40):
        layout = lay_no_guess(grid, mine_count, random.randrange(grid.area), random)
        walled_in += sum(layout.number(m) == len(grid.neighbours(m)) for m in layout.mines)
    assert walled_in / 40 < 5


def test_the_largest_board_at_expert_density():
    assert_no_guess(Grid(100, 100), 2060, 5050, Random(3))


@pytest.mark.slow
def test_every_solvable_layout_is_equally_likely():
    grid, random = Grid(4, 4), Random(4)
    allowed = set(range(grid.area)) - {0, *grid.neighbours(0)}
    layouts = [Layout.of(grid, mines) for mines in combinations(allowed, 3)]
    solvable = {layout for layout in layouts if clears(layout, 0)}
    assert 50 < len(solvable) < len(layouts)
    each = 40
    drawn = Counter(lay_no_guess(grid, 3, 0, random) for _ in range(each * len(solvable)))
    assert drawn.keys() == solvable
    chi_squared = sum((times - each) ** 2 / each for times in drawn.values())
    assert chi_squared < len(solvable) + 4 * (2 * len(solvable)) ** 0.5


@pytest.mark.slow
def test_the_quick_rejection_never_drops_a_solvable_layout():
    random = Random(5)
    rejected = 0
    for _ in range(3000):
        grid = Grid(random.randint(2, 7), random.randint(3, 7))
        layout, board = random_layout(grid, grid.area // 4, random), Bitboard(grid)
        blanks = [c for c in range(grid.area) if not layout.mined[c] and not layout.number(c)]
        if blanks and has_fifty_fifty(board, board.of(layout.mines)):
            rejected += 1
            assert not clears(layout, random.choice(blanks))
    assert rejected > 300


def test_no_room_for_an_opening_is_a_refusal():
    with pytest.raises(NoBoardError, match="no room for one at 4 4"):
        lay_no_guess(Grid(8, 8), 56, Grid(8, 8).index(Point(4, 4)), Random(1))
    assert most_no_guess_mines(Grid(3, 3)) == 0


@pytest.mark.parametrize(
    ("start", "promises"),
    [
        (Start.RANDOM, 0),
        (Start.SAFE, 1),
        (Start.OPENING, 2),
        (Start.FAIR, 2),
        (Start.STRICT, 2),
        (Start.NO_GUESS, 3),
    ],
)
def test_each_start_keeps_its_promise(start, promises):
    random = Random(6)
    layouts = [lay(Grid(8, 8), 14, 27, start, random) for _ in range(60)]
    safe = all(not layout.mined[27] for layout in layouts)
    blank = safe and all(layout.number(27) == 0 for layout in layouts)
    solvable = blank and all(clears(layout, 27) for layout in layouts)
    assert safe + blank + solvable == promises


LEVELS = pytest.mark.parametrize("logic", [Logic.SIMPLE, Logic.PATTERNS, Logic.DEEP])


def assert_level(grid, mine_count, logic, random):
    first = random.randrange(grid.area)
    layout = lay_no_guess(grid, mine_count, first, random, logic)
    assert (layout.mine_count, layout.number(first)) == (mine_count, 0)
    assert (level_of(layout, first), clears(layout, first)) == (logic, True)


@LEVELS
@pytest.mark.parametrize("size", PRESETS)
@pytest.mark.parametrize("count", [1, pytest.param(15, marks=pytest.mark.slow)])
def test_an_independent_solver_confirms_the_level(size, logic, count):
    random = Random(count)
    for _ in range(count):
        assert_level(*PRESETS[size][:2], logic, random)


@pytest.mark.slow
@LEVELS
@pytest.mark.parametrize(("grid", "mine_count"), [(Grid(8, 8), 24), (Grid(20, 12), 80)])
def test_a_repaired_board_has_its_level_too(grid, mine_count, logic):
    random = Random(8)
    for _ in range(5):
        assert_level(grid, mine_count, logic, random)


def test_a_level_that_cannot_be_found_is_refused_and_never_swapped(monkeypatch):
    monkeypatch.setattr(generation, "REPAIR_STEPS", 5000)
    with pytest.raises(NoBoardError, match="at that level of logic"):
        lay_no_guess(Grid(9, 9), 1, 40, Random(1), Logic.DEEP)
