import gc
import inspect
import sys
from argparse import ArgumentParser
from pathlib import Path

import uvloop

from minesweeper_site.hosting.server import DEFAULT_WORKERS, allow_many_sockets
from tests.benchmarks.load.co_op import co_op
from tests.benchmarks.load.crashes import crashes
from tests.benchmarks.load.distance import distance
from tests.benchmarks.load.fair_moves import fair_moves
from tests.benchmarks.load.first_visit import first_visit
from tests.benchmarks.load.greedy import greedy
from tests.benchmarks.load.growth import growth
from tests.benchmarks.load.painting import painting
from tests.benchmarks.load.race import race
from tests.benchmarks.load.rooms import rooms
from tests.benchmarks.load.slow_disk import slow_disk
from tests.benchmarks.load.stage import Stage
from tests.benchmarks.load.table import HEADING
from tests.benchmarks.load.traffic import capacity, latency, move_cost, reconnections, throughput
from tests.benchmarks.load.uploads import uploads

PARTS = {
    part.__name__: part
    for part in (
        throughput,
        move_cost,
        fair_moves,
        latency,
        slow_disk,
        capacity,
        reconnections,
        race,
        rooms,
        co_op,
        uploads,
        greedy,
        growth,
        painting,
        distance,
        first_visit,
        crashes,
    )
}


async def _collect(rows):
    return [row async for row in rows]


def main():
    parser = ArgumentParser(description="Replay expert games against `serve` on loopback.")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--seconds", type=int, default=30, help="of a run")
    parser.add_argument("--workers", type=int, default=DEFAULT_WORKERS)
    parser.add_argument(
        "--against",
        type=lambda text: Path(text).resolve(),
        metavar="CHECKOUT",
        help="another version to compare with, in which `uv sync` has been run",
    )
    options = parser.parse_args()
    allow_many_sockets()
    gc.set_threshold(1_000_000)  # the players' own pauses would count against the server
    print(HEADING)
    all_met = True
    for name in options.only:
        with Stage(options) as stage:
            rows = PARTS[name](stage)
            rows = uvloop.run(_collect(rows)) if inspect.isasyncgen(rows) else list(rows)
        print(*rows, sep="\n", flush=True)
        all_met &= all(row.met for row in rows)
    sys.exit(not all_met)


main()
