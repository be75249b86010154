from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from random import Random

import ms_toollib
import pytest

from games.engine.grid import Grid
from games.engine.laying import Start
from games.solver import probabilities
from games.solver.counting import ratio
from games.solver.errors import ContradictionError
from games.solver.generation import lay
from games.solver.probabilities import analyse
from tests.solver.checker import brute_force, covered_cells, numbered_cells
from tests.solver.positions import (
    drawn,
    follow_hints,
    for_toollib,
    opened,
    positions_in,
    random_layout,
    scattered,
    showing,
    small_position,
)
from tests.whole_games import both_sources


def risks_by_brute_force(position):
    layouts = brute_force(position)
    mined = Counter(cell for mines in layouts for cell in mines)
    return {cell: mined[cell] / len(layouts) for cell in covered_cells(position)}


@pytest.fixture(params=["counting alone", "pairs first"])
def either_route(request, monkeypatch):
    if request.param == "pairs first":
        monkeypatch.setattr(probabilities, "_LONG_FRONTIER", 0)


@pytest.mark.slow
@pytest.mark.usefixtures("either_route")
def test_risks_equal_brute_force():
    random = Random(1)
    for _ in range(3000):
        position = small_position(random)
        analysis = analyse(position)
        assert analysis.complete
        assert analysis.risk == risks_by_brute_force(position), position


@pytest.mark.slow
@pytest.mark.usefixtures("either_route")
def test_a_position_is_refused_exactly_when_no_layout_fits():
    random = Random(2)
    refused = 0
    for _ in range(2000):
        position = small_position(random)
        if (clues := numbered_cells(position)) and random.random() < 0.7:
            cells = list(position.cells)
            cells[random.choice(clues)] = random.choice(".1234")
            position = replace(position, cells="".join(cells))
        else:
            position = replace(position, mine_count=random.randrange(1, position.grid.area))
        if brute_force(position):
            assert analyse(position).risk == risks_by_brute_force(position), position
        else:
            refused += 1
            with pytest.raises(ContradictionError):
                analyse(position)
    assert 500 < refused < 1500


@pytest.mark.slow
@both_sources
def test_risks_equal_ms_toollib_in_whole_games(whole_games):
    positions = [each for game in whole_games() for each in positions_in(game.layout, game.moves)]
    assert len(positions) > 1000
    assert_equal_to_ms_toollib(positions)


@pytest.mark.slow
def test_risks_equal_ms_toollib_in_games_played_by_hints():
    random = Random(7)
    layouts = [lay(Grid(30, 16), 99, 0, Start.OPENING, random) for _ in range(4)]
    positions = [position for layout in layouts for position, _ in follow_hints(opened(layout, 0))]
    assert len(positions) > 200
    assert_equal_to_ms_toollib(positions)


def assert_equal_to_ms_toollib(positions):
    for position in positions:
        rows, _ = ms_toollib.cal_probability_onboard(for_toollib(position), position.mine_count)
        theirs = [risk for row in rows for risk in row]
        analysis = analyse(position)
        assert analysis.complete
        assert analysis.risk.keys() == covered_cells(position)
        assert max(abs(risk - theirs[cell]) for cell, risk in analysis.risk.items()) < 1e-9


def test_marks_are_not_trusted():
    assert analyse(drawn("1m ?#", 1)).risk == {1: 1 / 3, 2: 1 / 3, 3: 1 / 3}


def test_a_mine_that_was_hit_counts_for_its_numbers_and_the_total():
    assert analyse(drawn("1*# ###", 2)).risk == {2: 0.5, 3: 0.0, 4: 0.0, 5: 0.5}


@pytest.mark.parametrize(
    ("drawing", "mines", "complaint"),
    [
        ("### ##4", 4, "fits the numbers near 3 2"),
        ("1## 2## ###", 1, "a total of 1 mine fits"),
        ("1# ##", 3, "a total of 3 mines fits"),
    ],
)
def test_a_contradiction_says_what_is_wrong(drawing, mines, complaint):
    with pytest.raises(ContradictionError, match=complaint):
        analyse(drawn(drawing, mines))


def test_rounding_never_makes_a_certainty():
    assert 0 < ratio(1, 10**400) < ratio(10**400 - 1, 10**400) < 1


@pytest.mark.parametrize("estimate_steps", [0, 10_000])
def test_past_the_bound_only_proven_cells_are_certain(monkeypatch, estimate_steps):
    monkeypatch.setattr(probabilities, "EXACT_STEPS", 0)
    monkeypatch.setattr(probabilities, "ESTIMATE_STEPS", estimate_steps)
    random = Random(3)
    incomplete = 0
    for _ in range(600):
        position = small_position(random)
        analysis, truth = analyse(position), risks_by_brute_force(position)
        incomplete += not analysis.complete
        assert analysis.risk.keys() == truth.keys()
        for cell, risk in analysis.risk.items():
            assert risk == truth[cell] or (0 < risk < 1 and not analysis.complete), position
    assert incomplete > 200


def test_a_huge_tangle_is_incomplete_but_never_wrong():
    random = Random(4)
    layout = random_layout(Grid(100, 100), 2000, random)
    analysis = analyse(scattered(layout, 0.3, random))
    assert not analysis.complete
    certain = {cell: risk for cell, risk in analysis.risk.items() if risk in (0, 1)}
    assert len(certain) > 1000
    assert all(layout.mined[cell] == risk for cell, risk in certain.items())


def test_a_long_frontier_is_exact_and_its_risks_add_up_to_the_mines():
    layout = random_layout(Grid(100, 100), 2500, Random(5))
    analysis = analyse(showing(layout, [c for c in range(5000, 5100) if not layout.mined[c]]))
    assert analysis.complete
    assert sum(analysis.risk.values()) == pytest.approx(2500, abs=1e-6)


def test_threads_do_not_disturb_each_other():
    random = Random(6)
    layouts = [random_layout(Grid(side, side), side * 2, random) for side in range(8, 20)] * 10
    positions = [scattered(layout, 0.4, random) for layout in layouts]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(analyse, positions)) == list(map(analyse, positions))
