from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from games.solver import conflicts
from games.solver.position_report import Impossible, report_on
from tests.solver.checker import brute_force, constraints, covered_cells, possible
from tests.solver.positions import drawn, small_position


@pytest.mark.parametrize(
    ("drawing", "mine_count", "ending"),
    [
        ("4# ##", 3, "no layout of mines fits the 4 at 1 1."),
        ("2###1# 1####1 ######", 5, "no layout of mines fits the 2 at 1 1 and the 1 at 1 2."),
        ("1####1 ###### ######", 1, "a total of 1 mine fits the 1 at 1 1 and the 1 at 6 1."),
        ("**# ###", 1, "no layout with a total of 1 mine fits it."),
    ],
)
def test_an_impossible_position_is_told_by_the_numbers_that_conflict(drawing, mine_count, ending):
    assert report_on(drawn(drawing, mine_count)).text.endswith(ending)


def test_the_numbers_named_cannot_be_met_and_none_of_them_is_spare():
    random, sizes = Random(1), Counter()
    for _ in range(600):
        position = small_position(random, most_covered=11)
        cell, cells = random.randrange(position.grid.area), position.cells
        position = replace(position, cells=cells[:cell] + random.choice(".123") + cells[cell + 1 :])
        found = report_on(position)
        assert isinstance(found, Impossible) == (not brute_force(position))
        if not isinstance(found, Impossible):
            continue
        left = position.mine_count - position.cells.count("*") if "total" in found.text else None
        fewer = [set(found.clues) - {spare} for spare in found.clues]
        can_be_met = [
            possible(constraints(position, clues), covered_cells(position), left)
            for clues in (found.clues, *fewer)
        ]
        assert can_be_met == [False] + [True] * len(fewer)
        sizes[len(found.clues)] += 1
    assert min(sizes[1], sizes[2], sizes[3]) > 3


def test_past_the_bound_it_is_still_called_impossible(monkeypatch):
    monkeypatch.setattr(conflicts, "STEPS", 0)
    assert "impossible" in report_on(drawn("2## 1## ###", 3)).text
