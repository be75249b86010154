"""One checkout's real server on a database of one size, and the meters on it. Needs Linux."""

import json
import subprocess
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from games.engine.grid import Grid
from tests.hosting.databases import POSTGRESQL_URL, create_database, drop_database
from tests.servers import MANAGE, Server, manage_of

INJECTED = Path(__file__).with_name("injected")


class Size(NamedTuple):
    grid: Grid
    mines: int
    own_games: int  # of one player
    members: int  # of a room
    puzzles: int
    players: int
    games: int
    batch: int  # things chosen at once, such as files to upload or rows in the admin

    @property
    def terms(self):
        """The fields that ask for a board of this size."""
        if self.grid.width == self.grid.height:
            return {"size": "square", "side": self.grid.width, "mines": self.mines}
        return {"size": "expert"}


TINY = Size(Grid(16, 16), 40, own_games=8, members=3, puzzles=10, players=5, games=100, batch=2)
USUAL = Size(Grid(30, 16), 99, 200, members=20, puzzles=500, players=200, games=10_000, batch=5)
TENFOLD = Size(Grid(69, 69), 982, *(10 * count for count in USUAL[2:]))


class Cost(NamedTuple):
    ms: float  # of CPU
    queries: float


class Site(ExitStack):
    def __init__(self, size, checkout=None):
        super().__init__()
        self.size, self.program = size, manage_of(checkout) if checkout else MANAGE
        self.shared = {}  # inputs that several cases use

    def start(self):
        self.folder = Path(self.enter_context(TemporaryDirectory(prefix="minesweeper-width-")))
        self.seed("start")
        self.server = self.enter_context(self.new_server("site", self))
        self._fixtures = self.enter_context(
            subprocess.Popen(
                [self.program[0], INJECTED / "width_fixtures.py"],
                env={**self.server.env, "WIDTH_UNCOUNTED": "on"},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
            )
        )
        self.fixture("load", self.size.players, self.size.games)

    def new_server(self, name, cleanup):
        """Not yet started, and with an empty database."""
        settings = {
            "PYTHONPATH": str(INJECTED),
            "DJANGO_SETTINGS_MODULE": "width_settings",
            "WIDTH_FOLDER": str(self.folder),
            "MINESWEEPER_DURABILITY": "full",  # another version may have another default
        }
        if POSTGRESQL_URL:
            settings["DATABASE_URL"] = create_database()
            cleanup.callback(drop_database, settings["DATABASE_URL"])
        return Server(self.folder / name, program=self.program, **settings)

    def seed(self, text):
        (self.folder / "seed").write_text(text)

    def fixture(self, name, *arguments):
        """Call a function of `width_fixtures.py`."""
        print(json.dumps([name, *arguments]), file=self._fixtures.stdin, flush=True)
        return json.loads(self._fixtures.stdout.readline())

    def measure(self, action):
        """Counts the server and its children until they are idle, so also work after the reply.

        An action that runs in a process of its own returns that process's CPU seconds.
        """
        before, queries = self._cpu_when_idle(), self._query_count()
        seconds = action()
        if not isinstance(seconds, float):
            seconds = sum(now - before.get(pid, 0) for pid, now in self._cpu_when_idle().items())
        return Cost(1000 * seconds, self._query_count() - queries)

    def _query_count(self):
        return (self.folder / "queries").stat().st_size

    def _cpu_when_idle(self):
        earlier = None
        while True:
            with suppress(OSError):  # a thread or a process ended while it was being read
                processes = self.server.process_ids()
                now = None if any(map(_is_busy, processes)) else cpu_seconds(processes)
                if now and now == earlier:
                    return now
                earlier = now
            time.sleep(0.001)


def cpu_seconds(process_ids):
    """By each process's CPU clock, as `clock_getcpuclockid` names it. /proc counts only ticks."""
    return {pid: time.clock_gettime(~pid << 3 | 2) for pid in process_ids}


def _is_busy(pid):
    """Whether any of its threads is running, or waiting for a core or the disk."""
    stats = (path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/stat"))
    return any(stat.rpartition(") ")[2][0] in "RD" for stat in stats)
