import re
from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from games.engine.grid import Grid, Point
from games.engine.moves import Action, Move
from games.engine.rules import Rules
from games.formats.boards import read_board
from games.formats.moves import read_moves
from games.solver import review as reviewing
from games.solver.explanations import explain
from games.solver.guessing.choice import Reason, best_guess
from games.solver.luck import luck_of
from games.solver.probabilities import analyse
from games.solver.puzzles.cutting import puzzles_from_mistakes
from games.solver.verdicts import Verdict
from games.solver.wording.losses import explain_loss
from tests import boards
from tests.solver.checker import brute_force, covered_cells, is_sealed
from tests.solver.positions import drawn, opened, random_layout, reveal, showing
from tests.solver.test_review import reviewed


def endgame(random):
    """Its mines and a few safe cells are covered, the latter mostly where mines are thick."""
    grid = Grid(random.randint(3, 6), random.randint(2, 5))
    layout = random_layout(grid, random.randint(2, min(grid.area // 2, 6)), random)
    safe = [cell for cell, mined in enumerate(layout.mined) if not mined]
    safe.sort(key=lambda cell: layout.number(cell) + 3 * random.random())
    hit = [cell for cell in layout.mines if random.random() < 0.1]
    return showing(layout, [*safe[: -random.randint(2, min(len(safe) - 1, 7))], *hit])


@pytest.mark.slow
def test_brute_force_agrees_on_every_guess_in_4000_small_positions():
    random, seen, sizes = Random(1), Counter(), set()
    for position in (endgame(random) for _ in range(4000)):
        layouts, kinds = brute_force(position), set()
        mined = Counter(cell for mines in layouts for cell in mines)
        has_safe_cell = len(mined) < len(covered_cells(position))
        for cell in (cell for cell in mined if mined[cell] < len(layouts)):
            sealed = is_sealed(position, layouts, cell)
            why = explain(position, reveal(position.grid, cell))
            is_forced = sealed or not has_safe_cell
            assert why.verdict is (Verdict.FORCED_GUESS if is_forced else Verdict.NEEDLESS_GUESS)
            assert not sealed or "not your fault" in why.text
            if has_safe_cell and 2 * mined[cell] == len(layouts):
                kinds.add("sealed" if sealed else "near miss")
                sizes.add(sealed and why.text.partition(" were a 50/50")[0].count(", "))
        seen.update(kinds)
    assert min(seen["sealed"], seen["near miss"]) >= 200, seen
    assert len(sizes) > 2  # pairs, and 50/50s of more cells


def position_of(drawing):
    """`x` is a covered mine, `m` a marked one, and `#` a covered cell that is safe."""
    layout, signs = (
        boards.layout(drawing.replace("x", "*").replace("m", "*")),
        drawing.replace(" ", ""),
    )
    position = showing(layout, [cell for cell, sign in enumerate(signs) if sign in ".*"])
    cells = (
        "m" if sign == "m" else shown for sign, shown in zip(signs, position.cells, strict=True)
    )
    return replace(position, cells="".join(cells))


@pytest.mark.parametrize(
    ("drawing", "verdict"),
    [
        pytest.param("x#*..# ..*...", Verdict.FORCED_GUESS, id="a pair behind mines"),
        pytest.param("x##..# ..*...", Verdict.NEEDLESS_GUESS, id="a safe cell beside it will tell"),
        pytest.param("x#...# #x.... ..*...", Verdict.FORCED_GUESS, id="a square"),
        pytest.param("x#...# #x.... ......", Verdict.BLUNDER, id="a square with a witness"),
        pytest.param("x#*..# ***...", Verdict.FORCED_GUESS, id="a pair that only the count ties"),
        pytest.param("x#*..# ***... ...... ..***. ..*#*.", Verdict.NEEDLESS_GUESS, id="a third"),
    ],
)
def test_a_fifty_fifty_is_forced_only_if_it_is_sealed(drawing, verdict):
    position = position_of(drawing)
    assert explain(position, reveal(position.grid, 0)).verdict is verdict


def test_a_chord_is_forced_if_all_that_it_risks_is_sealed():
    why = explain(position_of("m#*..# ..*..."), Move(Point(1, 2), Action.CHORD))
    assert (why.verdict, why.had_safe_cell) == (Verdict.FORCED_GUESS, True)


def test_reviews_explanations_puzzles_and_luck_agree_on_a_sealed_pair():
    layout = boards.layout(boards.SEALED_PAIR)
    course = layout, Rules(1), read_moves("1 8 r; 2 1 r", layout.grid)
    *_, judged = reviewing.review(*course, first_is_safe=True).moves
    assert (judged.verdict, judged.risk, judged.best_risk) == (Verdict.FORCED_GUESS, 0.5, 0)
    assert explain(opened(layout, 56).position, judged.move).text == (
        "2 1 was a forced guess, with a risk of 50%. 1 1 and 2 1 were a 50/50 that no number, and "
        "not the count of mines, could ever settle, so waiting would have gained nothing. "
        "That was not your fault."
    )
    assert puzzles_from_mistakes(*course, {2}) == {}
    assert luck_of(*course) == (0, 0.5)


@boards.needs_samples
def test_the_sample_board_is_that_one():
    file = read_board((boards.SAMPLES / "more-replays/sealed-pair.txt").read_bytes())
    assert file.layout == boards.layout(boards.SEALED_PAIR)


def test_with_no_work_left_to_tell_a_fifty_fifty_is_not_called_needless(monkeypatch):
    monkeypatch.setattr(reviewing, "STEPS", 1)
    assert reviewed(boards.SEALED_PAIR, "1 8 r; 2 1 r").moves[-1].verdict is Verdict.UNKNOWN


@pytest.mark.slow
def test_only_a_guess_about_as_good_as_the_best_is_not_the_players_fault():
    random, seen = Random(2), Counter()
    while seen.total() < 300:
        layout = random_layout(Grid(5, 4), 5, random)
        first, fatal = random.randrange(20), random.choice(layout.mines)
        position = opened(layout, first).position
        why = explain(position, reveal(layout.grid, fatal)) if not layout.mined[first] else None
        if why and why.verdict is Verdict.FORCED_GUESS:
            analysis = analyse(position)
            guess = best_guess(position, analysis)
            reason = guess.safer_cell and guess.safer_cell.reason
            is_excused = (
                1 - why.risk >= 0.95 * (1 - min(analysis.risk.values()))
                or (why.risk == analysis.risk[guess.cell] and reason is not Reason.FIFTY_FIFTY)
                or (why.risk == 0.5 and is_sealed(position, brute_force(position), fatal))
            )
            moves = [reveal(layout.grid, first), reveal(layout.grid, fatal)]
            loss = reviewing.review(layout, Rules(1), moves, first_is_safe=True).loss
            for text in (why.text, explain_loss(loss, why.excuse)):
                assert ("not your fault" in text) == is_excused, text
            seen[is_excused] += 1
    assert min(seen.values()) > 50


def test_a_guess_of_63_percent_beside_one_of_13_is_the_players_fault():
    position = drawn("##### #5### ##### ##### #####", 7)
    assert explain(position, reveal(position.grid, 0)).text.startswith(
        "1 1 was a forced guess, with a risk of 63%. No cell was certain to be safe, but there was "
        "a safer guess."
    )


def told(drawing, moves, fatal):
    return explain(boards.play(drawing, moves).position, Move(Point(*fatal), Action.REVEAL)).text


def test_a_twin_of_the_best_guess_is_not_blamed_though_another_cell_was_safer():
    drawing = "....*... ........ .......* ........ ..*..... .****... *.....*. ...*...."
    assert told(drawing, "2 1 r; 6 1 r; 7 1 r; 6 7 r; 5 8 r; 6 8 r; 7 8 r; 8 8 r", (4, 8)) == (
        "4 8 was a forced guess, with a risk of 33%. No cell was certain to be safe, so that was "
        "not your fault. The best guess was 4 7, with a risk of 33%."
    )


def test_where_the_best_guess_was_riskier_the_safer_cell_is_named():
    drawing = "........ ........ .*....*. ........ .*..*..* ..*.*.*. .*...... ......*."
    text = told(drawing, "4 1 r; 1 3 r; 8 3 r; 2 4 r; 7 4 r; 1 4 r; 8 4 r; 3 5 r; 6 5 r", (3, 6))
    assert re.search(r"33%\. .* \d \d was safer, with a risk of [12]?\d%\. .* 1 5, .* 50%", text)
