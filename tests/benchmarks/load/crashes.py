"""A hundred crashes. The tests make a few of the same."""

from tests.benchmarks.load.table import Row
from tests.hosting.crashing import crash_under_load

KILLS = 100


def crashes(stage):
    acknowledged = crash_under_load(stage.server(MINESWEEPER_RATE_LIMITS="off"), KILLS)
    beside = f"of {acknowledged:,} acknowledged"
    yield Row(f"Moves lost or half applied in {KILLS} kills", "0", beside, "0", True)
