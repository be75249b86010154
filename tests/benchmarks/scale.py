"""Times pages on a database of a million games, against the same pages on a near-empty one.

uv run python -m tests.benchmarks.scale [--players 10000] [--games 1000000]

The database is a temporary one: on SQLite, or beside the one that DATABASE_URL names.
"""

import os
import sys
import time
from argparse import ArgumentParser
from statistics import median

import django

NEAR_EMPTY = {"player_count": 5, "game_count": 100}
REQUESTS = 9


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=10_000)
    parser.add_argument("--games", type=int, default=1_000_000)
    options = parser.parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    baseline = run(**NEAR_EMPTY)
    full = run(options.players, options.games)

    print(f"| Page | Near-empty | {options.games:,} games | Ratio | Target |\n{'|---' * 5}|")
    verdicts = []
    for (_, before), (measure, after) in zip(baseline, full, strict=True):
        target, met = judge(measure, after, after / before)
        verdicts.append(met)
        cells = [measure.name, f"{before:.0f} ms", f"{after:.0f} ms", f"{after / before:.1f}×"]
        print("| " + " | ".join([*cells, target + ("" if met else ", MISSED")]) + " |")
    return 0 if all(verdicts) else 1


def judge(measure, milliseconds, ratio):
    if measure.most_ratio:
        return f"{measure.most_ratio}×", ratio <= measure.most_ratio
    if measure.most_ms:
        return f"{measure.most_ms} ms", milliseconds <= measure.most_ms
    return "", True


def run(player_count, game_count):
    from django.conf import settings
    from django.db import connection

    from tests.benchmarks.scale_data import load
    from tests.benchmarks.scale_pages import measures

    settings.ALLOWED_HOSTS = ["testserver"]
    if connection.vendor == "postgresql":
        connection.settings_dict["TEST"]["NAME"] = f"minesweeper_scale_{os.getpid()}"
    real_name = connection.settings_dict["NAME"]
    connection.creation.create_test_db(verbosity=0, autoclobber=True, serialize=False)
    try:
        load(player_count, game_count)
        return [
            (measure, max(time_of(*visit) for visit in measure.visits)) for measure in measures()
        ]
    finally:
        connection.creation.destroy_test_db(real_name, verbosity=0)


def time_of(user, url):
    """The median, in milliseconds, after one request to warm the caches."""
    from django.test import Client

    client, times = Client(), []
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    for _ in range(1 + REQUESTS):
        start = time.perf_counter()
        response = client.get(url)
        times.append(1000 * (time.perf_counter() - start))
        assert response.status_code == 200, f"{url} answered {response.status_code}"
    return median(times[1:])


if __name__ == "__main__":
    sys.exit(main())
