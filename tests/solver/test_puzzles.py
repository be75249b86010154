from random import Random

import pytest

from games.drawing.lighting import Role
from games.drawing.proofs import drawn_explanation
from games.solver import probabilities
from games.solver.errors import NoBoardError
from games.solver.puzzles import search
from games.solver.puzzles.answers import judge_answer
from games.solver.puzzles.search import make_puzzle
from games.solver.puzzles.themes import Theme
from games.solver.verdicts import Verdict
from tests import boards
from tests.solver.checker import (
    check_steps,
    constraints,
    covered_cells,
    numbered_cells,
    settled_cells,
)
from tests.solver.positions import drawn
from tests.solver.test_hints import assert_proven, uses_total


def one_clue_gives_a_safe_cell(position):
    rules = constraints(position, numbered_cells(position))
    mines = {cell for cells, count in rules if count == len(cells) for cell in cells}
    return any(len(cells & mines) == count < len(cells) for cells, count in rules)


@pytest.mark.slow
@pytest.mark.parametrize("theme", Theme)
def test_the_checker_finds_the_same_safe_cells_in_each_of_2025_puzzles(theme):
    random, seen = Random(1), set()
    for _ in range(225):
        position, made_theme, solution = make_puzzle(theme, random)
        safe, mines = settled_cells(position)
        assert made_theme is theme
        assert set(probabilities.analyse(position).safe) == safe != set()
        assert_proven(position, solution)
        assert {cell for cell, shown in enumerate(position.cells) if shown == "m"} <= mines
        assert one_clue_gives_a_safe_cell(position) == (theme is Theme.ONE_NUMBER)
        if theme[0] == "1":
            assert (solution.pattern_match.pattern, solution.pattern_match.is_reduced) == (
                theme,
                False,
            )
        for cell in (random.choice(sorted(safe)), random.choice(sorted(covered_cells(position)))):
            why = judge_answer(position, cell)
            assert (why.verdict is Verdict.SAFE) == (cell in safe)
            assert why.subject in check_steps(position, why.steps, uses_total)
        seen.add(position)
    assert len(seen) > 200


def test_a_wrong_answer_is_refuted_and_then_solved():
    why = judge_answer(drawn("### ### 121 ...", 3), 3)
    assert why.text == "1 2 is certain to be a mine. A right answer was 2 2."
    assert (why.steps[0].mines, why.steps[-1].safe) == ((3,), (4,))
    lucky = judge_answer(drawn("### ### 121 ...", 3), 0)
    assert lucky.text.startswith("Nothing proves 1 1 either way: its risk of a mine is 33%.")


def test_the_search_for_a_puzzle_is_bounded(monkeypatch):
    monkeypatch.setattr(search, "STEPS", 50)
    with pytest.raises(NoBoardError):
        make_puzzle(Theme.CHAINS, Random(1))


def test_a_sealed_fifty_fifty_is_no_answer_and_is_not_lit_as_a_good_guess():
    why = judge_answer(boards.play(boards.SEALED_PAIR, "1 8 r").position, 0)
    assert "so in a game it is a forced guess. A puzzle asks for a safe cell." in why.text
    roles = drawn_explanation(why).lighting.roles
    assert (roles[0], roles[why.subject]) == (Role.WRONG, Role.SAFE)
