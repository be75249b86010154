from collections import Counter, defaultdict
from functools import cache
from random import Random

import pytest

from games.engine.grid import Grid, Point
from games.engine.laying import Start
from games.engine.position import Position
from games.solver import probabilities
from games.solver.budget import Budget
from games.solver.generation import lay
from games.solver.guessing import choice
from games.solver.guessing.choice import Guess, Reason, SaferCell, best_guess
from games.solver.guessing.forecast import Forecast
from games.solver.guessing.undecided import Undecided
from games.solver.probabilities import analyse
from games.solver.wording.hints import advise_guess, why_best
from tests.benchmarks.solver_bot import next_by_hints, winning_turns, wins_by_hints
from tests.solver.checker import brute_force, covered_cells, neighbourhoods
from tests.solver.positions import (
    drawn,
    follow_hints,
    opened,
    random_layout,
    scattered,
    showing,
    small_position,
)


def wins_by_first_cell(position):
    """In how many layouts each covered cell wins with best play, by trying every order of moves.

    It shares no code with the solver, and none of its short cuts.
    """
    around = neighbourhoods(position.grid.width, position.grid.height)
    covered = frozenset(covered_cells(position))
    hit = {cell for cell, shown in enumerate(position.cells) if shown == "*"}

    @cache
    def uncovered_by(cell, mines):
        shown, queue = {}, [cell]
        while queue:
            if (current := queue.pop()) not in shown:
                shown[current] = len(around[current] & (mines | hit))
                if not shown[current]:
                    queue += around[current] & covered
        return frozenset(shown.items())

    def wins_from(cell, layouts, left):
        alike = defaultdict(set)
        for mines in layouts:
            if cell not in mines:
                alike[uncovered_by(cell, mines)].add(mines)
        return sum(
            wins(frozenset(group), left.difference(dict(shown))) for shown, group in alike.items()
        )

    @cache
    def wins(layouts, left):
        return 1 if len(layouts) == 1 else max(wins_from(cell, layouts, left) for cell in left)

    layouts = brute_force(position)
    return {cell: wins_from(cell, layouts, covered) for cell in covered}, len(layouts)


