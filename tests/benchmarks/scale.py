"""Times pages on a database of a million games, against the same pages on a near-empty one.

uv run python -m tests.benchmarks.scale [--players 10000] [--games 1000000]

Both databases are temporary: SQLite files, or new ones on the server that DATABASE_URL names.
"""

import os
import sys
import time
from argparse import ArgumentParser
from contextlib import contextmanager
from statistics import median
from typing import NamedTuple

import django
from django.conf import settings
from django.db import connections
from django.test import Client

NEAR_EMPTY = {"player_count": 5, "game_count": 100}
REQUESTS = 9
REQUESTS_FOR_A_RATIO = 99  # a ratio of two short times is noisy


class Site(NamedTuple):
    connection: object
    measures: list


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=10_000)
    parser.add_argument("--games", type=int, default=1_000_000)
    options = parser.parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    settings.ALLOWED_HOSTS = ["testserver"]
    with site("small", **NEAR_EMPTY) as small, site("large", options.players, options.games) as big:
        print(f"| Page | Near-empty | {options.games:,} games | Ratio | Target |\n{'|---' * 5}|")
        verdicts = [report(place, small, big) for place in range(len(big.measures))]
    return 0 if all(verdicts) else 1


@contextmanager
def site(label, player_count, game_count):
    from tests.benchmarks.scale_data import load
    from tests.benchmarks.scale_pages import measures

    before = connections["default"]
    connection = connections["default"] = before.copy()
    name = f"minesweeper_scale_{label}_{os.getpid()}"
    is_file = connection.vendor == "sqlite"
    connection.settings_dict["TEST"]["NAME"] = str(settings.DATA_DIR / name) if is_file else name
    connection.creation.create_test_db(verbosity=0, autoclobber=True, serialize=False)
    try:
        load(player_count, game_count)
        yield Site(connection, list(measures()))
    finally:
        connection.creation.destroy_test_db(verbosity=0)
        connections["default"] = before


def report(place, *sites):
    """Print a measure's row, and return whether it met its target."""
    visits = zip(*(each.measures[place].visits for each in sites), strict=True)
    measure = sites[-1].measures[place]
    requests = REQUESTS_FOR_A_RATIO if measure.most_ratio else REQUESTS
    before, after = map(max, zip(*(medians(sites, pair, requests) for pair in visits), strict=True))
    ratio, target, met = after / before, "", True
    if measure.most_ratio:
        target, met = f"{measure.most_ratio}×", ratio <= measure.most_ratio
    elif measure.most_ms:
        target, met = f"{measure.most_ms} ms", after <= measure.most_ms
    verdict = target if met else f"{target}, MISSED"
    print(f"| {measure.name} | {before:.0f} ms | {after:.0f} ms | {ratio:.1f}× | {verdict} |")
    return met


def medians(sites, visits, requests):
    """The sites take turns, so that whatever else the machine is doing slows both alike."""
    timers = [timer(each.connection, *visit) for each, visit in zip(sites, visits, strict=True)]
    rounds = [[request() for request in timers] for _ in range(1 + requests)]
    return list(map(median, zip(*rounds[1:], strict=True)))  # the first warmed the caches


def timer(connection, user, url):
    connections["default"] = connection
    client = Client()
    client.force_login(user)

    def milliseconds_for_a_request():
        connections["default"] = connection
        start = time.perf_counter()
        response = client.get(url)
        seconds = time.perf_counter() - start
        assert response.status_code == 200, f"{url} answered {response.status_code}"
        return 1000 * seconds

    return milliseconds_for_a_request


if __name__ == "__main__":
    sys.exit(main())
