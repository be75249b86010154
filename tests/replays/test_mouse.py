from random import Random

import ms_toollib
import pytest

from games.engine.laying import Start, lay_mines
from games.engine.minefield import Minefield
from games.engine.position import NUMBERS
from games.engine.rules import Rules
from games.engine.sizes import PRESETS
from games.formats.replays.mouse import Mouse
from games.formats.replays.reading import read_replay
from games.formats.replays.recording import Event, Recording
from tests.replays import files
from tests.replays.reading import moves_in
from tests.replays.takes import gestures


@pytest.mark.parametrize(
    ("script", "moves"),
    [
        ("3 3 lc; 3 4 lr", "3 4 r"),
        ("3 3 rc; 3 4 rr", "3 3 m"),
        ("3 3 rc; 4 4 lc lr rr", "3 3 m; 4 4 c"),
        ("4 4 lc rc rr; 3 3 lr", "4 4 c"),
        ("4 4 lc rc rr rc rr lr", "4 4 c; 4 4 c"),
        ("4 4 rc lc lr lc lr rr", "4 4 c; 4 4 c"),
        ("4 4 mc mr", "4 4 c"),
        ("4 4 sc lr; 3 4 lc lr", "4 4 c; 3 4 r"),
        ("4 4 lc lr", "4 4 r"),
        ("4 4 rc; 3 3 rr", "4 4 m"),
        ("3 3 lc; 9 9 lr; 3 4 lc lr", "3 4 r"),
        ("3 3 lr rr; 3 4 lc lr", "3 4 r"),
        ("3 3 rc rr mt rc rr", "3 3 m; 3 3 q"),
    ],
)
def test_what_the_buttons_mean(script, moves):
    assert moves_in(files.rawvf(gestures(f"8 1 lc lr; {script}"))) == f"8 1 r; {moves}"


def test_evfs_own_events():
    take = gestures("8 1 lc lr; 3 3 r r; 4 4 lc cc lr rr; 1 1 l l; 5 5 m m")
    assert moves_in(files.evf(take)) == "8 1 r; 3 3 m; 4 4 c; 1 1 r; 5 5 c"


def test_a_recording_may_begin_with_a_release():
    assert moves_in(files.rawvf(gestures("8 1 lr; 3 4 lc lr"))) == "8 1 r; 3 4 r"


def test_the_clock_starts_with_the_first_reveal():
    take = gestures("3 3 rc rr; 8 1 lc; 8 1 lr; 3 4 lc lr")
    replay = read_replay(files.rawvf(take, Time=None))
    assert ([ms for ms, _move in replay.moves], replay.time_ms) == ([0, 0, 100], 100)


@pytest.mark.slow
def test_random_buttons_do_what_they_do_in_ms_toollib():
    grid, mine_count, _ = PRESETS["small"]
    chords = 0
    for seed in range(300):
        chance = Random(seed)
        board = lay_mines(grid, mine_count, 27, Start.OPENING, chance)
        numbers = [-1 if mined else board.number(cell) for cell, mined in enumerate(board.mined)]
        theirs, ours = (
            ms_toollib.MinesweeperBoard(grid.rows(numbers)),
            Minefield.on(board, Rules(1)),
        )
        mouse, down, clicks = Mouse(ours, Recording(board, [], 0)), set(), 0
        presses = [("l", 27), ("l", 27)]
        presses += [(chance.choice("lllrrrm"), chance.randrange(grid.area)) for _ in range(200)]
        for button, cell in presses:
            if button == "l" and board.mined[cell] and chance.random() < 0.95:
                continue
            kind, point = button + "cr"[button in down], grid.point(cell)
            down ^= {button}
            theirs.step(kind, (point.y - 1, point.x - 1))
            if move := mouse.move_for(Event(0, kind, point)):
                chords += bool(ours.apply(move)) and move.action == "c"
                clicks += 1
            if ours.ended:
                break
            shown = [(NUMBERS + " #m")[state] for row in theirs.game_board for state in row]
            assert "".join(shown) == ours.cells, seed
            if not down:
                assert clicks == theirs.left + theirs.right + theirs.double, seed
        assert theirs.game_board_state == (3 if ours.won else 4 if ours.lost else 2), seed
    assert chords > 100
