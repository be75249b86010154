import asyncio
import sys
from argparse import ArgumentParser
from tempfile import TemporaryDirectory

from minesweeper_site.hosting.server import DEFAULT_WORKERS
from tests.benchmarks.load import traffic
from tests.benchmarks.load.painting import painting
from tests.benchmarks.load.table import HEADING
from tests.servers import ROOT, Server

PARTS = ["throughput", "latency", "growth", "painting", "soak"]


async def _collect(rows):
    return [row async for row in rows]


def main():
    parser = ArgumentParser(description="Replay expert games against `serve` on loopback.")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--seconds", type=int, default=30, help="of a run; the soak is ten runs")
    parser.add_argument("--workers", type=int, default=DEFAULT_WORKERS)
    parser.add_argument("--database-url", default="", help="an empty PostgreSQL database")
    options = parser.parse_args()
    settings = {
        "DJANGO_SETTINGS_MODULE": "tests.benchmarks.load.settings",
        "PYTHONPATH": str(ROOT),
        "MINESWEEPER_RATE_LIMITS": "off",
        "DATABASE_URL": options.database_url,
    }
    print(HEADING)
    all_met = True
    for part in options.only:
        with (
            TemporaryDirectory() as folder,
            Server(folder, workers=options.workers, **settings) as server,
        ):
            if part == "painting":
                rows = list(painting(server))
            else:
                rows = asyncio.run(_collect(getattr(traffic, part)(server, options.seconds)))
        print(*rows, sep="\n", flush=True)
        all_met &= all(row.met for row in rows)
    sys.exit(not all_met)


main()
