"""Valid replays that are as large as a file may be, each in the way that is dearest to read."""

from games.formats.errors import MAX_FILE_BYTES
from games.formats.replays.pointer import MOST_EVENTS
from tests.replays import files
from tests.replays.takes import WON


def _padded(write, idle_clicks=0):
    """A win, in which the pointer first quivers, and is clicked off the board."""
    first, rest = WON.events[:2], WON.events[2:]
    ms, _kind, x, y = first[-1]
    clicks = [(ms, kind, 999, 999) for kind in ("lc", "lr")] * (idle_clicks // 2)

    def with_movements(count):
        movements = [(ms, "mv", x + step % 2, y) for step in range(count)]
        return write(WON.but(events=first + clicks + movements + rest))

    least = len(with_movements(0))
    for_each = (len(with_movements(1000)) - least) / 1000
    return with_movements(int((0.975 * MAX_FILE_BYTES - least) / for_each))


LARGEST = {
    "EVF of movements": lambda: _padded(files.evf_4),
    "EVF of clicks": lambda: _padded(files.evf_4, MOST_EVENTS - 1000),
    "AVF": lambda: _padded(files.avf, MOST_EVENTS - 1000),
    "RMV": lambda: _padded(files.rmv, MOST_EVENTS - 1000),
    "RAWVF": lambda: _padded(files.rawvf, MOST_EVENTS - 1000),
}
