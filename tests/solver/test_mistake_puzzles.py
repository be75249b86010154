from collections import Counter
from dataclasses import replace
from itertools import combinations
from random import Random

import pytest

from games.engine.grid import Grid
from games.engine.laying import Start
from games.engine.moves import Action, Move
from games.engine.replay import positions_before
from games.engine.rules import Rules
from games.engine.sizes import PRESETS
from games.formats.moves import read_moves
from games.solver import probabilities
from games.solver.generation import lay
from games.solver.hints import hint
from games.solver.inference import Kind
from games.solver.puzzles.answers import judge_second_try
from games.solver.puzzles.cutting import cut_puzzle, puzzles_from_mistakes
from games.solver.puzzles.themes import Theme, puzzle_from
from games.solver.review import review
from games.solver.verdicts import MISTAKES, Verdict
from tests import boards
from tests.solver.checker import check_steps, covered_cells, numbered_cells, settled_cells
from tests.solver.positions import follow_hints, opened, random_layout, reveal, scattered
from tests.solver.test_hints import uses_total

RULES = Rules(9)


def careless_game(size, random):
    """The hints are followed, but for slips near the last move, wild clicks and bad chords."""
    grid, mine_count, _ = PRESETS[size]
    layout = lay(grid, mine_count, last := grid.area // 2, Start.OPENING, random)
    field, moves = opened(layout, last, RULES.health), [reveal(grid, last)]
    while not field.ended:
        position, luck = field.position, random.random() * grid.area / 30
        near = sorted(covered_cells(position), key=lambda cell: grid.distance(cell, last))
        if luck < 0.1:
            made = bad_chord(position, last, random)
        elif luck < 0.9:
            made = [reveal(grid, random.choice(near if luck < 0.2 else near[:8]))]
        else:
            made = [reveal(grid, last := hint(position, None, last).cell)]
        for move in made:
            if not field.ended:
                field.apply(move)
                moves.append(move)
    return layout, moves


def bad_chord(position, number, random):
    """Marks at random around a number, a chord, and the marks taken off again."""
    grid, shown = position.grid, position.cells
    covered = [cell for cell in grid.neighbours(number) if shown[cell] == "#"]
    hits = sum(shown[cell] == "*" for cell in grid.neighbours(number))
    wanted = int(shown[number]) - hits if shown[number].isdigit() else 0
    marks = [Move(grid.point(cell), Action.MARK) for cell in random.sample(covered, wanted)]
    return [*marks, Move(grid.point(number), Action.CHORD), *marks]


def on_whole_board(steps, cells):
    def moved(places):
        return tuple(cells[place] for place in places)

    return [
        replace(step, clues=moved(step.clues), safe=moved(step.safe), mines=moved(step.mines))
        for step in steps
    ]


def check_puzzle(position, move, puzzle, random):
    """Returns its right answers, as cells of the whole board."""
    grid, mistake, cells = position.grid, puzzle.mistake, puzzle.window.cells
    played, part = grid.index(move.point), mistake.position
    assert (cells[mistake.played], mistake.move.action) == (played, move.action)
    assert part.cells[mistake.played] != "m"
    safe, mines = settled_cells(part)
    assert {place for place, shown in enumerate(part.cells) if shown == "m"} <= mines
    whole_safe, _ = settled_cells(position)
    assert {cells[place] for place in safe} == whole_safe & {*cells}
    least = min(grid.distance(played, cell) for cell in whole_safe)
    nearest = {cell for cell in whole_safe if grid.distance(played, cell) == least}
    for answers in (safe, covered_cells(part) - safe):
        why = judge_second_try(mistake, random.choice(sorted(answers)))
        assert (why.verdict is Verdict.SAFE) == (answers is safe)
        proven = {cells[place] for place in check_steps(part, why.steps, uses_total)}
        assert proven & nearest or any(mistake.played in step.mines for step in why.steps)
    # The lesson was there to be had in the game, and not only on the cut.
    for steps in (mistake.explained().steps, mistake.way_out().steps):
        if not any(map(uses_total, steps)):
            check_steps(position, on_whole_board(steps, cells), uses_total)
    return {cells[place] for place in safe}


@pytest.mark.slow
@pytest.mark.parametrize(("size", "count"), [("small", 700), ("medium", 800), ("expert", 500)])
def test_the_checker_confirms_that_each_of_2000_puzzles_is_about_its_mistake(size, count):
    random, seen = Random(1), Counter()
    while seen.total() < count:
        layout, moves = careless_game(size, random)
        judged = review(layout, RULES, moves, first_is_safe=True).moves
        verdicts = {move.number: move.verdict for move in judged if move.verdict in MISTAKES}
        found = puzzles_from_mistakes(layout, RULES, moves, verdicts)
        answers = []
        for number, move, position in positions_before(layout, RULES, moves, found):
            answers.append(check_puzzle(position, move, found[number], random))
            seen[move.action, verdicts[number]] += 1
        assert all(one.isdisjoint(other) for one, other in combinations(answers, 2))
    assert len(seen) == 4, seen  # blunders and needless guesses, by reveals and by chords


@pytest.mark.slow
def test_nine_in_ten_slips_on_an_expert_board_are_cut_to_ten_cells_a_side():
    grid, mine_count, _ = PRESETS["expert"]
    random, is_small = Random(2), Counter()
    for _ in range(8):
        layout = lay(grid, mine_count, 200, Start.NO_GUESS, random)
        for position, advice in random.sample(list(follow_hints(opened(layout, 200))), 8):
            wrong = covered_cells(position) - set(probabilities.analyse(position).safe)
            played = min(wrong, key=lambda cell: grid.distance(cell, advice.cell))
            cut = cut_puzzle(layout, position, reveal(grid, played)).window.grid
            is_small[max(cut.width, cut.height) <= 10] += 1
    assert is_small[True] > 9 * is_small[False]


def made(drawing, moves, numbers):
    layout = boards.layout(drawing)
    return puzzles_from_mistakes(layout, RULES, read_moves(moves, layout.grid), numbers)


def test_a_cut_leaves_out_an_easy_cell_that_would_hide_what_was_missed():
    drawing = "*.*.*.*.*.*.*.***. " + 2 * ("." * 18 + " ")
    puzzle = made(drawing, "5 3 r; 11 1 r", {2})[2]
    whole = puzzle_from(boards.play(drawing, "5 3 r").position)
    easiest = puzzle_from(puzzle.mistake.position).theme
    assert (whole.theme, easiest, puzzle.theme) == (Theme.ONE_NUMBER, "1-2-1", "1-2-1")


def test_mines_hit_in_a_row_give_one_puzzle_however_far_apart():
    drawing = "*.*.*" + "." * 18 + "*.*.* " + 2 * ("." * 28 + " ")
    apart = [made(drawing, "14 1 r; 5 1 r; 24 1 r", {number})[number] for number in (2, 3)]
    assert apart[0].answers.isdisjoint(apart[1].answers)
    assert [*made(drawing, "14 1 r; 5 1 r; 24 1 r", {2, 3})] == [3]


def test_a_mine_that_one_number_proves_arrives_unmarked_and_is_proven_whatever_the_answer():
    mistake = made(boards.A, "8 1 r; 3 3 r", {2})[2].mistake
    assert (mistake.played, mistake.position.cells[18]) == (18, "#")
    for cell in covered_cells(mistake.position):
        assert any(18 in step.mines for step in judge_second_try(mistake, cell).steps)
    assert judge_second_try(mistake, 18).text == (
        "3 3 is certain to be a mine. That is the move that you made in your game. "
        "The nearest safe cell was 3 4."
    )


def test_a_chord_keeps_the_marks_that_it_trusted_apart_from_the_position():
    mistake = made(boards.A, "8 1 r; 3 4 m; 4 4 c", {3})[3].mistake
    assert (mistake.played, mistake.trusted_marks) == (27, (26,))
    assert mistake.played in numbered_cells(mistake.position)
    assert mistake.position.cells[18] + mistake.position.cells[26] == "##"
    assert judge_second_try(mistake, 26).text == (
        "3 4 is certain to be safe. Your game's chord, at 4 4, was certain to hit a mine. "
        "It uncovered 3 3, which had to be a mine."
    )


def test_a_position_that_cannot_be_counted_in_full_is_no_puzzle(monkeypatch):
    layout = random_layout(Grid(16, 16), 50, random := Random(3))
    position = scattered(layout, 0.3, random)
    assert hint(position).steps[-1].kind is Kind.ONE_CLUE
    move = reveal(layout.grid, puzzle_from(position).position.cells.index("m"))
    assert cut_puzzle(layout, position, move)
    monkeypatch.setattr(probabilities, "EXACT_STEPS", 0)
    assert cut_puzzle(layout, position, move) is None
