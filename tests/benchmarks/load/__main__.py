import asyncio
import sys
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

from minesweeper_site.hosting.server import DEFAULT_WORKERS
from tests.benchmarks.load import traffic
from tests.benchmarks.load.painting import painting
from tests.benchmarks.load.table import HEADING
from tests.benchmarks.load.versions import beside_other_version
from tests.servers import ROOT, Server

PARTS = ["throughput", "latency", "growth", "painting", "soak"]


async def _collect(rows):
    return [row async for row in rows]


def _compare_with(checkout):
    """Both run on this environment's libraries, each with one worker on its own SQLite file."""
    program = (sys.executable, str(checkout / "manage.py"))
    with (
        TemporaryDirectory() as folder,
        Server(Path(folder, "ours")) as ours,
        Server(Path(folder, "theirs"), program=program) as theirs,
    ):
        return asyncio.run(_collect(beside_other_version(ours, theirs)))


def main():
    parser = ArgumentParser(description="Replay expert games against `serve` on loopback.")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--seconds", type=int, default=30, help="of a run; the soak is ten runs")
    parser.add_argument("--workers", type=int, default=DEFAULT_WORKERS)
    parser.add_argument("--database-url", default="", help="an empty PostgreSQL database")
    parser.add_argument(
        "--against", type=Path, metavar="CHECKOUT", help="only compare a move with that version's"
    )
    options = parser.parse_args()
    print(HEADING)
    if options.against:
        rows = _compare_with(options.against.resolve())
        print(*rows, sep="\n")
        sys.exit(not all(row.met for row in rows))
    settings = {
        "DJANGO_SETTINGS_MODULE": "tests.benchmarks.load.settings",
        "PYTHONPATH": str(ROOT),
        "MINESWEEPER_RATE_LIMITS": "off",
        "DATABASE_URL": options.database_url,
    }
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