def forced_guesses(count, seed, most_covered=10):
    """Small positions with no safe cell: scattered ones, and the ends of games."""
    random, found = Random(seed), []

    def keep_if_forced(position):
        if len(covered_cells(position)) <= most_covered:
            lowest = min(analyse(position).risk.values(), default=0)
            if 0 < lowest < 1:
                found.append(position)

    def choose(position):
        keep_if_forced(position)
        return next_by_hints(position)

    while len(found) < count:
        keep_if_forced(small_position(random, most_covered))
        grid = Grid(random.randint(3, 7), random.randint(2, 4))
        winning_turns(lay(grid, grid.area // 4, 0, Start.SAFE, random), 0, choose)
    return found


def guess_in(position):
    return best_guess(position, analyse(position))


def words(position):
    analysis = analyse(position)
    return why_best(position, analysis, best_guess(position, analysis))


@pytest.fixture
def without_search(monkeypatch):
    monkeypatch.setattr(choice, "MOST_LAYOUTS", 0)


@pytest.mark.parametrize(
    ("count", "seed"), [(200, 1), pytest.param(800, 7, marks=pytest.mark.slow)]
)
def test_on_small_endgames_the_guess_wins_as_often_as_the_best_of_brute_force(count, seed):
    beat_the_safest = 0
    for position in forced_guesses(count, seed):
        wins, layouts = wins_by_first_cell(position)
        risk = analyse(position).risk
        guess, most = guess_in(position), max(wins.values())
        assert wins[guess.cell] == most
        assert guess.win_chance == most / layouts
        assert risk[guess.cell] == min(risk[cell] for cell in wins if wins[cell] == most)
        assert bool(guess.safer_cell) == (risk[guess.cell] > min(risk.values()))
        if safer_cell := guess.safer_cell:
            beat_the_safest += 1
            assert (safer_cell.reason, risk[safer_cell.cell]) == (
                Reason.WINS_MORE,
                min(risk.values()),
            )
            assert safer_cell.chances == (most / layouts, wins[safer_cell.cell] / layouts)
    assert beat_the_safest >= count // 100


@pytest.mark.slow
def test_a_fifty_fifty_taken_at_once_is_a_best_move(without_search):
    taken = 0
    for position in forced_guesses(600, seed=2):
        guess = guess_in(position)
        assert guess.win_chance is None
        if guess.safer_cell and guess.safer_cell.reason is Reason.FIFTY_FIFTY:
            taken += 1
            wins, _ = wins_by_first_cell(position)
            assert wins[guess.cell] == max(wins.values())
            assert analyse(position).risk[guess.cell] == 0.5
    assert taken >= 3


def test_a_forecast_agrees_with_brute_force():
    random = Random(3)
    for position in forced_guesses(150, seed=3, most_covered=12):
        layouts = brute_force(position)
        undecided = Undecided.of(position, analyse(position))
        forecast = Forecast(undecided, Budget(10**6))
        assert forecast.has_at_most(len(layouts))
        assert not forecast.has_at_most(len(layouts) - 1)

        cell, other = random.sample(sorted(undecided.cells), 2)
        fitting = sum(other in mines and cell not in mines for mines in layouts)
        assert forecast.chance({other}, {cell}) == pytest.approx(fitting / len(layouts))

        survived = [mines for mines in layouts if cell not in mines]
        by_number = defaultdict(list)
        for mines in survived:
            by_number[len(mines & undecided.neighbours(cell))].append(mines)
        assert len(by_number) == 1 or not undecided.tells_nothing(cell)
        for outcome, number in zip(forecast.outcomes(cell), sorted(by_number), strict=True):
            alike = by_number[number]
            assert outcome.chance == pytest.approx(len(alike) / len(survived))
            risks = {other: risk for risk, run in outcome.risks for other in run}
            for other in undecided.cells - {cell}:
                expected = sum(other in mines for mines in alike) / len(alike)
                assert risks.get(other, outcome.interior_risk) == pytest.approx(expected, 1e-9, 0)


@pytest.mark.slow
def test_a_guess_names_a_safer_cell_exactly_when_there_is_one():
    reasons = Counter()

    def choose(position):
        analysis = analyse(position)
        if lowest := min(analysis.risk.values()):
            guess = best_guess(position, analysis)
            assert bool(guess.safer_cell) == (analysis.risk[guess.cell] > lowest)
            if guess.safer_cell:
                assert analysis.risk[guess.safer_cell.cell] == lowest
                reasons[guess.safer_cell.reason] += 1
                safest, reason, *_ = why_best(position, analysis, guess)
                assert safest.values["safest"] == position.grid.point(guess.safer_cell.cell)
                assert reason.startswith("But ")
            return [guess.cell]
        return next_by_hints(position)

    random = Random(4)
    for _ in range(120):
        winning_turns(lay(Grid(20, 12), 50, 0, Start.SAFE, random), 0, choose)
    assert reasons.keys() >= {Reason.PROGRESS, Reason.THREAT, Reason.NEXT_MOVES, Reason.FIFTY_FIFTY}


def test_the_quick_bot_wins_the_games_that_hints_win():
    random, outcomes = Random(5), Counter()
    for _ in range(40):
        layout = lay(Grid(8, 8), 13, 0, Start.SAFE, random)
        field = opened(layout, 0)
        list(follow_hints(field))
        assert bool(wins_by_hints(layout, 0)) == field.won
        outcomes[field.won] += 1
    assert min(outcomes[True], outcomes[False]) > 5


@pytest.mark.parametrize("most_layouts", [0, 100])
def test_among_equals_an_unmarked_cell_is_preferred(monkeypatch, most_layouts):
    monkeypatch.setattr(choice, "MOST_LAYOUTS", most_layouts)
    assert guess_in(drawn(".1m .1#", 1)).cell == 5
    assert guess_in(drawn(".1# .1m", 1)).cell == 2
    assert guess_in(drawn("m### #### #### ###m", 3)).cell in (3, 12)


def test_past_every_bound_the_guess_is_still_a_sound_one(monkeypatch):
    position = drawn("1### #### #### ####", 3)
    assert guess_in(position).win_chance
    monkeypatch.setattr(choice, "SEARCH_STEPS", 100)
    assert guess_in(position).win_chance is None
    monkeypatch.setattr(choice, "LOOKAHEAD_STEPS_FOR_A_CELL", 0)
    risk = analyse(position).risk
    for steps in range(0, 3000, 50):
        monkeypatch.setattr(choice, "LOOKAHEAD_STEPS", steps)
        assert risk[guess_in(position).cell] == 1 / 6


def test_with_estimated_risks_the_lowest_is_taken(monkeypatch):
    monkeypatch.setattr(probabilities, "EXACT_STEPS", 0)
    position = drawn("1### #### #### ####", 3)
    analysis = analyse(position)
    guess = best_guess(position, analysis)
    assert guess == Guess(guess.cell)
    assert analysis.risk[guess.cell] == min(analysis.risk.values())
    assert "estimated risk" in advise_guess(position, analysis, guess)


def test_the_largest_board_gets_a_guess_however_tangled():
    grid, random = Grid(100, 100), Random(6)
    layout = random_layout(grid, 4000, random)
    middling = [c for c in range(grid.area) if not layout.mined[c] and 2 < layout.number(c) < 6]
    positions = [showing(layout, middling[::step]) for step in (1000, 100, 13)]
    positions += [scattered(layout, 0, random), Position(grid, 1, "#" * grid.area)]
    positions += [Position(grid, grid.area - 1, "#" * grid.area)]
    for position in positions:
        analysis = analyse(position)
        assert analysis.risk[best_guess(position, analysis).cell] < 1


def test_a_hint_tells_the_chance_of_winning():
    position = drawn(".1# .1#", 1)
    analysis = analyse(position)
    assert advise_guess(position, analysis, best_guess(position, analysis)) == (
        "No cell is certain to be safe, so you have to guess. The best guess is 3 1: its risk of "
        "a mine is 50%. With best play from 3 1, the chance of clearing the board without hitting "
        "a mine is 50%."
    )


def test_the_safest_guess_needs_no_defence(without_search):
    assert words(drawn("#### #### #### ####", 3)) == []


@pytest.mark.parametrize("reason", Reason)
def test_every_reason_is_a_sentence_of_its_own_with_cells_as_points(reason):
    position = drawn("1### #### #### ####", 3)
    guess = Guess(1, safer_cell=SaferCell(3, reason, (0.6, 0.5)))
    safest, why = why_best(position, analyse(position), guess)
    assert safest == "The safest cell is 4 1, with a risk of 17%."
    assert why.endswith(".")
    assert any(isinstance(value, Point) for value in why.values.values())
