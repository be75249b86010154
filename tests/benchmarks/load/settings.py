"""The site as it is served, with the two yardstick views added."""

from minesweeper_site.settings import *  # noqa: F403

ROOT_URLCONF = "tests.benchmarks.load.yardsticks"
