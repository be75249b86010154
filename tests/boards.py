"""Known boards, and helpers that draw games as text."""

from pathlib import Path

import pytest

from games.engine.grid import Grid
from games.engine.layout import Layout
from games.engine.minefield import Minefield
from games.engine.moves import Action, Move
from games.engine.rules import MAX_HEALTH, Rules
from games.formats.moves import read_moves
from games.solver.probabilities import analyse

A = "........ ........ ..*..... ........ ........ *..*..** .*....*. *..*.*.*"
B = "*....... ........ **...... ........ ........ ........ ........ ........"
C = "..*..... ..*..... ***..... ........ ........ ........ ........ ........"
# After 1 8 r, nothing can ever tell 1 1 from 2 1, and other cells are safe.
SEALED_PAIR = "*.*..... ..*..... ........ ........ ........ ........ ......*. ........"
# Both look the same after 1 8 r. 2 1 is in a sealed 50/50, 8 1 is provably safe, and 8 8 is a
# needless guess. 2 1 and 8 8 are safe on the first board, and mines on the second.
TWO_GUESSES = "*.*...*. ..*..... ........ ........ ........ .....*** .....**. .....*.."
TWO_GUESSES_OTHERWISE = ".**...*. ..*..... ........ ........ ........ .....*** .....*.. .....*.*"
T = "******..* ****.*... ..*...*.* *.*...*.. *.....*** *.....*.. *.*.**... ..***.... ..****..."

# Recorded games and board files from other programs. They are not ours to distribute.
SAMPLES = Path(__file__).resolve().parents[2] / "shared" / "data"
needs_samples = pytest.mark.skipif(not SAMPLES.is_dir(), reason="the outside samples are absent")


def rows(drawing):
    return drawing.split()


def layout(drawing):
    lines = rows(drawing)
    mines = (index for index, cell in enumerate("".join(lines)) if cell == "*")
    return Layout.of(Grid(len(lines[0]), len(lines)), mines)


def play(drawing, moves="", rules="health", health=3):
    field = Minefield.on(layout(drawing), Rules.named(rules, health))
    for move in read_moves(moves, field.grid) if moves else []:
        field.apply(move)
    return field


def picture(field):
    return field.grid.rows(field.cells)


def winning_moves(board, cells=None):
    """The fewest reveals that clear a layout, or what `cells` leave of it: openings first."""
    field = Minefield(board.grid, board.mine_count, Rules(MAX_HEALTH), board, cells)
    safe = [index for index, mined in enumerate(board.mined) if not mined]
    moves = []
    for index in sorted(safe, key=lambda index: board.number(index) > 0):
        text = f"{board.grid.point(index)} r"
        if not field.ended and field.apply(*read_moves(text, board.grid)):
            moves.append(text)
    return moves


def careful_moves(board, cells):
    """Reveals that clear a layout by logic, with a lucky guess only where logic runs out."""
    field, moves = Minefield(board.grid, board.mine_count, Rules(MAX_HEALTH), board, cells), []
    while not field.ended:
        risk = analyse(field.position).risk
        safe = [cell for cell in risk if not board.mined[cell]]
        for cell in [cell for cell in safe if risk[cell] == 0] or [min(safe, key=risk.get)]:
            move = Move(board.grid.point(cell), Action.REVEAL)
            if not field.ended and field.apply(move):
                moves.append(str(move))
    return moves


# What is said of board A after `8 1 r; 1 8 r`.
LOSS_AT_1_8 = (
    "1 8 was a needless guess, with a risk of 38%. 3 6 was safe, because the 1 at 1 5 needed 1 "
    "mine among 1 6 and 2 6, which left the 1 at 2 5 none for anywhere else."
)
