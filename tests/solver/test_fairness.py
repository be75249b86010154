"""The rule of fair boards, against brute force and in whole games."""

from collections import Counter
from random import Random

import pytest

from games.engine.grid import Grid
from games.engine.laying import Ruling
from games.engine.layout import Layout
from games.engine.minefield import Minefield
from games.engine.rules import Rules
from games.engine.sizes import PRESETS
from games.solver import probabilities
from games.solver.fairness import decide, needs_deciding
from games.solver.hints import hint
from games.solver.luck import luck_of
from games.solver.probabilities import analyse
from games.solver.sampling import draw_layout
from tests import boards
from tests.solver.checker import brute_force, covered_cells, is_sealed
from tests.solver.fair_games import FairGame, deviations, needless_guess
from tests.solver.positions import reveal, small_position

EXPERT = PRESETS["expert"][:2]
STARTS = pytest.mark.parametrize("start", ["fair", "strict"])


def whole_layout(position, mines):
    hit = (cell for cell, shown in enumerate(position.cells) if shown == "*")
    return Layout.of(position.grid, [*mines, *hit])


def small_guesses(random, count):
    """Positions with the layouts that fit them, and one to three covered cells to aim at."""
    while count:
        position = small_position(random, most_covered=9)
        layouts, covered = brute_force(position), sorted(covered_cells(position))
        if 1 < len(layouts) <= 40 and len(covered) < position.grid.area:
            count -= 1
            size = min(random.choice([1, 1, 2, 3]), len(covered))
            yield position, layouts, sorted(random.sample(covered, size))


def promised(position, layouts, targets, is_strict):
    """The layouts that may be the board once the move is made, by the rules alone."""
    safe = [mines for mines in layouts if mines.isdisjoint(targets)]
    if not safe or safe == layouts:
        return layouts
    at_risk = [cell for cell in targets if any(cell in mines for mines in layouts)]
    has_safe_cell = covered_cells(position) - frozenset().union(*layouts)
    if not has_safe_cell or all(is_sealed(position, layouts, cell) for cell in at_risk):
        return safe
    return [mines for mines in layouts if mines not in safe] if is_strict else layouts


def assert_even(cases):
    """Each case has how often each layout was drawn, and those that should be."""
    chi_squared = freedom = 0
    for drawn, wanted in cases:
        assert drawn.keys() == wanted
        each = drawn.total() / len(wanted)
        chi_squared += sum((times - each) ** 2 / each for times in drawn.values())
        freedom += len(wanted) - 1
    assert freedom > 200
    assert chi_squared < freedom + 4 * (2 * freedom) ** 0.5


def test_layouts_are_drawn_evenly():
    random, cases = Random(1), []
    for position, layouts, _targets in small_guesses(random, 100):
        drawn = Counter(draw_layout(position, random) for _ in range(20 * len(layouts)))
        cases.append((drawn, {whole_layout(position, mines) for mines in layouts}))
    assert_even(cases)


@pytest.mark.slow
@pytest.mark.parametrize("is_strict", [False, True])
def test_after_a_guess_all_layouts_that_keep_the_promise_are_equally_likely(is_strict):
    random, cases, rulings = Random(2), [], Counter()
    for position, layouts, targets in small_guesses(random, 200):
        drawn = Counter()
        for mines in layouts * 15:
            layout = whole_layout(position, mines)
            decision = decide(layout, position.cells, targets, is_strict, random)
            assert (decision.layout != layout) == (decision.ruling is not None)
            drawn[decision.layout] += 1
            rulings[decision.ruling, len(targets) > 1] += 1
        wanted = promised(position, layouts, targets, is_strict)
        cases.append((drawn, {whole_layout(position, mines) for mines in wanted}))
    assert_even(cases)
    kinds = [None, Ruling.RESCUED, *[Ruling.PUNISHED] * is_strict]
    assert rulings.keys() == {(kind, is_chord) for kind in kinds for is_chord in (False, True)}


def test_a_strict_board_lets_through_unasked_only_what_is_provably_safe():
    random, passed = Random(3), 0
    for position, layouts, _targets in small_guesses(random, 300):
        layout = whole_layout(position, random.choice(layouts))
        field = Minefield(layout.grid, layout.mine_count, Rules(99), layout, position.cells)
        for cell in (cell for cell, shown in enumerate(position.cells) if shown == "#"):
            if not needs_deciding(layout, field, reveal(layout.grid, cell), is_strict=True):
                assert not any(cell in mines for mines in layouts)
                passed += 1
    assert passed > 100


@STARTS
@pytest.mark.parametrize("games", [10, pytest.param(100, marks=pytest.mark.slow)])
def test_a_bot_that_guesses_only_when_it_must_wins_every_expert_game(start, games):
    random, rescues = Random(games), 0
    for _ in range(games):
        game = FairGame(*EXPERT, start, random).play_by_proofs()
        assert game.ending == "won"
        game.check_replay()
        assert {ruling for _number, ruling in game.rulings} <= {"rescued"}
        rescues += len(game.rulings)
    assert rescues > games / 2


def test_every_needless_guess_hits_on_a_strict_board():
    random = Random(4)
    assert all(needless_guess(*EXPERT, "strict", random)[1] for _ in range(40))


@pytest.mark.slow
def test_needless_guesses_hit_as_their_risks_say_on_a_fair_board():
    random = Random(5)
    guesses = [needless_guess(Grid(9, 9), 18, "fair", random) for _ in range(800)]
    assert abs(deviations(guesses)) < 3


@STARTS
def test_wild_batches_of_marks_and_chords_change_nothing_seen_and_replay_exactly(start):
    random, rulings = Random(6), Counter()
    for _ in range(150):
        game = FairGame(Grid(8, 8), 20, start, random, health=9)
        while not game.ending:
            cells = random.choices(range(64), k=random.randint(1, 12))
            game.play(
                ";".join(f"{game.setup.grid.point(c)} {random.choice('rmcc')}" for c in cells)
            )
        game.check_replay()
        rulings.update(ruling for _number, ruling in game.rulings)
    assert rulings["rescued"] > 10
    assert (rulings["punished"] > 10) if start == "strict" else not rulings["punished"]


@pytest.mark.parametrize(("cell", "ruling"), [(0, Ruling.TANGLED), (8, None)])
def test_nothing_moves_where_the_position_is_too_tangled(monkeypatch, cell, ruling):
    monkeypatch.setattr(probabilities, "EXACT_STEPS", 1)
    layout, cells = boards.layout(boards.B), boards.play(boards.B, "8 8 r").cells
    assert decide(layout, cells, [cell], True, Random(1)) == (layout, ruling)
    advice = hint(boards.play(boards.B, "8 8 r").position, is_fair=True)
    assert (advice.risk > 0, "moves no mine" in advice.steps[0].text) == (True, True)


def test_forced_guesses_on_a_fair_board_take_no_luck():
    game = FairGame(Grid(16, 16), 90, "fair", Random(7)).play_by_proofs()
    course = game.setup.layout, game.setup.rules, [moves[0] for moves, _cells in game.history]
    assert luck_of(*course).chance < 0.01
    assert luck_of(*course, is_fair=True) == (0, 1)


def test_a_hint_on_a_fair_board_prefers_a_cell_with_no_mark():
    position = boards.play(boards.B, "8 8 r; 1 1 m").position
    advice = hint(position, is_fair=True)
    assert (advice.risk, position.cells[advice.cell]) == (0, "#")
    assert analyse(position).risk[advice.cell] == 0.5
