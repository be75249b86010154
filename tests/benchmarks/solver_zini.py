"""ZiNi, beside ms_toollib's `cal_zini` on the same boards in the same process."""

from random import Random
from time import process_time

import ms_toollib

from games.engine.grid import Grid
from games.engine.sizes import PRESETS
from games.engine.zini import zini
from tests.engine.test_zini import as_numbers, scattered

SHAPES = {
    "small": (*PRESETS["small"][:2], 2000),
    "expert": (*PRESETS["expert"][:2], 500),
    "50 × 50": (Grid(50, 50), 500, 80),
    "100 × 100": (Grid(100, 100), 2000, 20),
}


def _mean_ms(function, boards):
    started = process_time()
    counts = list(map(function, boards))
    return counts, 1000 * (process_time() - started) / len(boards)


def counting():
    random = Random(1)
    for name, (grid, mine_count, count) in SHAPES.items():
        boards = [scattered(grid, mine_count, random) for _ in range(count)]
        ours, our_ms = _mean_ms(zini, boards)
        theirs, their_ms = _mean_ms(ms_toollib.cal_zini, list(map(as_numbers, boards)))
        assert ours == theirs
        beside = f"{our_ms / their_ms:.1f}× cal_zini's {their_ms:.3f} ms"
        yield f"ZiNi, mean of {count:,} {name} boards", f"{our_ms:.2f} ms ({beside})"
